//! Which passages are set aside for the site that they come from. A text with no address is the user's own, and counts.

use std::path::Path;
use std::sync::LazyLock;

use super::library::{Library, SiteRating};
use crate::base::address::{place, registrable_domain, site};
use crate::base::log::Logged;
use crate::base::text::{is_among, words};
use crate::session::{Document, Doubt, FactCheck, Origin, Passage};

/// assets/README.md has its credit.
const SHIPPED_LIST: &str = include_str!("../../assets/cred-1.csv");
const FACT_CHECKERS: &str = include_str!("../../assets/fact-checkers.txt");
/// A mean score under this is too low for a verdict to rest on.
const UNRELIABLE_SCORE: f32 = 0.25;
const UNRELIABLE_CATEGORIES: &str = "fake unreliable conspiracy rumor rumour";
/// From this mean score, a site's word is enough for a grave claim.
const GOOD_SCORE: f32 = 0.6;
/// Wire services and works of reference, which need no list to vouch for them.
const WELL_KNOWN: &str = "reuters.com apnews.com afp.com bbc.com bbc.co.uk wikipedia.org britannica.com europa.eu";
/// Parts of a host's name that only public bodies and universities can have.
const OFFICIAL: &str = "gov gouv gob govt edu ac mil int police nhs parliament judiciary";
/// A shorter name could be in a claim by chance.
const SHORTEST_NAME: usize = 5;

static SHIPPED: LazyLock<Vec<SiteRating>> = LazyLock::new(|| {
    let rows = SHIPPED_LIST.lines().skip(1).filter_map(|line| line.split_once(','));
    rows.map(|(place, category)| SiteRating { place: place.into(), score: None, category: Some(category.into()) })
        .collect()
});

/// What is known of sites.
pub struct Reputations(Option<Library>);

impl Reputations {
    /// The search reports a library that cannot be read, and the shipped list still serves.
    pub fn open(library: &Path) -> Self {
        Self(Library::existing(library).or_log("open the library for its ratings").flatten())
    }

    /// Sets aside those of `passages` that cannot be taken at their word.
    pub fn weigh(&self, claim: &str, passages: &mut [Passage]) {
        for passage in passages.iter_mut().filter(|passage| passage.source.origin != Origin::FactCheck) {
            let address = passage.source.url.as_deref().filter(|address| !is_about(claim, address));
            if let Some(doubt) = address.and_then(|address| doubt(&ratings(address, self.0.as_ref()))) {
                passage.set_aside(doubt);
            }
        }
    }

    /// Any page can mark up a rating, so one from the web is given no label unless its site is trusted.
    pub fn vet_reviews(&self, page: &mut Document) {
        let is_from_the_web = matches!(page.origin, Origin::Link | Origin::Search(_));
        if is_from_the_web {
            self.vet(&mut page.claim_reviews);
        }
    }

    /// For reviews whose addresses are those that they were fetched from.
    pub fn vet(&self, reviews: &mut [FactCheck]) {
        for review in reviews {
            review.label =
                review.label.filter(|_| review.url.as_deref().is_some_and(|address| self.trusts_ratings_of(address)));
        }
    }

    /// The user's own scores come before the shipped list of fact-checkers.
    pub fn trusts_ratings_of(&self, address: &str) -> bool {
        let page = place(address).unwrap_or_default();
        let covers = |place: &str| SiteRating { place: place.into(), score: None, category: None }.covers(&page);
        let is_listed =
            || FACT_CHECKERS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).any(covers);
        mean_score(&ratings(address, self.0.as_ref())).map_or_else(is_listed, |score| score >= GOOD_SCORE)
    }

    pub fn is_known(&self, address: &str) -> bool {
        let host = site(address).unwrap_or_default();
        // Anyone can put "gov" before a name of their own, so it counts only as one of the last two parts.
        let is_official = host.rsplit('.').take(2).any(|part| is_among(part, OFFICIAL));
        let is_well_known = registrable_domain(address).is_some_and(|domain| is_among(&domain, WELL_KNOWN));
        let is_rated_well = || mean_score(&ratings(address, self.0.as_ref())).is_some_and(|score| score >= GOOD_SCORE);
        is_official || is_well_known || is_rated_well()
    }
}

