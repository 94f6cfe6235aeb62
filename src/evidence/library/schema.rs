//! Opens a library's file, and brings it up to the newest format.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use url::Url;

use super::terms;
use crate::base::language::is_han;
use crate::base::storage;
use crate::evidence::rating::label_of;
use crate::session::Label;

/// Entry `n` takes a library from format `n` to `n + 1`. Released entries are never edited.
pub(super) const MIGRATIONS: [&str; 3] =
    [include_str!("format_1.sql"), include_str!("format_2.sql"), include_str!("format_3.sql")];
const AS_FORMAT_3: &str = "PRAGMA temp_store = MEMORY;
    CREATE TEMP VIEW passages AS SELECT *, NULL AS locator, NULL AS claim_reviews FROM main.passages;
    CREATE TEMP VIEW fact_checks AS SELECT id, source, claim, rating, publisher, url, date, signed_domain,
        iif(publisher LIKE 'Your desk%', label, rating_label(rating)) AS label FROM main.fact_checks";
const NEWEST: u32 = MIGRATIONS.len() as u32;

pub(super) fn open(path: &Path) -> Result<Connection> {
    let mut database = storage::database(path)?;
    add_functions(&database)?;
    if format(&database)? != NEWEST {
        migrate(&mut database)?;
    }
    Ok(database)
}

/// For a file that cannot be written to, or beside which SQLite cannot keep its own. Nothing is migrated.
pub(super) fn open_as_it_is(path: &Path) -> Result<Connection> {
    let mut address = Url::from_file_path(std::path::absolute(path)?).ok().context("it has no path")?;
    let has_unsaved_changes = std::fs::metadata(format!("{}-wal", path.display())).is_ok_and(|log| log.len() > 0);
    // As immutable it needs no lock, but changes that are still in its log would be missed.
    address.set_query(Some(if has_unsaved_changes { "mode=ro" } else { "immutable=1" }));
    let database =
        Connection::open_with_flags(address.as_str(), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    add_functions(&database)?;
    match format(&database)? {
        NEWEST => {}
        1 | 2 => database.execute_batch(AS_FORMAT_3)?,
        other => bail!("it is in library format {other}"),
    }
    Ok(database)
}

/// Those by which the schema labels ratings, names sessions, and indexes Chinese, which has no spaces to split at.
fn add_functions(database: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    database.create_scalar_function("rating_label", 1, flags, |call| {
        Ok(label_of(&call.get::<String>(0)?).map(Label::name))
    })?;
    database.create_scalar_function("last_part", 1, flags, |call| {
        Ok(call.get::<String>(0)?.rsplit(['/', '\\']).next().map(String::from))
    })?;
    database.create_scalar_function("han_terms", 1, flags, |call| {
        let text: String = call.get(0)?;
        Ok(text.contains(is_han).then(|| terms(&text).join(" ")))
    })
}

fn format(database: &Connection) -> rusqlite::Result<u32> {
    database.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn migrate(database: &mut Connection) -> Result<()> {
    let migration = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Read again under the lock, as another instance may have migrated it meanwhile.
    let found = format(&migration)?;
    ensure!(
        found <= NEWEST,
        "it is in library format {found}, and this crossexam reads up to format {NEWEST}. Upgrade crossexam"
    );
    for step in &MIGRATIONS[found as usize..] {
        migration.execute_batch(step)?;
    }
    migration.pragma_update(None, "user_version", NEWEST)?;
    Ok(migration.commit()?)
}
