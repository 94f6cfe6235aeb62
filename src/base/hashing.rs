//! Hashes that are written to disk, and so are the same in every version.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;
use sha2::{Digest, Sha256};

/// Of the whole file, wherever its cursor stands.
pub fn sha256(file: &mut File) -> io::Result<String> {
    file.rewind()?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 20];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// A short name that depends on all of `parts`. Sessions and the library hold these.
pub fn fingerprint(parts: &[&str]) -> String {
    hex::encode(&Sha256::digest(parts.join("\0"))[..12])
}

/// The fingerprint of a cache's key. It goes by the key's JSON, which a change to a `Debug` output leaves alone.
pub fn key(value: &impl Serialize) -> String {
    fingerprint(&[&serde_json::to_string(value).expect("a key holds only text, numbers and lists")])
}

/// Changes when a file, or any file directly in a folder, is replaced. Models are too large to hash at every start.
pub fn stamp(path: &Path) -> io::Result<String> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).max_depth(1).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        let about = entry.metadata()?;
        if about.is_file() {
            let modified = about.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            files.push((entry.file_name().to_string_lossy().into_owned(), about.len(), modified.as_nanos()));
        }
    }
    Ok(key(&files))
}

/// FNV-1a. Saved weights depend on it, so it can never change.
pub fn stable_hash(text: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    hash ^ (hash >> 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hashes_are_those_that_saved_files_were_made_with() {
        assert_eq!(stable_hash("a"), 0xaf63_dc4c_8601_ec8c ^ 0xaf63_dc4c);
        assert_eq!(fingerprint(&["a", "b"]), "59b271ae1bbcb1d31d419298");
    }
}
