//! Whole calls: the shared cache, choices, and what may be written.

use std::path::Path;
use std::sync::Arc;

use candle_core::Device;
use futures_util::future::join_all;

use super::{Decoder, largest_gap, tiny_file};
use crate::llm::builtin::Builtin;
use crate::llm::builtin::gguf::Gguf;
use crate::llm::builtin::job::{Job, Update};
use crate::llm::builtin::llama::Llama;
use crate::llm::builtin::pages::Sequence;
use crate::llm::builtin::prose::Prose;
use crate::llm::builtin::vocabulary::Vocabulary;
use crate::llm::{Choice, LanguageModel, Notice, Referee, Reply, Request};
use crate::test_support::device;

const TINY_VOCABULARY: usize = 288;

fn start(path: &Path, cache_tokens: usize) -> Builtin {
    start_on(&device(), path, cache_tokens)
}

fn start_on(device: &Device, path: &Path, cache_tokens: usize) -> Builtin {
    let file = Gguf::open(path).unwrap();
    let model = Llama::load(&file, device).unwrap();
    let vocabulary = Vocabulary::load(&file, path).unwrap();
    Builtin::start(model, vocabulary, cache_tokens).unwrap()
}

fn request(instruction: &str) -> Request {
    let choice = |name: &str| Choice { name: name.into(), then: "Because".into(), ..Choice::default() };
    Request {
        context: "Fares stay at $2.50. ".repeat(6),
        instruction: instruction.into(),
        choices: vec![choice("yes"), choice("no")],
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

    let roomy = start(&path, 4096);
    let mut alone = Vec::new();
    for request in &requests {
        alone.push(answer(&roomy, request).await);
    }
    assert!(alone[1].tokens_read + 120 < alone[0].tokens_read);
    for reply in &alone {
        assert!(reply.text.starts_with("Because"));
        assert!(reply.choice.is_some());
    }

    let cramped = start(&path, 384);
    let together = join_all(requests.iter().map(|request| answer(&cramped, request))).await;
    for (together, alone) in together.iter().zip(&alone) {
        assert!(largest_gap(&together.odds, &alone.odds) < 0.02);
    }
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
async fn with_a_conclusion_the_text_comes_first_and_the_choice_after_those_words() {
    let home = tempfile::tempdir().unwrap();
    let path = tiny_file(home.path()).await;
    let mut replies = Vec::new();
    for conclusion in ["So", "So then"] {
        let mut request = Request { lead: "First".into(), conclusion: conclusion.into(), ..request("Well?") };
        // Each byte is a token, so two choices would both start with a space.
        request.choices.truncate(1);
        replies.push(answer(&start(&path, 512), &request).await);
    }
    assert!(replies[0].text.starts_with("First"));
    assert_eq!(replies[0].choice.as_deref(), Some("yes"));
    assert_eq!(replies[0].text, replies[1].text);
    assert_eq!(replies[0].tokens_read + " then".len(), replies[1].tokens_read);
}

#[tokio::test]
async fn only_the_listed_passages_can_be_cited_and_control_tokens_stay_text() {
    let home = tempfile::tempdir().unwrap();
    let path = tiny_file(home.path()).await;
    let vocabulary = Arc::new(Vocabulary::load(&Gguf::open(&path).unwrap(), &path).unwrap());
    assert!(!vocabulary.encode("<|257|>").unwrap().contains(&vocabulary.end));

    let request = Request { tokens: 20, citable: vec![2, 13], ..Request::default() };
    let mut prose = Prose::new(&request, vocabulary.clone()).unwrap();
    // At each step the model likes these characters, the first most.
    for liked in ["*A", "[", "72", "0]", "[", "31", "]3", "]", "."] {
        let mut logits = vec![0.0; TINY_VOCABULARY];
        for (token, logit) in vocabulary.encode(liked).unwrap().into_iter().zip([9.0, 8.0]) {
            logits[token as usize] = logit;
        }
        prose.write(prose.pick(&logits, 0.0).unwrap());
    }
    assert_eq!(prose.finish(), "A[2][13].");
}

#[tokio::test]
async fn only_a_phrase_may_end_without_a_full_stop() {
    let home = tempfile::tempdir().unwrap();
    let path = tiny_file(home.path()).await;
    let vocabulary = Arc::new(Vocabulary::load(&Gguf::open(&path).unwrap(), &path).unwrap());
    let letter = vocabulary.encode("a").unwrap()[0];
    let mut logits = vec![0.0; TINY_VOCABULARY];
    logits[vocabulary.end as usize] = 9.0;
    logits[letter as usize] = 8.0;

    for (is_a_phrase, second) in [(true, None), (false, Some(letter))] {
        let request = Request { tokens: 20, is_a_phrase, ..Request::default() };
        let mut prose = Prose::new(&request, vocabulary.clone()).unwrap();
        prose.write(prose.pick(&logits, 0.0).unwrap());
        assert_eq!(prose.pick(&logits, 0.0), second);
    }
}

#[tokio::test]
async fn guessing_ahead_writes_what_one_token_a_pass_writes() {
    let home = tempfile::tempdir().unwrap();
    let path = tiny_file(home.path()).await;
    let file = Gguf::open(&path).unwrap();
    let vocabulary = Arc::new(Vocabulary::load(&file, &path).unwrap());
    let request = Request { tokens: 40, may_repeat: true, choices: Vec::new(), ..request("Well?") };

    let (sender, mut updates) = tokio::sync::mpsc::unbounded_channel();
    let mut job = Job::new(&request, vocabulary, sender).unwrap();
    // On a GPU, rounding depends on how many tokens share a pass, and so near ties can fall either way.
    let mut decoder = Decoder::new(Llama::load(&file, &Device::Cpu).unwrap());
    let mut read = Sequence::default();
    let mut right_guesses = 0;
    while !job.is_done() {
        let guess = job.guess(1).first().copied();
        let unread = &job.tokens[read.len()..];
        job.advance(decoder.logits_after_each(&mut read, unread).last().unwrap());
        right_guesses += usize::from(guess == job.tokens.last().copied());
    }
    assert!(right_guesses > 3, "{right_guesses}");

    let Some(Update::Done(Ok(slowly))) = std::iter::from_fn(|| updates.try_recv().ok()).last() else { panic!() };
    let model = start_on(&Device::Cpu, &path, 512);
    for _ in 0..2 {
        assert_eq!(answer(&model, &request).await.text, slowly.text);
    }
}

#[derive(Debug)]
struct DislikesLies;

impl Referee for DislikesLies {
    fn objection(&self, text: &str) -> Option<String> {
        let quote = text.ends_with("guess.").then(|| "It says: \"".into());
        quote.or(text.ends_with("lie.").then(|| "Or".into())).or(text.ends_with("fib.").then(String::new))
    }

    fn quotations(&self, words: &str) -> Vec<String> {
        if words.ends_with('"') { vec!["Fares stay.\"".into(), "Tolls go.\"".into()] } else { Vec::new() }
    }
}

/// What the model has read after its prompt, and what is shown and replied, when its likeliest tokens are those of `likeliest`.
async fn written(request: Request, likeliest: &str) -> (String, String) {
    let home = tempfile::tempdir().unwrap();
    let path = tiny_file(home.path()).await;
    let vocabulary = Arc::new(Vocabulary::load(&Gguf::open(&path).unwrap(), &path).unwrap());
    let (sender, mut updates) = tokio::sync::mpsc::unbounded_channel();
    let mut job = Job::new(&Request { tokens: 200, ..request }, vocabulary.clone(), sender).unwrap();
    let prompt = job.tokens.len();

    for token in vocabulary.encode(likeliest).unwrap() {
        let mut logits = vec![0.0; TINY_VOCABULARY];
        logits[token as usize] = 9.0;
        job.advance(&logits);
        job.hear(&DislikesLies).unwrap();
    }

    let read = vocabulary.decode(&job.tokens[prompt..]);
    let mut shown = String::new();
    loop {
        match updates.try_recv().unwrap() {
            Update::Notice(Notice::Text(text)) => shown += &text,
            Update::Notice(Notice::Withdrawn(text)) => shown = shown.strip_suffix(&text).unwrap().into(),
            Update::Done(reply) => break assert_eq!(shown, reply.unwrap().text),
            _ => panic!(),
        }
    }
    (read, shown)
}

#[tokio::test]
async fn a_sentence_that_the_referee_refuses_is_written_once_more() {
    let request = Request { referee: Some(Arc::new(DislikesLies)), ..Request::default() };
    // The space after a refused sentence is never written.
    let (read, shown) = written(request, "So. One lie.  two lie. Fin.\n").await;
    assert_eq!([read, shown], ["So. Or two lie. Fin."; 2]);
}

#[tokio::test]
async fn a_text_is_never_taken_back_whole() {
    let request = Request { referee: Some(Arc::new(DislikesLies)), ..Request::default() };
    assert_eq!(written(request, "One fib.\n").await.1, "One fib.");
}

#[tokio::test]
async fn a_second_try_that_quotes_cannot_reword_its_passage() {
    let request = Request { referee: Some(Arc::new(DislikesLies)), ..Request::default() };
    let (read, shown) = written(request, "A guess. T Fin.\n").await;
    assert_eq!([read, shown], ["It says: \"Tolls go.\" Fin."; 2]);
}

#[tokio::test]
async fn a_second_sentence_begins_as_it_is_told_to_and_is_the_last() {
    let request = Request { then: "So".into(), ..Request::default() };
    assert_eq!(written(request.clone(), "Up 2.5.\n we win. ").await.1, "Up 2.5. So we win.");

    let refereed = Request { referee: Some(Arc::new(DislikesLies)), ..request };
    assert_eq!(written(refereed.clone(), "It fell.  we fib. ").await.1, "It fell.");
    assert_eq!(written(refereed, "A lie.  not.  we win. ").await.1, "Or not. So we win.");
}

#[tokio::test]
async fn a_lead_that_is_a_whole_sentence_is_not_taken_back_with_the_next() {
    let referee = Some(Arc::new(DislikesLies) as _);
    let request = Request { lead: "It fell.".into(), then: "So".into(), referee, ..Request::default() };
    assert_eq!(written(request, "  we fib. ").await.1, "It fell.");
}

#[tokio::test]
async fn a_reason_whose_first_words_are_given_is_one_sentence() {
    let choices = vec![Choice { name: "yes".into(), then: "It".into(), ..Choice::default() }];
    assert_eq!(written(Request { choices, ..Request::default() }, "  fell. ").await.1, "It fell.");
}

#[tokio::test]
async fn a_last_sentence_can_follow_from_a_choice_that_is_not_shown() {
    let choices = vec![Choice { name: "yes".into(), then: "We won. It".into(), ..Choice::default() }];
    let referee = Some(Arc::new(DislikesLies) as _);
    let request = Request { choices, conclusion: "So?".into(), referee, ..Request::default() };
    let (read, shown) = written(request, "It fell.   is a lie.  not. ").await;
    assert_eq!([read, shown], ["It fell. So? yes. We won. Or not.", "It fell. We won. Or not."]);
}
