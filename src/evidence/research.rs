//! A team's own search: what of its query may leave the machine, and which of its results join the ledger.

use std::collections::HashSet;

use anyhow::Result;

use super::copies::Seen;
use super::keywords::{keywords, stems};
use super::rank::{self, Candidate, Chosen, MOST_FROM_A_PAGE, RELEVANT, Room};
use super::sift::Sieve;
use crate::base::text::words;
use crate::models::Readers;
use crate::session::{Check, Document, Origin};

/// So many of the best results are looked at. The rest are too far down to be worth the cross-encoder's time.
const LOOKED_AT: usize = 8;

fn is_public(document: &Document) -> bool {
    matches!(document.origin, Origin::Search(_) | Origin::FactCheck)
}

/// The query's keywords, less those that the team can only have taken from the user's own texts. `None` if that
/// leaves none. A model can still put a private fact into words of its own.
pub fn for_the_web(query: &str, check: &Check) -> Option<String> {
    let mut public = stems(&check.claim.text);
    let mut private = stems(check.claim.body.as_deref().unwrap_or_default());
    for source in check.ledger.entries().iter().map(|entry| &entry.passage.source) {
        let shown = [Some(source.titled()), source.publisher.clone(), source.url.clone()];
        let known = if is_public(source) { &mut public } else { &mut private };
        known.extend(shown.iter().flatten().flat_map(|text| stems(text)));
    }
    let is_private = |stem: &String| private.contains(stem) && !public.contains(stem);
    let mut sendable = keywords(query);
    sendable.retain(|word| !stems(word).iter().any(is_private));
    (!sendable.is_empty()).then(|| sendable.join(" "))
}

/// The passages nearest both the query and the claim that the ledger lacks, whichever side they help.
pub fn choose(
    query: &str,
    check: &Check,
    mut brought: Vec<Document>,
    mut found: Vec<Document>,
    room: Room,
    readers: &Readers,
) -> Result<Chosen> {
    let claim = &check.claim;
    // The first search has said what it left out of these.
    brought.retain(|document| Sieve::new(claim).passes(document));
    let mut sieve = Sieve::new(claim);
    found.retain(|document| sieve.passes(document));

    let known: Vec<&Document> = check.ledger.entries().iter().map(|entry| &entry.passage.source).collect();
    let texts = known.iter().map(|source| source.text.as_str()).chain([claim.text.as_str()]);
    let mut wordings: HashSet<String> = texts.map(|text| words(text).join(" ")).collect();
    let mut passages = rank::distinct_passages(&brought, &mut wordings);
    passages.extend(rank::distinct_passages(&found, &mut wordings));
    let considered = passages.len();

    let mut taken = Seen::default();
    for source in &known {
        taken.admit(&source.text);
    }
    let mut chosen: Vec<Candidate> = Vec::new();
    for candidate in on_the_point(query, &claim.text, passages, readers)? {
        let page = candidate.source.url.as_ref().filter(|_| is_public(&candidate.source));
        let sources = known.iter().copied().chain(chosen.iter().map(|chosen| &chosen.source));
        let from_its_page = sources.filter(|source| page.is_some() && source.url.as_ref() == page).count();
        if from_its_page < MOST_FROM_A_PAGE && room.takes(&chosen, &candidate) && taken.admit(&candidate.source.text) {
            chosen.push(candidate);
        }
    }
    let passages = rank::with_stances(claim, chosen, readers)?;
    Ok(Chosen { passages, considered, earlier: Vec::new(), left_out: sieve.left_out, brought_left_out: 0 })
}

/// The best first. Each has its similarity to the claim, as the first search's passages do.
fn on_the_point(query: &str, claim: &str, passages: Vec<Document>, readers: &Readers) -> Result<Vec<Candidate>> {
    let mut by_query = rank::by_similarity(query, super::rows::about(claim, passages), readers)?;
    by_query.retain(|candidate| candidate.similarity >= RELEVANT);
    let texts: Vec<String> = by_query.iter().map(|candidate| candidate.source.titled()).collect();
    let mut scored = Vec::new();
    for (candidate, to_claim) in by_query.into_iter().zip(readers.likeness(claim, &texts)?) {
        scored.push((candidate.similarity + to_claim, Candidate { similarity: to_claim, ..candidate }));
    }
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));

    let mut kept = Vec::new();
    for (_, candidate) in scored.into_iter().take(LOOKED_AT) {
        let text = candidate.source.titled();
        // A passage on who owns a firm answers the team's query, though it may be nothing like the claim.
        let is_kept = match &readers.reranker {
            Some(reranker) => reranker.answers(query, &text)? || reranker.answers(claim, &text)?,
            None => candidate.similarity >= RELEVANT,
        };
        kept.extend(is_kept.then_some(candidate));
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Passage, SourceId};
    use crate::test_support::check_on;

    #[test]
    fn words_that_only_the_users_own_texts_hold_are_not_sent() {
        let passage =
            |text, origin| Passage { source: Document { origin, ..Document::new(text) }, ..Passage::default() };
        let passages = [
            passage("Our source Quill saw the mayor sign 14 invoices for the harbour.", Origin::File("tip.txt".into())),
            passage("Lorne's harbour was rebuilt.", Origin::Search(SourceId::Wikipedia)),
        ];
        let check = check_on("Lorne's mayor took a bribe", passages);

        let sent = for_the_web("Quill's 14 invoice audit, mayor and harbour", &check);
        assert_eq!(sent.as_deref(), Some("audit mayor harbour"));
        assert_eq!(for_the_web("Quill invoices", &check), None);
    }
}
