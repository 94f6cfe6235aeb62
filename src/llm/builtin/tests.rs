use candle_core::quantized::gguf_file::Value;
use futures_util::future::join_all;

use super::llama::Batch;
use super::pages::{Pages, Sequence};
use super::*;
use crate::llm::Choice;
use crate::models::compute::KvStore;
use crate::test_support::tiny;

async fn tiny_file(home: &Path) -> PathBuf {
    model_file(&tiny::llama(home), &Hub::from_env(true), home, &Reporter::new(drop)).await.unwrap()
}

fn start(path: &Path, cache_tokens: usize) -> Builtin {
    let file = Gguf::open(path).unwrap();
    Builtin::start(Llama::load(&file, &Device::Cpu).unwrap(), Vocabulary::load(&file, path).unwrap(), cache_tokens)
        .unwrap()
}

/// Reads each run of tokens onto its sequence in one pass, and gives the logits after each run.
fn pass(model: &Llama, store: &mut KvStore, pages: &mut Pages, runs: &mut [(&mut Sequence, &[u32])]) -> Vec<Vec<f32>> {
    let mut batch = Batch::default();
    for (sequence, tokens) in runs {
        batch.placements.extend(tokens.iter().map(|&token| pages.append(sequence, token).unwrap()));
        batch.tokens.extend(*tokens);
        batch.outputs.push(batch.tokens.len() as u32 - 1);
    }
    model.forward(&batch, store).unwrap()
}

fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[tokio::test]
async fn cached_and_batched_decoding_agree_with_plain_decoding() {
    let home = tempfile::tempdir().unwrap();
    let model = Llama::load(&Gguf::open(&tiny_file(home.path()).await).unwrap(), &Device::Cpu).unwrap();
    let shared: Vec<u32> = (0..75).map(|at| at * 37 % 256).collect();
    let endings: [&[u32]; 3] = [&[1], &[9, 8, 7, 6, 5], &[200; 40]];
    let plain = endings.map(|ending| {
        let (mut store, mut pages, mut sequence) = (model.new_store(16).unwrap(), Pages::new(16), Sequence::default());
        let mut logits = Vec::new();
        shared
            .iter()
            .chain(ending)
            .for_each(|&token| logits = pass(&model, &mut store, &mut pages, &mut [(&mut sequence, &[token])]));
        logits.concat()
    });

    let (mut store, mut pages, mut first) = (model.new_store(16).unwrap(), Pages::new(16), Sequence::default());
    pass(&model, &mut store, &mut pages, &mut [(&mut first, &shared)]);
    let (mut second, mut third) = (first.clone(), first.clone());
    let batched = pass(
        &model,
        &mut store,
        &mut pages,
        &mut [(&mut first, endings[0]), (&mut second, endings[1]), (&mut third, endings[2])],
    );
    assert!(batched.iter().zip(&plain).all(|(batched, plain)| largest_gap(batched, plain) < 0.05));
    assert!(largest_gap(&plain[0], &plain[1]) > 0.5, "the endings must matter, or this test proves nothing");
}

fn request(instruction: &str) -> Request {
    let choices =
        ["yes", "no"].map(|name| Choice { name: name.into(), then: "Because".into(), ..Choice::default() }).into();
    Request {
        context: "Fares stay at $2.50. ".repeat(6),
        instruction: instruction.into(),
        choices,
        tokens: 12,
        ..Request::default()
    }
}

async fn answer(model: &Builtin, request: &Request) -> Reply {
    model.complete(request, &mut drop).await.unwrap()
}

