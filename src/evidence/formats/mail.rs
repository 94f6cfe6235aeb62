//! An e-mail: its own words, and each attachment as a file of its own.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::layout::Layout;
use super::{Contents, Format, KINDS, html, pdf, plain, read_within, thread};
use crate::base::day::Dated;
use crate::base::storage::extension;
use crate::base::text::{explain, one_line};
use crate::session::{Document, Warning};

/// How many e-mails deep an attachment may be.
const MAX_DEPTH: usize = 5;
const MAX_ATTACHMENTS: usize = 100;

/// Whether it opens with the headers of a raw e-mail, and not just with a "From:" that someone typed.
pub fn is_mail(opening: &str) -> bool {
    let header = opening.split("\n\n").next().unwrap_or_default().to_lowercase();
    let has = |name: &str| header.lines().any(|line| line.starts_with(name));
    has("from:") && (has("mime-version:") || has("message-id:") || has("content-type:"))
}

pub fn read(name: &str, bytes: &[u8], depth: usize) -> Result<Contents> {
    ensure!(depth <= MAX_DEPTH, "it is past the limit of {MAX_DEPTH} e-mails within each other. Save it by itself");
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let bytes = with_line_feeds(bytes);
    let message = MessageParser::default()
        .parse(bytes.as_ref())
        .filter(|message| message.from().is_some() || message.subject().is_some());
    let message =
        message.context("it is named as an e-mail but has no sender or subject. If it is plain text, name it .txt")?;
    ensure!(
        message.attachments().filter(|part| !is_decoration(part)).count() <= MAX_ATTACHMENTS,
        "it has over the limit of {MAX_ATTACHMENTS} attachments. Save those that matter, and give them"
    );

    let letter = letter(&message)?;
    let sent = letter.date.clone();
    let mut contents = Contents { documents: thread::messages(letter), warnings: Vec::new() };
    let letters = contents.documents.len();
    for part in message.attachments().filter(|part| !is_decoration(part)) {
        let file = format!("{name} › {}", attachment_name(part));
        match attachment(&file, part, depth) {
            Ok(read) => contents.add(read),
            Err(error) => contents.warnings.push(Warning::FileLeftOut { file, reason: explain(&error) }),
        }
    }
    // An attachment was written no later than it was sent.
    for document in contents.documents.iter_mut().skip(letters).filter(|document| document.date.is_none()) {
        document.date.clone_from(&sent);
    }
    if let Some(Warning::FileLeftOut { file, reason }) = contents.warnings.first() {
        let has_text = contents.documents.iter().any(|document| !document.text.is_empty());
        ensure!(has_text, "it has no text of its own, and {file} was left out. {reason}");
    }
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        let reason = "It is cut short or damaged. Save it again from your mail program.".into();
        contents.warnings.push(Warning::ReadInPart { file: name.into(), reason });
    }
    Ok(contents)
}

/// Old Macs end lines with a carriage return alone, which the parser does not know.
fn with_line_feeds(bytes: &[u8]) -> Cow<'_, [u8]> {
    let first_end = bytes.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(0);
    if bytes.get(first_end) != Some(&b'\r') || bytes.get(first_end + 1) == Some(&b'\n') {
        return bytes.into();
    }
    bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
}

/// Of a part that it cannot decode, the parser gives the code itself.
fn is_undecoded(part: &MessagePart<'_>) -> bool {
    part.is_encoding_problem && part.content_transfer_encoding().is_some_and(|code| code.eq_ignore_ascii_case("base64"))
}

fn letter(message: &Message<'_>) -> Result<Document> {
    let mut layout = Layout::default();
    for part in message.html_bodies().filter(|part| !is_undecoded(part)) {
        match &part.body {
            // A page that a browser saved as one file.
            PartType::Html(page) if part.content_location().is_some() => return html::page(page),
            PartType::Html(text) => html::lay_out(text, &mut layout)?,
            PartType::Text(text) => plain::lay_out(text, &mut layout),
            _ => {}
        }
    }
    let sender = message.from().and_then(|from| from.first()).and_then(|from| from.name().or(from.address()));
    let sent = message.date().and_then(|date| Dated::read(&format!("{}-{}-{}", date.year, date.month, date.day)));
    let document = layout.finish();
    Ok(Document {
        title: message.subject().map(one_line).filter(|subject| !subject.is_empty()),
        publisher: sender.map(one_line),
        date: sent.or(document.date.clone()),
        ..document
    })
}

/// A logo, a style sheet or a signature, which the sender's program added.
fn is_decoration(part: &MessagePart<'_>) -> bool {
    let is_attached = part.content_disposition().is_some_and(|disposition| disposition.is_attachment());
    let is_embedded = part.content_id().is_some() || part.content_location().is_some();
    let subtype = part.content_type().and_then(|kind| kind.subtype()).unwrap_or_default();
    subtype.ends_with("-signature") || (is_embedded && !is_attached && format_of(part).is_none())
}

fn attachment_name(part: &MessagePart<'_>) -> String {
    let subject = part.message().and_then(Message::subject);
    one_line(part.attachment_name().or(subject).unwrap_or("an unnamed attachment"))
}

fn format_of(part: &MessagePart<'_>) -> Option<Format> {
    let by_name = Format::of_extension(&extension(Path::new(part.attachment_name().unwrap_or_default())));
    let by_type = || match part.content_type()?.subtype()? {
        "plain" => Some(Format::Plain),
        subtype => Format::of_extension(subtype),
    };
    let by_content = || pdf::is_pdf(part.contents(), false).then_some(Format::Pdf);
    if part.is_message() { Some(Format::Mail) } else { by_name.or_else(by_type).or_else(by_content) }
}

fn attachment(file: &str, part: &MessagePart<'_>, depth: usize) -> Result<Contents> {
    ensure!(!is_undecoded(part), "it is cut short or damaged. Ask for it again");
    let format = format_of(part).with_context(|| format!("it is not {KINDS}. Save it as one of those"))?;
    read_within(file, part.contents(), Some(format), depth + 1)
}
