//! The network alone: batches, the cache, and files that cannot be trusted.

use candle_core::quantized::gguf_file::{Content, Value};

use super::{Decoder, largest_gap, tiny_file};
use crate::llm::builtin::gguf::Gguf;
use crate::llm::builtin::pages::Sequence;
use crate::test_support::device;
use crate::test_support::mutation::fuzz;

/// The logits after the last of `tokens`, with one pass for each and an empty cache.
fn decode_plainly(file: &Gguf, tokens: &[u32]) -> Vec<f32> {
    let mut decoder = Decoder::load(file).unwrap();
    let mut sequence = Sequence::default();
    let mut logits = Vec::new();
    for &token in tokens {
        logits = decoder.logits_after_each(&mut sequence, &[token]);
    }
    logits.concat()
}

#[tokio::test]
async fn cached_and_batched_decoding_agree_with_plain_decoding() {
    let home = tempfile::tempdir().unwrap();
    let file = Gguf::open(&tiny_file(home.path()).await).unwrap();
    let shared: Vec<u32> = (0..75).map(|at| at * 37 % 256).collect();
    let endings: [&[u32]; 3] = [&[1], &[9, 8, 7, 6, 5], &[200; 40]];
    let plain = endings.map(|ending| decode_plainly(&file, &[&shared, ending].concat()));
    assert!(largest_gap(&plain[0], &plain[1]) > 0.5, "the endings must matter, or this test proves nothing");

    let mut decoder = Decoder::load(&file).unwrap();
    let mut trunk = Sequence::default();
    decoder.logits_after_each(&mut trunk, &shared);
    let mut forks = vec![trunk; endings.len()];
    let batched = decoder.logits_after_runs(&mut forks, &endings);
    assert_eq!(batched.len(), plain.len());
    // A GPU's kernels for few tokens and for many round their inputs differently.
    let tolerance = if device().is_cpu() { 0.05 } else { 0.15 };
    for (batched, plain) in batched.iter().zip(&plain) {
        let gap = largest_gap(batched, plain);
        assert!(gap < tolerance, "{gap}");
    }
}

#[tokio::test]
async fn a_file_of_an_unknown_architecture_is_refused() {
    let home = tempfile::tempdir().unwrap();
    let mut file = Gguf::open(&tiny_file(home.path()).await).unwrap();
    file.content.metadata.insert("general.architecture".into(), Value::String("gpt2".into()));
    let message = Decoder::load(&file).err().unwrap().to_string();
    assert!(message.starts_with("it is a gpt2 model") && message.contains("Llama, SmolLM3"), "{message}");
}

/// What a file says of its sizes, a number or a tensor a line.
fn describe_sizes(content: &Content) -> String {
    let mut lines = Vec::new();
    for (key, value) in &content.metadata {
        if let Ok(number) = value.to_u32() {
            lines.push(format!("{key} {number}\n"));
        }
    }
    for (name, tensor) in &content.tensor_infos {
        lines.push(format!("{name} {} {:?}\n", tensor.offset, tensor.shape));
    }
    lines.sort();
    lines.concat()
}

/// Takes over each line of `description` that can still be read.
fn apply_sizes(content: &mut Content, description: &str) {
    for line in description.lines() {
        let Some((name, rest)) = line.split_once(' ') else { continue };
        let numbers: Vec<usize> = rest.split([' ', '[', ',', ']']).filter_map(|word| word.parse().ok()).collect();
        let Some((&first, shape)) = numbers.split_first() else { continue };
        if let Some(tensor) = content.tensor_infos.get_mut(name) {
            tensor.offset = first as u64;
            tensor.shape = shape.into();
        } else {
            content.metadata.insert(name.into(), Value::U64(first as u64));
        }
    }
}

/// Candle parses the file. What is damaged here is what it says.
#[tokio::test]
async fn fuzzing_a_models_sizes() {
    let home = tempfile::tempdir().unwrap();
    let path = tiny_file(home.path()).await;
    let seed = describe_sizes(&Gguf::open(&path).unwrap().content);
    fuzz(&[&seed], |bytes| {
        let mut file = Gguf::open(&path).unwrap();
        apply_sizes(&mut file.content, &String::from_utf8_lossy(bytes));
        let Ok(mut decoder) = Decoder::load(&file) else { return false };
        decoder.logits_after_runs(&mut [Sequence::default()], &[&[0, 0]]).len() == 1
    });
}
