//! How much one batch may hold. A few bytes can stand for a cell, so its file's size alone does not bound its memory.

use anyhow::{Result, ensure};

/// At even a second each, more would take over a day.
const MAX_ROWS: usize = 100_000;
const MAX_LINES: usize = 500_000;
const MAX_CELLS: usize = 2_000_000;
const MAX_COLUMNS: usize = 1000;

fn within(number: usize, limit: usize, things: &str) -> Result<()> {
    ensure!(number <= limit, "it is over the limit of {limit} {things}. Split it into several files");
    Ok(())
}

/// Before it is parsed. Any separator may prove to be the one that parts its cells.
pub fn check_text(text: &str) -> Result<()> {
    let count = |byte: u8| memchr::memchr_iter(byte, text.as_bytes()).count();
    within(count(b'\n'), MAX_LINES, "lines")?;
    within(b",;\t|".map(count).into_iter().fold(0, usize::max), MAX_CELLS, "cells or commas")
}

pub fn check_rows(rows: usize) -> Result<()> {
    within(rows, MAX_ROWS, "rows")
}

pub fn check_cells(cells: usize) -> Result<()> {
    within(cells, MAX_CELLS, "cells")
}

pub fn check_columns(columns: usize) -> Result<()> {
    ensure!(columns <= MAX_COLUMNS, "it is over the limit of {MAX_COLUMNS} columns. Save it with fewer");
    Ok(())
}
