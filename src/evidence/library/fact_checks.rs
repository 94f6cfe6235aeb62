//! Earlier fact-checks: published ones, and the verdicts that people signed here.

use anyhow::Result;
use rusqlite::{Transaction, params};

use super::{Library, any_keyword, date_in, index_for};
use crate::base::address::registrable_domain;
use crate::base::day::{Dated, Day};
use crate::evidence::Query;
use crate::session::{Claim, FactCheck, Label, Signature};

/// How many full-text matches go on to be compared by meaning.
const CANDIDATES: u32 = 24;

pub(super) fn insert(
    change: &Transaction<'_>,
    source: i64,
    check: &FactCheck,
    signed_domain: Option<String>,
) -> Result<()> {
    let FactCheck { claim, rating, label, publisher, url, date } = check;
    let date = date.as_ref().map(Dated::to_string);
    let mut insert = change.prepare_cached("INSERT INTO fact_checks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    Ok(insert
        .execute(params![source, claim, rating, label.map(Label::name), publisher, url, date, signed_domain])
        .map(drop)?)
}

impl Library {
    /// A session counts once, so a correction replaces its earlier verdict.
    pub fn record_signed(&mut self, session: &str, claim: &Claim, signature: &Signature) -> Result<()> {
        let check = FactCheck {
            claim: claim.text.clone(),
            rating: signature.rating.clone(),
            label: Some(signature.label),
            publisher: signature.by.as_ref().map_or("Your desk".into(), |by| format!("Your desk ({by})")),
            url: None,
            date: Some(Dated::On(Day::of(signature.at))),
        };
        let domain = claim.url.as_deref().and_then(registrable_domain);
        self.replace_imports(session, |change, source| {
            // The same session under another path, as when its folder has been moved.
            change.execute(
                "DELETE FROM sources WHERE id != ?1 AND last_part(path) = last_part(?2)
                AND id IN (SELECT source FROM fact_checks WHERE claim = ?3 AND publisher LIKE 'Your desk%')",
                (source, session, &claim.text),
            )?;
            insert(change, source, &check, domain)
        })
    }

    /// Fact-checks that share words with the query.
    pub fn fact_checks(&self, query: &Query) -> Result<Vec<FactCheck>> {
        let index = index_for(query.language);
        let mut matches = self.database.prepare_cached(&format!(
            "SELECT claim, rating, label, publisher, url, date
            FROM (SELECT rowid FROM fact_check_{index} WHERE fact_check_{index} MATCH ? ORDER BY rank LIMIT ?) AS best
            JOIN fact_checks ON fact_checks.id = best.rowid ORDER BY id DESC"
        ))?;
        let rows = matches.query_map((any_keyword(&query.text), CANDIDATES), |row| {
            let label = row.get::<_, Option<String>>(2)?.as_deref().and_then(Label::named);
            Ok(FactCheck {
                claim: row.get(0)?,
                rating: row.get(1)?,
                label,
                publisher: row.get(3)?,
                url: row.get(4)?,
                date: date_in(row, 5)?,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}
