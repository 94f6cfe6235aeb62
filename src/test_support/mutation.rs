//! Seeded damage to well-formed input.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

/// What parsers tend to trip on. They are parted by `|`.
const AWKWARD: &str = "\"|'|,|;|\t|\n|\n\n|\r|\0|\u{FEFF}|\x1b[|\u{202E}|\u{a0}|\u{2028}|e\u{301}|İ|ß|公|。\
    |👩‍👩‍👧|שָׁ|٣|.|. |!|?|-|/|:|[|]|[1]|[0]|{|}|<|>|&|\\|“|”| and | but | not \
    |0|-1|255|65536|1e39|4294967296|18446744073709551615|99999999999999999999|NaN|null|true|[]|{}\
    |http://|<think>|</think>| ago";

/// How many inputs are tried when `FUZZ_SECONDS` is not set.
const ROUNDS: usize = 300;

pub struct Mutator {
    random: StdRng,
    awkward: Vec<&'static str>,
}

impl Mutator {
    pub fn new(seed: u64) -> Self {
        Self { random: StdRng::seed_from_u64(seed), awkward: AWKWARD.split('|').collect() }
    }

    pub fn bytes(&mut self, original: &[u8]) -> Vec<u8> {
        let mut bytes = original.to_vec();
        let changes = 1 << self.random.random_range(0..5);
        for _ in 0..changes {
            self.damage(&mut bytes);
        }
        bytes
    }

    /// Somewhere within `length`, and more often short than long.
    fn span(&mut self, length: usize) -> Range<usize> {
        let start = self.random.random_range(0..=length);
        let longest = 1 << self.random.random_range(0..8);
        start..length.min(start + self.random.random_range(0..=longest))
    }

    fn damage(&mut self, bytes: &mut Vec<u8>) {
        let here = self.span(bytes.len());
        let elsewhere = self.span(bytes.len());
        let random = &mut self.random;
        let awkward = self.awkward.choose(random).unwrap().as_bytes().to_vec();
        let gap = here.start..here.start;
        let one_byte = here.start..bytes.len().min(here.start + 1);
        let (place, new) = match random.random_range(0..7) {
            0 => (here, Vec::new()),
            1 => (gap, bytes[elsewhere].repeat(random.random_range(1..4))),
            2 => (one_byte, vec![random.random()]),
            3 => (here, awkward),
            4 => {
                let number = random.random::<u64>() >> random.random_range(0..64);
                (next_number(bytes, here.start), number.to_string().into())
            }
            _ => (gap, awkward),
        };
        bytes.splice(place, new);
    }

    pub fn text(&mut self, original: &str) -> String {
        String::from_utf8_lossy(&self.bytes(original.as_bytes())).into_owned()
    }
}

/// The first run of digits at or after `from`. With none, the empty range there.
fn next_number(bytes: &[u8], from: usize) -> Range<usize> {
    let start = from + bytes[from..].iter().position(u8::is_ascii_digit).unwrap_or(0);
    let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    start..start + digits
}

/// Feeds `read` damaged copies of `seeds`: a few hundred, or as many as fit in `FUZZ_SECONDS`. `read` says whether
/// it accepted its input, and it must accept every seed, or the damage would test nothing.
pub fn fuzz(seeds: &[&str], read: impl Fn(&[u8]) -> bool) {
    for seed in seeds {
        assert!(read(seed.as_bytes()), "the seed {seed:?} was refused");
    }
    let seconds: Option<u64> = std::env::var("FUZZ_SECONDS").ok().and_then(|seconds| seconds.parse().ok());
    #[cfg(fuzzing)]
    super::guided::run(seeds, seconds.expect("scripts/fuzz sets it"), &read);
    let mut mutator = Mutator::new(seconds.unwrap_or(0));
    let start = Instant::now();
    let mut tried = 0;
    let mut accepted = 0;
    for seed in seeds.iter().cycle() {
        let is_done = seconds.map_or(tried >= ROUNDS, |seconds| start.elapsed().as_secs() >= seconds);
        if is_done {
            break;
        }
        let input = mutator.bytes(seed.as_bytes());
        let Ok(was_accepted) = catch_unwind(AssertUnwindSafe(|| read(&input))) else {
            panic!("on {:?}", String::from_utf8_lossy(&input));
        };
        accepted += usize::from(was_accepted);
        tried += 1;
    }
    println!("{tried} inputs, of which {accepted} were accepted");
}
