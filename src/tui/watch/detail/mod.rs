//! Any item in full, with what it leads to. Each function here and below gives paragraphs, of which some may be empty.

mod about;
mod evidence;
mod opinions;
mod source;
mod verdict;

pub use self::source::lines_before;
use super::around::Around;
use super::paint::Painter;
use super::{Target, words};
use crate::report::wording;
use crate::session::{Event, Happening, Node, Side, Step};
use crate::tui::wrap::{Lines, Rich, bold, rich, spaced};

pub fn title(painter: Painter<'_>, target: Target) -> Rich {
    let of_team = |name: &str, side: Side| {
        let title = format!("{name} · {}", wording::team(side));
        rich(title, painter.theme.side(side).bold())
    };
    match target {
        Target::Step(Step::Turn(stage, side)) => of_team(stage.title(), side),
        Target::Step(Step::Intuitive(_)) => bold("RoE's first thoughts"),
        Target::Step(step) => bold(words::step_title(painter.check, step)),
        Target::Passage(id) => bold(format!("Passage {id}")),
        Target::Source(id) => bold(format!("The text around passage {id}")),
        Target::Earlier(_) => bold("Earlier fact-check"),
        Target::Experience(_) => bold("Experience"),
        Target::Exchange(index) => match painter.check.exchanges.get(index) {
            Some(exchange) => of_team("Your question", exchange.side),
            None => Rich::default(),
        },
        Target::About => bold("This check"),
    }
}

/// With `events`, a step's prompts are shown in place of its outcome, if it has any.
pub fn lines(painter: Painter<'_>, target: Target, events: Option<&[Event]>, around: Option<&Around>) -> Lines {
    if let (Target::Step(step), Some(events)) = (target, events) {
        let prompts = prompts(painter, step, events);
        if !prompts.is_empty() {
            return spaced(prompts);
        }
    }

    let paragraphs = match target {
        Target::Step(step) => of_step(painter, step),
        Target::Passage(id) => evidence::passage(painter, id, around),
        Target::Source(id) => source::whole(painter, id, around),
        Target::Earlier(index) => evidence::earlier_check(painter, index),
        Target::Experience(index) => opinions::experience(painter, index),
        Target::Exchange(index) => exchange(painter, index),
        Target::About => about::check(painter),
    };
    let lines = spaced(paragraphs);
    if lines.is_empty() { painter.muted("Nothing yet.") } else { lines }
}

fn prompts(painter: Painter<'_>, wanted: Step, events: &[Event]) -> Vec<Lines> {
    let mut paragraphs = Vec::new();
    for event in events {
        if let Happening::Prompted { step, system, user, lead } = &event.what
            && *step == wanted
        {
            let mut prompt = bold("System ").and(system, painter.theme.muted);
            prompt = prompt.join(bold("\nUser ").plain(user));
            if !lead.is_empty() {
                prompt = prompt.join(bold("\nThe answer was begun for the model: ").plain(lead));
            }
            paragraphs.push(prompt.wrap(painter.width));
        }
    }
    paragraphs
}

fn of_step(painter: Painter<'_>, step: Step) -> Vec<Lines> {
    match step {
        Step::Evidence => evidence::gathering(painter),
        Step::Search(stage, side) => evidence::team_search(painter, stage, side),
        Step::Amendment => evidence::found_in(painter, step),
        Step::Turn(stage, side) => speech(painter, step, Node::Turn(stage, side)),
        Step::Synthesis => speech(painter, step, Node::Report),
        Step::Plan | Step::Political | Step::Tool(_) => opinions::tool(painter, step),
        Step::Checklist => opinions::checklist(painter),
        Step::Intuitive(_) => opinions::intuitive(painter),
        Step::Informed => opinions::informed(painter),
        Step::Advisor => opinions::advisor(painter),
        Step::Judger => opinions::judger(painter),
        Step::Intake | Step::Verdict => verdict::in_full(painter),
        Step::Reflection => unfinished(painter, step),
    }
}

fn unfinished(painter: Painter<'_>, step: Step) -> Vec<Lines> {
    vec![painter.unfinished(step).wrap(painter.width)]
}

fn attention(painter: Painter<'_>, node: Node) -> Lines {
    let Some(attention) = painter.check.attention(node) else { return Vec::new() };
    if !painter.numbers {
        let weight = words::weight(painter.check, node).unwrap_or("little weight");
        return painter.muted(&format!("In the verdict: {weight}{}.", words::pointing(attention.effect)));
    }
    let share = wording::percent(attention.weight);
    let push = wording::push(attention.effect);
    painter.muted(&format!("It has {share} of the weight in the verdict ({push})."))
}

fn speech(painter: Painter<'_>, step: Step, node: Node) -> Vec<Lines> {
    let mut paragraphs = vec![painter.speech(step), attention(painter, node)];
    if let Some(speech) = painter.check.speech(step) {
        paragraphs.extend(evidence::cited_in(painter, &speech.text));
    }
    paragraphs
}

fn exchange(painter: Painter<'_>, index: usize) -> Vec<Lines> {
    let Some(exchange) = painter.check.exchanges.get(index) else { return Vec::new() };
    let mut paragraphs = vec![painter.exchange(exchange)];
    paragraphs.extend(evidence::cited_in(painter, &exchange.answer.text));
    paragraphs
}
