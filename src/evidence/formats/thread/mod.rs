//! Parts an e-mail from the earlier ones that it copies or quotes, so that each keeps its own sender and day.
//!
//! A message that was answered is often the desk's own question, so it is told as someone's words and not as fact.

mod headers;

use std::sync::LazyLock;

use regex::Regex;

use self::headers::{attributed_by, headed_by, opens_with_a_field};
use super::courtesies::{Paragraph, without_courtesies};
use crate::base::text::pattern;
use crate::evidence::speech::{denies, is_bare_answer};
use crate::session::{Document, Locator, Mark, Role};

/// A reply this short that denies something is taken to answer all that it quotes.
const SHORT_REPLY: usize = 240;
/// A note this short that points to answers below says nothing else.
const POINTER_WORDS: usize = 8;

static REPLY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(?:re|aw|sv|antw) ?:"));
static CALLS_IT_FAKE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:hoax|fake|scam|spoof|forged|forgery|fabricated|not genuine)\b"));
static ANSWERS_BELOW: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (?:answers?|responses?|replies|comments) \b [^.]{0,30}
          \b (?: below | in-?line | in\ (?:red|blue|green|bold|italics|capitals|caps) ) \b",
    )
});

struct Message<'a> {
    /// Its sender, day and subject.
    about: Document,
    body: Vec<Paragraph<'a>>,
    /// The next newer message set it as a quotation, and so is a reply whatever its subject.
    is_quoted: bool,
    /// What it quotes of the next older message and answers in turn, ready to be told.
    exchanges: Vec<(String, Mark)>,
}

impl Message<'_> {
    fn new(about: Document, is_quoted: bool) -> Self {
        Self { about, body: Vec::new(), is_quoted, exchanges: Vec::new() }
    }

    fn sender(&self) -> &str {
        self.about.publisher.as_deref().unwrap_or("The other")
    }

    /// All its own words, if they are few.
    fn short_text(&self) -> Option<String> {
        let text = self.body.iter().map(|(text, _)| *text).collect::<Vec<_>>().join(" ");
        (text.len() <= SHORT_REPLY).then_some(text)
    }
}

/// How a message's paragraphs are told, given the newer one that holds it.
enum Telling {
    AsWritten,
    Forwarded,
    /// Between these two.
    Framed(String, String),
}

/// The newest first.
pub fn messages(letter: Document) -> Vec<Document> {
    let paragraphs: Vec<Paragraph<'_>> = letter.text.split("\n\n").zip(&letter.paragraph_marks).collect();
    if paragraphs.is_empty() {
        return vec![letter];
    }
    let own = Document { text: String::new(), paragraph_marks: Vec::new(), ..letter.clone() };
    let mut copied = vec![Message::new(own, false)];
    for run in paragraphs.chunk_by(|one, next| opens_with_a_field(one) && opens_with_a_field(next)) {
        match headed_by(run).filter(|_| opens_with_a_field(&run[0])) {
            Some(about) => copied.push(Message::new(about, false)),
            None => copied.last_mut().into_iter().for_each(|message| message.body.extend(run)),
        }
    }
    let mut messages: Vec<Message<'_>> = copied.into_iter().flat_map(with_those_it_quotes).collect();

    let mut tellings = vec![Telling::AsWritten];
    for at in 1..messages.len() {
        let (newer, older) = messages.split_at_mut(at);
        let own_words = newer[at - 1].body.clone();
        tellings.push(telling(&mut newer[at - 1], &mut older[0]));
        // The words of any but the newest may carry a later answer, so they must stay.
        if at > 1 {
            newer[at - 1].body = own_words;
        }
    }
    messages.into_iter().zip(tellings).map(told).collect()
}

