//! The lines with which a mail program says who wrote an earlier message, and when.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::day::dates_in;
use crate::base::text::pattern;
use crate::evidence::formats::courtesies::Paragraph;
use crate::session::Document;

const FROM: &str = "From|Von|De";
const SENT: &str = "Sent|Date|Gesendet|Datum|Enviado(?: el)?|Fecha|Envoyé";
const SUBJECT: &str = "Subject|Betreff|Asunto|Objet";
const OTHERS: &str = "To|Cc|Bcc|Reply-To|Importance|Attachments|An|Para|À";

/// Mail programs write a copied message's headers as lines of its text.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"(?:^|\s)\*?(?:(?<from>{FROM})|(?<sent>{SENT})|(?<subject>{SUBJECT})|{OTHERS}) ?:\*?\s*"))
});
/// As in "On 4 May 2026 at 10:00, Sam Lee wrote:". German puts the name after the verb.
static ATTRIBUTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:On|Le|El|Am) (?<before>.{4,200}?),? (?:wrote|a écrit|escribió|schrieb(?<after> .{1,120}?)?) ?:$")
});
/// All up to the name: the day, and any time.
static WHEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:.*[0-9]:[0-9]{2}(?: ?[AaPp]\.?[Mm]\b\.?)?(?: [-+][0-9]{4})?|.*[0-9]{4}|[^,]*,),? *")
});

/// After any rule such as `--- Forwarded message ---`.
pub fn opens_with_a_field((text, _): &Paragraph<'_>) -> bool {
    FIELD.find(text).is_some_and(|field| field.start() == 0 || text[..field.start()].ends_with(['-', '_']))
}

/// An empty message with the sender, day and subject that these lines give. `None` unless they give the first two.
pub fn headed_by(lines: &[Paragraph<'_>]) -> Option<Document> {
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

/// An empty message with the sender and day of a line such as "On Monday, Sam Lee wrote:".
pub fn attributed_by(line: &str) -> Option<Document> {
    let found = ATTRIBUTION.captures(line)?;
    let before = found.name("before")?.as_str();
    let named = found.name("after").map_or(before, |after| after.as_str());
    let (name, address) = named.split_once('<').unwrap_or((named, ""));
    let name = if found.name("after").is_some() { name } else { &name[WHEN.find(name)?.end()..] };
    let sender = [name, address].map(|it| it.trim_matches([' ', '"', ',', '>'])).into_iter().find(|it| !it.is_empty());
    let date = dates_in(before, None).into_iter().next().map(|(_, date)| date);
    Some(Document { publisher: Some(sender?.into()), date, ..Document::default() })
}