#[tokio::test]
async fn calls_share_a_prefix_and_get_the_same_answers_when_the_cache_is_too_small_for_all() {
    let home = tempfile::tempdir().unwrap();
    let path = tiny_file(home.path()).await;
    let requests: Vec<Request> = (0..6).map(|index| request(&format!("{index} asks. ").repeat(8))).collect();
    let (roomy, mut alone) = (start(&path, 4096), Vec::new());
    for request in &requests {
        alone.push(answer(&roomy, request).await);
    }
    assert!(alone[1].tokens_read + 120 < alone[0].tokens_read);
    assert!(alone.iter().all(|reply| reply.text.starts_with("Because") && reply.choice.is_some()));

    let cramped = start(&path, 384);
    let together = join_all(requests.iter().map(|request| answer(&cramped, request))).await;
    assert!(together.iter().zip(&alone).all(|(together, alone)| largest_gap(&together.odds, &alone.odds) < 0.02));
}

#[tokio::test]
async fn a_bias_moves_the_choice_and_an_overlong_prompt_is_refused() {
    let home = tempfile::tempdir().unwrap();
    let model = start(&tiny_file(home.path()).await, 512);
    for (index, name) in ["yes", "no"].into_iter().enumerate() {
        let mut biased = request("Well?");
        biased.choices[index].bias = 50.0;
        assert_eq!(answer(&model, &biased).await.choice.as_deref(), Some(name));
    }
    let error = model.complete(&request(&"long ".repeat(200)), &mut drop).await.unwrap_err();
    assert!(error.to_string().contains("Shorten the claim"), "{error}");
}

#[tokio::test]
async fn only_the_listed_passages_can_be_cited_and_control_tokens_stay_text() {
    let home = tempfile::tempdir().unwrap();
    let path = tiny_file(home.path()).await;
    let vocabulary = Arc::new(Vocabulary::load(&Gguf::open(&path).unwrap(), &path).unwrap());
    assert!(!vocabulary.encode("<|257|>").unwrap().contains(&vocabulary.end));

    let mut prose =
        prose::Prose::new(&Request { tokens: 20, citable: vec![2, 13], ..Request::default() }, vocabulary.clone())
            .unwrap();
    // At each step the model likes these characters, the first most.
    for liked in ["*A", "[", "72", "0]", "[", "31", "]3", "]", "."] {
        let mut logits = vec![0.0; 288];
        vocabulary
            .encode(liked)
            .unwrap()
            .into_iter()
            .zip([9.0, 8.0])
            .for_each(|(token, logit)| logits[token as usize] = logit);
        prose.next(&logits, 0.0).unwrap();
    }
    assert_eq!(prose.finish(), "A[2][13].");
}

/// Candle parses the file. What is damaged here is what it says, a number or a tensor a line.
#[tokio::test]
async fn fuzzing_a_models_sizes() {
    let home = tempfile::tempdir().unwrap();
    let path = tiny_file(home.path()).await;
    let whole = Gguf::open(&path).unwrap().content;
    let numbers = whole.metadata.iter().filter_map(|(key, value)| Some(format!("{key} {}\n", value.to_u32().ok()?)));
    let tensors = whole.tensor_infos.iter().map(|(name, info)| format!("{name} {} {:?}\n", info.offset, info.shape));
    let mut seed: Vec<String> = numbers.chain(tensors).collect();
    seed.sort();
    crate::test_support::mutation::fuzz(&[&seed.concat()], |bytes| {
        let mut file = Gguf::open(&path).unwrap();
        for (name, rest) in String::from_utf8_lossy(bytes).lines().filter_map(|line| line.split_once(' ')) {
            let numbers: Vec<usize> = rest.split([' ', '[', ',', ']']).filter_map(|word| word.parse().ok()).collect();
            let Some((&first, shape)) = numbers.split_first() else { continue };
            match file.content.tensor_infos.get_mut(name) {
                Some(info) => (info.offset, info.shape) = (first as u64, shape.into()),
                None => _ = file.content.metadata.insert(name.into(), Value::U64(first as u64)),
            }
        }
        let Ok(model) = Llama::load(&file, &Device::Cpu) else { return false };
        let (mut store, mut sequence) = (model.new_store(1).unwrap(), Sequence::default());
        pass(&model, &mut store, &mut Pages::new(1), &mut [(&mut sequence, &[0, 0])]).len() == 1
    });
}
