//! Sets aside what cannot count as evidence for a claim, and keeps count of it.

use super::copies::Shingles;
use crate::base::address::page_key;
use crate::base::day::{Dated, Day, is_later};
use crate::session::{Claim, Document, LeftOut};

pub struct Sieve {
    until: Option<Day>,
    own_page: Option<String>,
    own_text: Option<Shingles>,
    pub left_out: LeftOut,
}

impl Sieve {
    pub fn new(claim: &Claim) -> Self {
        Self {
            until: claim.until,
            own_page: claim.url.as_deref().and_then(page_key),
            own_text: claim.body.as_deref().map(Shingles::of),
            left_out: LeftOut::default(),
        }
    }

    pub fn is_in_time(&mut self, date: Option<&Dated>) -> bool {
        let later = is_later(date, self.until);
        self.left_out.later += usize::from(later);
        !later
    }

    /// A reprint of the claim's own page is that page.
    pub fn passes(&mut self, document: &Document) -> bool {
        let is_own = self.own_page.is_some() && document.url.as_deref().and_then(page_key) == self.own_page
            || self.own_text.as_ref().is_some_and(|own| Shingles::of(&document.text).is_copy_of(own));
        self.left_out.own_page += usize::from(is_own);
        !is_own && self.is_in_time(document.date.as_ref())
    }
}
