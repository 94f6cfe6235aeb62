//! A form's boxes, in words. To a model, the label of an empty box reads as a statement.

pub const UNTICKED: char = '☐';
pub const TICKED: char = '☒';
const BOXES: [char; 3] = [UNTICKED, TICKED, '☑'];

pub fn has_box(text: &str) -> bool {
    text.contains(BOXES)
}

/// A box is given the words after it only where they are plainly its label.
pub fn worded(text: &str) -> String {
    let mut labels = text.split(BOXES).map(str::trim);
    let opening = labels.next().unwrap_or_default();
    let labels_follow = (opening.is_empty() || opening.ends_with([':', '?'])) && !labels.clone().any(str::is_empty);

    let mut worded = opening.to_owned();
    for (mark, label) in text.matches(BOXES).zip(labels) {
        let gap = if label.starts_with([',', '.']) { "" } else { " " };
        worded += &match (labels_follow, mark.starts_with(UNTICKED)) {
            (true, true) => format!(" Box not ticked: “{}”.", label.trim_end_matches('.')),
            (true, false) => format!(" Box ticked: “{}”.", label.trim_end_matches('.')),
            (false, true) => format!(" (not ticked){gap}{label}"),
            (false, false) => format!(" (ticked){gap}{label}"),
        };
    }
    worded.trim().into()
}

/// For a table's row, in which a box is a cell's whole value.
pub fn worded_in_place(text: &str) -> String {
    text.replace(UNTICKED, "(not ticked)").replace(BOXES, "(ticked)")
}