/// It, and one for each line such as "On Monday, Sam Lee wrote:" within it.
fn with_those_it_quotes(mut message: Message<'_>) -> Vec<Message<'_>> {
    let body = without_courtesies(&std::mem::take(&mut message.body));
    let mut quoted: Vec<Message<'_>> = Vec::new();
    // Which of them is speaking, and whether its words are marked as a quotation.
    let mut speaking = None;
    let is_marked = |at: usize| body.get(at).is_some_and(|(_, mark)| mark.role == Role::Quotation);
    let last_marked = (0..body.len()).rfind(|&at| is_marked(at));
    for (at, &(text, mark)) in body.iter().enumerate() {
        // Without a quotation or an address, it may be the sender's own account of what someone wrote.
        if let Some(about) = attributed_by(text).filter(|_| is_marked(at + 1) || text.contains('@')) {
            speaking = Some((quoted.len(), is_marked(at + 1)));
            quoted.push(Message::new(about, true));
            continue;
        }
        match speaking {
            Some((speaker, has_marks)) if is_marked(at) || !has_marks => quoted[speaker].body.push((text, mark)),
            Some((speaker, _)) => {
                let goes_in_turn = !message.exchanges.is_empty() || Some(at) < last_marked;
                let is_first_word = message.body.iter().all(|(text, _)| ANSWERS_BELOW.is_match(text));
                let is_an_answer = goes_in_turn || is_first_word || is_bare_answer(text);
                let answers = is_an_answer && is_marked(at - 1) && mark.role != Role::Row;
                match quoted[speaker].body.pop_if(|_| answers) {
                    Some((asked, _)) => {
                        let asker = quoted[speaker].sender();
                        let exchange = format!("{asker} wrote: “{asked}” {} replied: “{text}”", message.sender());
                        message.exchanges.push((exchange, Mark { role: Role::Prose, ..mark.clone() }));
                    }
                    None => message.body.push((text, mark)),
                }
                speaking = Some((0, true));
            }
            None => message.body.push((text, mark)),
        }
    }
    [message].into_iter().chain(quoted).collect()
}

/// A few words of `newer` that mean nothing by themselves are told only with what they are about.
fn telling(newer: &mut Message<'_>, older: &mut Message<'_>) -> Telling {
    let is_reply = older.is_quoted || newer.about.title.as_ref().is_some_and(|subject| REPLY.is_match(subject));
    let text = newer.short_text().unwrap_or_default();
    let wrote = format!("{} wrote: “", older.sender());

    let answers_below = is_reply && ANSWERS_BELOW.is_match(&text);
    if answers_below && newer.body.len() == 1 && text.split(' ').count() <= POINTER_WORDS {
        newer.body.clear();
    }
    // Only their colour or their type told the two apart.
    if answers_below && newer.exchanges.is_empty() {
        let opening = format!("In a message by {}, with answers added by {}: “", older.sender(), newer.sender());
        older.about.publisher = Some(format!("{} and {}", older.sender(), newer.sender()));
        older.about.date.clone_from(&newer.about.date);
        return Telling::Framed(opening, "”".into());
    }

    let is_bare = is_bare_answer(&text);
    let rejects = newer.body.iter().any(|(text, _)| denies(text) || CALLS_IT_FAKE.is_match(text));
    let has_words = older.body.iter().any(|(_, mark)| mark.role != Role::Row);
    if text.is_empty() || !has_words || !(rejects || (is_bare && is_reply)) {
        return if is_reply { Telling::Framed(wrote, "”".into()) } else { Telling::Forwarded };
    }
    if is_bare {
        newer.body.clear();
    }
    let verb = if is_reply { "replied" } else { "forwarded it, and wrote" };
    Telling::Framed(wrote, format!("” {} {verb}: “{text}”", newer.sender()))
}

fn told((message, telling): (Message<'_>, Telling)) -> Document {
    // A forwarded message is often set as a quotation, all of it.
    let is_set_as_quotation = message.body.first().is_some_and(|(_, mark)| mark.role == Role::Quotation);
    let mut paragraphs = Vec::new();
    for &(text, mark) in &message.body {
        let locator = if mark.role == Role::Heading { Locator::default() } else { mark.locator.clone() };
        let prose = Mark { role: Role::Prose, locator, level: None };
        paragraphs.push(match &telling {
            Telling::Framed(opening, closing) if mark.role != Role::Row => (format!("{opening}{text}{closing}"), prose),
            Telling::Forwarded if is_set_as_quotation && mark.role == Role::Quotation => (text.into(), prose),
            _ => (text.into(), mark.clone()),
        });
    }
    paragraphs.extend(message.exchanges);
    let (texts, paragraph_marks): (Vec<String>, Vec<Mark>) = paragraphs.into_iter().unzip();
    Document { text: texts.join("\n\n"), paragraph_marks, ..message.about }
}
