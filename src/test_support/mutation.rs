//! Seeded damage to well-formed input.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

/// What parsers tend to trip on. They are parted by `|`.
const AWKWARD: &str = "\"|'|,|;|\t|\n|\n\n|\r|\0|\u{FEFF}|\x1b[|\u{202E}|\u{a0}|\u{2028}|e\u{301}|İ|ß|公|。|👩‍👩‍👧|שָׁ|٣|.|. |!|?|-|/|:|[|]|[1]|[0]|{|}|<|>|&|\\|“|”| and | but | not \
    |0|-1|255|65536|1e39|4294967296|18446744073709551615|99999999999999999999|NaN|null|true|[]|{}|http://|<think>|</think>| ago";

pub struct Mutator {
    random: StdRng,
    awkward: Vec<&'static str>,
}

impl Mutator {
    pub fn new(seed: u64) -> Self {
        Self { random: StdRng::seed_from_u64(seed), awkward: AWKWARD.split('|').collect() }
    }

    pub fn bytes(&mut self, original: &[u8]) -> Vec<u8> {
        let (random, mut bytes) = (&mut self.random, original.to_vec());
        for _ in 0..1 << random.random_range(0..5) {
            let mut span = || {
                let start = random.random_range(0..=bytes.len());
                let longest = 1 << random.random_range(0..8);
                start..bytes.len().min(start + random.random_range(0..=longest))
            };
            let (here, elsewhere) = (span(), span());
            let awkward = self.awkward.choose(random).unwrap().as_bytes().to_vec();
            let digits =
                bytes[here.start..].iter().position(u8::is_ascii_digit).map_or(here.start, |at| here.start + at);
            let number = digits..digits + bytes[digits..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let (place, new) = match random.random_range(0..7) {
                0 => (here, Vec::new()),
                1 => (here.start..here.start, bytes[elsewhere].repeat(random.random_range(1..4))),
                2 => (here.start..bytes.len().min(here.start + 1), vec![random.random()]),
                3 => (here, awkward),
                4 => (number, (random.random::<u64>() >> random.random_range(0..64)).to_string().into()),
                _ => (here.start..here.start, awkward),
            };
            bytes.splice(place, new);
        }
        bytes
    }

    pub fn text(&mut self, original: &str) -> String {
        String::from_utf8_lossy(&self.bytes(original.as_bytes())).into_owned()
    }
}

/// Feeds `read` damaged copies of `seeds`: a few hundred, or as many as fit in `FUZZ_SECONDS`. `read` says whether
/// it accepted its input, and it must accept every seed, or the damage would test nothing.
pub fn fuzz(seeds: &[&str], read: impl Fn(&[u8]) -> bool) {
    assert!(seeds.iter().all(|seed| read(seed.as_bytes())), "a seed was refused");
    let seconds: Option<u64> = std::env::var("FUZZ_SECONDS").ok().and_then(|seconds| seconds.parse().ok());
    let (mut mutator, start) = (Mutator::new(seconds.unwrap_or(0)), std::time::Instant::now());
    let goes_on = |(round, _): &(usize, _)| seconds.map_or(*round < 300, |seconds| start.elapsed().as_secs() < seconds);
    let (mut tried, mut accepted) = (0, 0);
    for (_, seed) in seeds.iter().cycle().enumerate().take_while(goes_on) {
        let input = mutator.bytes(seed.as_bytes());
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&input)));
        accepted += usize::from(result.unwrap_or_else(|_| panic!("on {:?}", String::from_utf8_lossy(&input))));
        tried += 1;
    }
    println!("{tried} inputs, of which {accepted} were accepted");
}