/// However bad a site is, it is the primary source for what it published.
fn is_about(claim: &str, address: &str) -> bool {
    let domain = registrable_domain(address).unwrap_or_default();
    let name = words(domain.split('.').next().unwrap_or_default()).concat();
    let claim = words(claim);
    let spells_it = |run: &[String]| run.concat() == name;
    name.len() >= SHORTEST_NAME && (1..=claim.len()).any(|length| claim.windows(length).any(spells_it))
}

/// The user's own lists have the last word.
fn ratings(address: &str, library: Option<&Library>) -> Vec<SiteRating> {
    let history = library.and_then(|library| library.history(address).or_log("read a site's ratings"));
    let own = history.unwrap_or_default().into_ratings();
    if !own.is_empty() {
        return own;
    }
    let page = place(address).unwrap_or_default();
    SHIPPED.iter().filter(|rating| rating.covers(&page)).cloned().collect()
}

fn mean_score(ratings: &[SiteRating]) -> Option<f32> {
    let scores: Vec<f32> = ratings.iter().filter_map(|rating| rating.score).collect();
    (!scores.is_empty()).then(|| scores.iter().sum::<f32>() / scores.len() as f32)
}

fn doubt(ratings: &[SiteRating]) -> Option<Doubt> {
    let categories = || ratings.iter().filter_map(|rating| Some(rating.category.as_ref()?.to_lowercase()));
    if categories().any(|category| category == "satire") {
        return Some(Doubt::Satire);
    }
    let is_unreliable = match mean_score(ratings) {
        Some(score) => score < UNRELIABLE_SCORE,
        None => categories().any(|category| is_among(&category, UNRELIABLE_CATEGORIES)),
    };
    is_unreliable.then_some(Doubt::UnreliableSite)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::library::Import;
    use crate::session::{Stance, StanceOdds};

    fn doubt_of(claim: &str, address: Option<&str>, library: &Path) -> Option<Doubt> {
        let source = Document { url: address.map(String::from), ..Document::new("It is so.") };
        let mut passages = [Passage { source, odds: StanceOdds::certain(Stance::Supports), ..Passage::default() }];
        Reputations::open(library).weigh(claim, &mut passages);
        assert_eq!(passages[0].doubt.is_some(), passages[0].odds.likeliest() == Stance::Neutral);
        passages[0].doubt
    }

    #[test]
    fn the_shipped_list_serves_with_no_library() {
        let cases = [
            ("Buses fly", Some("https://www.theonion.com/buses"), Some(Doubt::Satire)),
            ("Buses fly", Some("https://local.TheOnion.com/buses"), Some(Doubt::Satire)),
            ("Buses fly", Some("https://newyorker.com/humor/buses"), Some(Doubt::Satire)),
            ("Buses fly", Some("https://newyorker.com/news/buses"), None),
            ("Buses fly", Some("https://abcnews.com.co/buses"), Some(Doubt::UnreliableSite)),
            ("Buses fly", Some("https://not-theonion.com/buses"), None),
            ("Buses fly", None, None),
            ("The Onion wrote that buses fly", Some("https://theonion.com/buses"), None),
        ];
        for (claim, address, expected) in cases {
            assert_eq!(doubt_of(claim, address, Path::new("no library")), expected, "{claim} {address:?}");
        }
    }

    #[test]
    fn a_users_list_overrules_the_shipped_one_both_ways() {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("library");
        let list = Import::parse("domain,score\nabcnews.com.co,0.9\nrumours.example,0.1\nfair.example,0.4").unwrap();
        Library::open(&file).unwrap().import("list.csv", &list).unwrap();

        let doubt = |address| doubt_of("Buses fly", Some(address), &file);
        assert_eq!(doubt("https://abcnews.com.co/a"), None);
        assert_eq!(doubt("https://rumours.example/a"), Some(Doubt::UnreliableSite));
        assert_eq!(doubt("https://fair.example/a"), None);
        assert_eq!(doubt("https://theonion.com/a"), Some(Doubt::Satire));

        let known = ["abcnews.com.co", "kent.police.uk", "www.cdc.gov", "en.wikipedia.org"];
        let unknown = ["fair.example", "gov.leaks.example", "reuters.com.leaks.example"];
        let is_known = |host| Reputations::open(&file).is_known(&format!("https://{host}/a"));
        assert_eq!((known.map(is_known), unknown.map(is_known)), ([true; 4], [false; 3]));
    }
}
