//! The screen's plain words for what the methods measure. The figures behind them are one key away.

use crate::report::wording;
use crate::session::{Check, Highlight, Label, Node, Side, Step, Support, Verdict};

/// Shares of the Analysis Agent's attention.
const MUCH_WEIGHT: f32 = 0.2;
const SOME_WEIGHT: f32 = 0.05;

/// `96% sure`, for a label that rules. Rounding never makes it look certain.
pub fn sureness(label: Label, p_true: f32) -> Option<String> {
    let odds = if label.truth()? { p_true } else { 1.0 - p_true };
    Some(format!("{:.0}% sure", (odds * 100.0).clamp(1.0, 99.0)))
}

/// `false, 96% sure`, or the label alone if it does not rule.
pub fn ruling(label: Label, p_true: f32) -> String {
    match sureness(label, p_true) {
        Some(sureness) => format!("{}, {sureness}", label.title()),
        None => label.title().into(),
    }
}

/// `false, 96% sure`, or `unproven, leaning false`.
pub fn verdict(verdict: &Verdict) -> String {
    if verdict.label.truth().is_some() { ruling(verdict.label, verdict.p_true) } else { verdict.wording() }
}

/// How much `node` counted. A speech that barely did has no word, as that is usual.
pub fn weight(check: &Check, node: Node) -> Option<&'static str> {
    let weight = check.attention(node)?.weight;
    let is_heaviest = check.verdict()?.attention.iter().all(|other| other.node == node || other.weight < weight);
    match weight {
        MUCH_WEIGHT.. if is_heaviest => Some("most weight ●●●"),
        MUCH_WEIGHT.. => Some("much weight ●●○"),
        SOME_WEIGHT.. => Some("some weight ●○○"),
        _ => matches!(node, Node::Passage(_)).then_some("little weight ○○○"),
    }
}

/// `, pointing to false`, or nothing if it barely moves the verdict.
pub fn pointing(effect: f32) -> String {
    wording::direction(effect).map(|label| format!(", pointing to {}", label.name())).unwrap_or_default()
}

/// `[2], pointing to false`
pub fn place(highlight: &Highlight) -> String {
    format!("{}{}", highlight.node.title(), pointing(highlight.effect))
}

/// RoE's steps go by what they do, and not by their names in its paper.
pub fn step_title(check: &Check, step: Step) -> String {
    match step {
        Step::Intuitive(index) => format!("RoE's first thought {}", usize::from(index) + 1),
        Step::Informed => "RoE's opposite case".into(),
        Step::Advisor => "RoE's experiences".into(),
        Step::Judger => "RoE's opinion".into(),
        _ => check.title(step),
    }
}

/// How many of a team's sentences came out of their check in this way.
pub fn sentences(check: &Check, side: Side, outcome: Support) -> usize {
    let own = check.turns().filter(|(_, speaker, _)| *speaker == side);
    own.flat_map(|(.., speech)| &speech.sentences).filter(|sentence| sentence.check == outcome).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sureness_is_in_the_label_that_is_given_and_never_whole() {
        assert_eq!(ruling(Label::False, 0.04), "false, 96% sure");
        assert_eq!(ruling(Label::True, 0.91), "true, 91% sure");
        assert_eq!(ruling(Label::False, 0.0), "false, 99% sure");
        assert_eq!(ruling(Label::Mixed, 0.04), "mixed");
    }
}
