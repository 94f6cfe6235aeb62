//! Office files are ZIP archives of XML. This opens one, within a limit on what it unpacks to.

use std::collections::HashMap;
use std::io::{self, Cursor, Read, Write};

use anyhow::{Error, Result, anyhow, bail, ensure};
use roxmltree::Node;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::Format;
use super::markup::nesting;
use crate::base::text::byte_size;

/// Of its XML. Pictures are never unpacked.
const MAX_UNPACKED_BYTES: u64 = 100_000_000;
const MAX_DEPTH: usize = 200;
const ZIP: &[u8] = b"PK\x03\x04";
/// Older Office files start like this, and so do newer ones that have a password.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

pub fn damaged() -> Error {
    anyhow!("it is damaged, or locked with a password. Open it, and save it again with none")
}

/// `None` if the bytes are no archive.
pub fn format(bytes: &[u8]) -> Result<Option<Format>> {
    ensure!(
        !bytes.starts_with(COMPOUND_FILE),
        "it has a password, or is an older .doc, .xls or .msg file. Save it as .docx, .xlsx or .eml, with no password"
    );
    if !bytes.starts_with(ZIP) {
        return Ok(None);
    }
    let mut package = Package::open(bytes)?;
    let kind = package.part("mimetype")?.unwrap_or_default();
    Ok(Some(match kind.as_str() {
        _ if package.main_part("word/document").is_some() => Format::Word,
        _ if package.main_part("xl/workbook").is_some() => Format::Excel,
        kind if kind.contains("opendocument.text") => Format::OpenText,
        kind if kind.contains("opendocument.spreadsheet") => Format::OpenSheet,
        _ => {
            bail!("it is an archive or a kind of office file that crossexam cannot read. Unpack it, or save it as PDF")
        }
    }))
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(|_| damaged())
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        (0..self.0.len()).filter_map(|index| Some(self.0.name_for_index(index)?.ok()?.into_owned()))
    }

    /// Some programs put a number after its name.
    pub fn main_part(&self, stem: &str) -> Option<String> {
        self.names().find(|name| name.starts_with(stem) && name.ends_with(".xml"))
    }

    /// For a crate that will unpack it with no limit. An archive can lie about its sizes, so they are measured.
    pub fn check_size(&mut self) -> Result<()> {
        let names: Vec<String> = self.names().filter(|name| !name.contains("/media/")).collect();
        let mut unpacked = 0;
        for name in names {
            let part = self.0.by_name(&name).map_err(|_| damaged())?;
            within_limit(unpacked + part.size().min(MAX_UNPACKED_BYTES + 1))?;
            unpacked += io::copy(&mut part.take(MAX_UNPACKED_BYTES + 1), &mut io::sink()).map_err(|_| damaged())?;
            within_limit(unpacked)?;
        }
        Ok(())
    }

    /// A copy with these parts in place of its own, and no pictures. Its size must have been checked.
    pub fn with_parts(&mut self, parts: &HashMap<String, String>) -> Result<Vec<u8>> {
        let names: Vec<String> = self.names().filter(|name| !name.contains("/media/")).collect();
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            copy.start_file(name.as_str(), SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            match parts.get(&name) {
                Some(xml) => copy.write_all(xml.as_bytes())?,
                None => _ = io::copy(&mut self.0.by_name(&name)?, &mut copy)?,
            }
        }
        Ok(copy.finish()?.into_inner())
    }

    /// `None` if it has no such part.
    pub fn part(&mut self, name: &str) -> Result<Option<String>> {
        if self.0.index_for_name(name).is_none() {
            return Ok(None);
        }
        let part = self.0.by_name(name).map_err(|_| damaged())?;
        within_limit(part.size())?;
        let mut text = String::new();
        let read = part.take(MAX_UNPACKED_BYTES + 1).read_to_string(&mut text).map_err(|_| damaged())?;
        within_limit(read as u64)?;
        Ok(Some(text))
    }
}

fn within_limit(unpacked: u64) -> Result<()> {
    let limit = byte_size(MAX_UNPACKED_BYTES);
    ensure!(unpacked <= MAX_UNPACKED_BYTES, "it unpacks to over the limit of {limit}. Save a smaller part of it");
    Ok(())
}

pub fn parse(xml: &str) -> Result<roxmltree::Document<'_>> {
    ensure!(
        nesting(xml) <= MAX_DEPTH,
        "its parts nest deeper than the limit of {MAX_DEPTH}. Save its text as a .txt file"
    );
    roxmltree::Document::parse(xml).map_err(|_| damaged())
}

/// Names are matched without their namespaces, which differ between editions of one format.
pub fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub fn child<'a, 'input>(node: Node<'a, 'input>, wanted: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|child| name(*child) == wanted)
}

pub fn attribute<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == wanted).map(|attribute| attribute.value())
}

/// Of a switch such as `<strike/>` among `properties`. `None` if they leave it as it was.
pub fn switch(properties: Node<'_, '_>, wanted: &str) -> Option<bool> {
    child(properties, wanted).map(|switch| !matches!(attribute(switch, "val"), Some("0" | "false" | "off")))
}

pub fn setting<'a>(properties: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    attribute(child(properties, wanted)?, "val")
}
