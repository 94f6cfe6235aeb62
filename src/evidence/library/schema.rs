//! Opens a library's file, and brings it up to the newest format.

use std::path::Path;

use anyhow::{Result, ensure};
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, TransactionBehavior};

use super::terms;
use crate::base::language::is_han;
use crate::base::storage;
use crate::evidence::rating::label_of;
use crate::session::Label;

/// Entry `n` takes a library from format `n` to `n + 1`. Released entries are never edited.
pub(super) const MIGRATIONS: [&str; 3] =
    [include_str!("format_1.sql"), include_str!("format_2.sql"), include_str!("format_3.sql")];
const NEWEST: u32 = MIGRATIONS.len() as u32;

pub(super) fn open(path: &Path) -> Result<Connection> {
    let mut database = storage::database(path)?;
    add_functions(&database)?;
    if format(&database)? != NEWEST {
        migrate(&mut database)?;
    }
    Ok(database)
}

/// Those by which the schema labels ratings, and indexes Chinese, which has no spaces to split at.
fn add_functions(database: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    database.create_scalar_function("rating_label", 1, flags, |call| {
        Ok(label_of(&call.get::<String>(0)?).map(Label::name))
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
    ensure!(found <= NEWEST, "it is in library format {found}, and this crossexam reads up to format {NEWEST}");
    for step in &MIGRATIONS[found as usize..] {
        migration.execute_batch(step)?;
    }
    migration.pragma_update(None, "user_version", NEWEST)?;
    Ok(migration.commit()?)
}
