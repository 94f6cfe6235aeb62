//! Hashes that are written to disk, and so are the same in every version.

use std::fs::File;
use std::io::{self, Read, Seek};

use sha2::{Digest, Sha256};

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Of the whole file, wherever its cursor stands.
pub fn sha256(file: &mut File) -> io::Result<String> {
    file.rewind()?;
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 20]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(&hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// A short name that depends on all of `parts`. Sessions and the library hold these.
pub fn fingerprint(parts: &[&str]) -> String {
    hex(&Sha256::digest(parts.join("\0"))[..12])
}

/// FNV-1a. Saved weights depend on it, so it can never change.
pub fn stable_hash(text: &str) -> u64 {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    hash ^ hash >> 32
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
