//! A verdict's reason, parts and workings, worded once for the screen, the text and the pages.

use crate::session::{Grounds, Part, Reader, Working};

/// A text, and the word or two that lead into it.
pub type Titled = (&'static str, String);

/// Most important first.
pub fn titled(grounds: &Grounds) -> Vec<Titled> {
    let mut lines = Vec::new();
    lines.extend(grounds.reason.iter().map(|reason| ("Reason", reason.clone())));
    lines.extend(grounds.parts.iter().map(|each| ("Part", part(each))));
    lines.extend(grounds.workings.iter().map(|each| ("Worked out", working(each))));
    lines.extend(grounds.missing.iter().map(|missing| ("Still missing", missing.clone())));
    lines
}

pub fn sentences(grounds: &Grounds) -> Vec<String> {
    titled(grounds).into_iter().map(|(title, text)| format!("{title}: {text}")).chain(uncalibrated(grounds)).collect()
}

pub fn warnings(grounds: &Grounds) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(reason) = &grounds.unread {
        warnings.push(format!("This verdict goes without the Synthesis Agent's reading. {reason}"));
    }
    if grounds.findings.iter().any(|finding| finding.is_discarded) {
        warnings.push("The Synthesis Agent got a sum wrong twice, so that reading was not counted.".into());
    }
    warnings
}

fn part(Part { claim, label, .. }: &Part) -> String {
    format!("“{}” is {}.", claim.trim_end_matches('.'), label.name())
}

pub fn working(Working { text, passages }: &Working) -> String {
    format!("{text} {passages:?}")
}

/// What a user can do about a reader that was never measured.
pub fn uncalibrated(grounds: &Grounds) -> Option<String> {
    let Reader { model, .. } = grounds.reader.as_ref().filter(|reader| !reader.is_calibrated)?;
    Some(format!(
        "{model} is not calibrated, so its reading can only cast doubt. `crossexam calibrate` measures it in about 60 \
        short calls."
    ))
}
