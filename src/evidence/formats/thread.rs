//! Parts an e-mail from the earlier ones that are copied under it, so that each keeps its own sender and day.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::day::dates_in;
use crate::base::text::pattern;
use crate::evidence::speech::denies;
use crate::session::{Document, Mark, Role};

/// A reply this short that denies something is taken to answer all that it quotes.
const SHORT_REPLY: usize = 240;

const FROM: &str = "From|Von|De";
const SENT: &str = "Sent|Date|Gesendet|Datum|Enviado(?: el)?|Fecha|Envoyé";
const SUBJECT: &str = "Subject|Betreff|Asunto|Objet";
const OTHERS: &str = "To|Cc|Bcc|Reply-To|Importance|Attachments|An|Para|À";

/// Mail programs write a copied message's headers as lines of its text.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"(?:^|\s)\*?(?:(?<from>{FROM})|(?<sent>{SENT})|(?<subject>{SUBJECT})|{OTHERS}) ?:\*?\s*"))
});
static REPLY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(?:re|aw|sv|antw) ?:"));

type Paragraph<'a> = (&'a str, &'a Mark);

/// After any rule such as `--- Forwarded message ---`.
fn opens_with_a_field((text, _): &Paragraph<'_>) -> bool {
    FIELD.find(text).is_some_and(|field| field.start() == 0 || text[..field.start()].ends_with(['-', '_']))
}

/// An empty message with the sender, day and subject that these lines give. `None` unless they give the first two.
fn headed_by(lines: &[Paragraph<'_>]) -> Option<Document> {
    let text = lines.iter().map(|(text, _)| *text).collect::<Vec<_>>().join(" ");
    let value = |name: &str| {
        let field = FIELD.captures_iter(&text).find(|field| field.name(name).is_some())?;
        FIELD.split(&text[field.get_match().end()..]).next().map(str::trim)
    };
    let sender = value("from")?;
    let name =
        sender.split(['<', '[']).next().map(|name| name.trim_matches([' ', '"'])).filter(|name| !name.is_empty());
    Some(Document {
        publisher: Some(name.unwrap_or(sender.trim_matches(['<', '>'])).into()),
        date: dates_in(value("sent")?, None).into_iter().next().map(|(_, date)| date),
        title: value("subject").filter(|subject| !subject.is_empty()).map(String::from),
        ..Document::default()
    })
}

/// The newest first.
pub fn messages(letter: Document) -> Vec<Document> {
    let paragraphs: Vec<Paragraph<'_>> = letter.text.split("\n\n").zip(&letter.paragraph_marks).collect();
    let own = Document { text: String::new(), paragraph_marks: Vec::new(), ..letter.clone() };
    let mut messages = vec![(own, Vec::new())];
    for run in paragraphs.chunk_by(|one, next| opens_with_a_field(one) && opens_with_a_field(next)) {
        match headed_by(run).filter(|_| opens_with_a_field(&run[0])) {
            Some(message) => messages.push((message, Vec::new())),
            None => messages.last_mut().into_iter().for_each(|(_, body)| body.extend(run)),
        }
    }
    if messages.len() == 1 {
        return vec![letter];
    }

    let mut answers = vec![None];
    answers.extend(messages.iter().map(|(message, body)| answer(message, body)));
    messages.into_iter().zip(answers).map(|((message, body), answer)| fill(message, &body, answer)).collect()
}

/// What is told after each paragraph of the message that this one answers. `None` if it is no reply.
fn answer(message: &Document, body: &[Paragraph<'_>]) -> Option<String> {
    message.title.as_ref().filter(|subject| REPLY.is_match(subject))?;
    let text = body.iter().map(|(text, _)| *text).collect::<Vec<_>>().join(" ");
    let name = message.publisher.as_deref().unwrap_or("The other");
    let is_a_denial = text.len() <= SHORT_REPLY && body.iter().any(|(text, _)| denies(text));
    Some(if is_a_denial { format!(" {name} replied: “{text}”") } else { String::new() })
}

/// A message that was answered is often the desk's own question, so it is told as someone's words and not as fact.
fn fill(mut message: Document, body: &[Paragraph<'_>], answer: Option<String>) -> Document {
    let mut texts = Vec::new();
    for &(text, mark) in body {
        let quoted = answer.as_ref().zip(message.publisher.as_ref()).filter(|_| mark.role != Role::Row);
        texts.push(quoted.map_or(text.into(), |(answer, name)| format!("{name} wrote: “{text}”{answer}")));
        // A forwarded message is often set as a quotation, all of it.
        let is_plain = quoted.is_some() || (mark.role == Role::Quotation && body[0].1.role == Role::Quotation);
        message.paragraph_marks.push(Mark { role: if is_plain { Role::Prose } else { mark.role }, ..mark.clone() });
    }
    Document { text: texts.join("\n\n"), ..message }
}
