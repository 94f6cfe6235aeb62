//! Keeps a table's other rows from passing for the one that a claim is about.

use std::collections::{HashMap, HashSet};

use super::keywords::stems;
use crate::base::text::{is_among, words};
use crate::session::Document;

const RANKING: &str = "most least worst first last top bottom only any every other all average total ranks ranked";

/// Without the rows that lack a name of the claim's which another row of their table has.
pub fn about(claim: &str, mut passages: Vec<Document>) -> Vec<Document> {
    // "The highest in the county" needs every row.
    if words(claim).iter().any(|word| word.ends_with("est") || is_among(word, RANKING)) {
        return passages;
    }
    let capitalised: Vec<&str> = claim.split_whitespace().filter(|word| word.starts_with(char::is_uppercase)).collect();
    let names = stems(&capitalised.join(" "));
    let named_in = |row: &Document| -> Vec<&String> {
        let own = stems(&row.text);
        names.iter().filter(|name| own.contains(*name)).collect()
    };
    let named: Vec<_> =
        passages.iter().map(|passage| table_of(passage).map(|table| (table, named_in(passage)))).collect();

    let mut kinds: HashMap<&str, HashSet<&Vec<&String>>> = HashMap::new();
    for (table, names) in named.iter().flatten() {
        kinds.entry(table).or_default().insert(names);
    }
    let is_outdone = |(table, own): &(String, Vec<&String>)| {
        kinds[table.as_str()].iter().any(|other| other.len() > own.len() && own.iter().all(|name| other.contains(name)))
    };
    let mut named = named.iter();
    passages.retain(|_| !named.next().and_then(Option::as_ref).is_some_and(is_outdone));
    passages
}

/// `None` for a passage that is no row.
fn table_of(passage: &Document) -> Option<String> {
    let Document { origin, url, locator, .. } = passage;
    locator.row.map(|_| format!("{origin} {url:?} {:?} {:?}", locator.sheet, locator.table))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::formats::plain;
    use crate::evidence::passages::cut;

    fn kept(claim: &str) -> usize {
        let notes =
            "Thefts are counted each May.\n\nTown|Year|Thefts\nEsk|2024|40\nEsk|2025|80\nLund|2025|12\nOakby|2025|7";
        about(claim, cut(&plain::read(notes))).len()
    }

    #[test]
    fn only_the_rows_that_a_claim_names_are_kept_unless_it_ranks_them() {
        assert_eq!(kept("Thefts in Esk doubled in 2025"), 3);
        assert_eq!(kept("Lund had more thefts than Oakby"), 3);
        assert_eq!(kept("Esk has the highest number of thefts"), 5);
        assert_eq!(kept("Thefts doubled in Norby"), 5);
    }
}
