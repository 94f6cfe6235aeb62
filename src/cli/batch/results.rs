//! Where a batch's results go, and in what form.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::base::text::count;
use crate::cli::meter::Meter;
use crate::cli::output::{remark, save, say};
use crate::report::table::{self, Table, workbook};
use crate::report::{FileType, RowReport, json};

const NO_ROOM: &str = "could not keep a result. Free some space, and run the command again";

/// What the results are to be written as.
pub fn file_type(output: Option<&Path>, as_json: bool) -> Result<FileType> {
    use FileType::*;
    let path = output.unwrap_or(Path::new(""));
    if as_json {
        // Scripts read it a line at a time, whichever of the two its name says.
        return FileType::choose(path, &[JsonLines, Json], "JSON").map(|_| JsonLines);
    }
    FileType::choose(path, &[Csv, Xlsx, Tsv, JsonLines, Json], "results")
}

pub struct Results<'a> {
    file_type: FileType,
    table: Table,
    rows: usize,
    /// For a file, they wait on disk, so that memory does not grow with them and the file is replaced only when whole.
    waiting: Option<(File, &'a Path)>,
    meter: &'a Meter,
}

impl<'a> Results<'a> {
    pub fn begin(output: Option<&'a Path>, file_type: FileType, table: Table, meter: &'a Meter) -> Result<Self> {
        let file = output.map(|_| tempfile::tempfile()).transpose().context("could not make a temporary file")?;
        let mut results = Self { file_type, table, rows: 0, waiting: file.zip(output), meter };
        if matches!(file_type, FileType::Csv | FileType::Tsv) {
            // Without the mark, Excel reads the file as Windows-1252.
            let mark = if output.is_some() { "\u{FEFF}" } else { "" };
            results.write(&format!("{mark}{}", results.separated(&results.table.header())?))?;
        }
        Ok(results)
    }

    fn separated(&self, cells: &[String]) -> Result<String> {
        table::line(cells, if self.file_type == FileType::Tsv { b'\t' } else { b',' })
    }

    pub fn add(&mut self, result: &RowReport<'_>) -> Result<()> {
        let line = match self.file_type {
            FileType::JsonLines => json::line(result)?,
            FileType::Json => format!("{}{}", if self.rows == 0 { '[' } else { ',' }, json::line(result)?),
            FileType::Xlsx => json::line(&self.table.row(result))?,
            _ => self.separated(&self.table.row(result))?,
        };
        self.rows += 1;
        self.write(&line)
    }

    fn write(&mut self, line: &str) -> Result<()> {
        let Some((file, _)) = &mut self.waiting else { return self.meter.aside(|| say(line)) };
        writeln!(file, "{line}").context(NO_ROOM)
    }

    pub fn finish(mut self) -> Result<()> {
        if self.file_type == FileType::Json {
            self.write("]")?;
        }
        let Some((mut file, path)) = self.waiting.take() else { return Ok(()) };
        file.rewind()?;
        if self.file_type == FileType::Xlsx {
            file = self.workbook(file)?;
        }
        save(file, path)
    }

    /// `rows` has each row's cells on a line, as JSON.
    fn workbook(&self, rows: File) -> Result<File> {
        let rows = BufReader::new(rows).lines().map(|line| Ok(serde_json::from_str(&line?)?));
        let mut file = tempfile::tempfile().context(NO_ROOM)?;
        let cells_cut = workbook::write(&self.table.header(), rows, &mut file)?;
        if cells_cut > 0 {
            let cells = count(cells_cut, "cell");
            self.meter.aside(|| remark(&format!("Cut to what Excel can hold: {cells}. A .csv file keeps all of it.")));
        }
        file.rewind()?;
        Ok(file)
    }
}
