//! Checks that are hard to put into words, for the tests of exports and of the screen.

use jiff::Timestamp;

use crate::base::day::Dated;
use crate::session::{
    Caveat, Check, Document, Event, Happening, Highlight, Label, Node, Numbered, Origin, Outcome, Part, Passage,
    PassageId, Recording, Research, Revision, Sentence, Side, Speech, Stage, StanceOdds, Step, Support, Update,
    Verdict, Working,
};
use crate::test_support::unamended;

const FOR: [f32; 2] = [0.99, 0.0];
const AGAINST: [f32; 2] = [0.0, 0.99];
const NEITHER: [f32; 2] = [0.01, 0.01];
pub const FIND: &str = "The committee cancelled the pool.";

fn passage(title: &str, text: &str, [supports, refutes]: [f32; 2]) -> Passage {
    let title = Some(title.to_owned()).filter(|title| !title.is_empty());
    let source = Document { title, origin: Origin::File("notes.txt".into()), ..Document::new(text) };
    Passage { source, odds: StanceOdds { supports, refutes, neutral: 1.0 - supports - refutes }, ..Passage::default() }
}

fn highlight(id: PassageId, text: &str, effect: f32) -> Highlight {
    Highlight { node: Node::Passage(id), start: 0, text: text.into(), weight: 0.2, effect, context: None }
}

/// The stored check, with other passages and a change to its verdict.
fn with(passages: Vec<Passage>, change: impl Fn(&mut Verdict)) -> Vec<Event> {
    let numbered: Vec<Numbered> = (1..).zip(passages).map(|(id, passage)| Numbered { id, passage }).collect();
    let mut events = Recording::parse(unamended().as_bytes()).unwrap().events;
    for event in &mut events {
        match &mut event.what {
            Happening::PassagesAdmitted { passages, .. } => passages.clone_from(&numbered),
            Happening::StepFinished { outcome: Outcome::Verdict(verdict), .. } => {
                verdict.highlights.clear();
                change(verdict);
            }
            _ => {}
        }
    }
    events
}

fn add(events: &mut Vec<Event>, what: Happening) {
    events.push(Event { t: events.last().unwrap().t, what });
}

/// [1] proves one part and [2] refutes the other. [3] is beside the point, and so is [4], which is misread.
pub fn compound() -> Vec<Event> {
    let passages = vec![
        passage("Textbook", "Only bats fly.", NEITHER),
        passage("Field guide", "No bat is blind.", AGAINST),
        passage("", "Bats hunt by echoes.", NEITHER),
        passage("Museum", "Bats hang upside down.", [0.06, 0.63]),
    ];
    with(passages, |verdict| {
        let part = |claim: &str, label| Part { claim: claim.into(), label, p_true: 0.5 };
        verdict.label = Label::Mixed;
        verdict.grounds.parts = vec![part("Bats alone fly.", Label::True), part("Bats are blind.", Label::False)];
        verdict.highlights = vec![
            highlight(2, "No bat is blind.", -0.44),
            highlight(3, "Bats hunt by echoes.", 0.05),
            highlight(1, "Only bats fly.", 0.2),
        ];
    })
}

/// A sum on [1] and [2] settles it, and no sentence is highlighted.
pub fn sum() -> Vec<Event> {
    let passages = vec![
        passage("2020", "Rent was $900.", [0.0, 0.68]),
        passage("2026", "Rent is $1,260.", NEITHER),
        passage("Tenants", "Flats are scarce.", NEITHER),
    ];
    with(passages, |verdict| {
        verdict.grounds.workings = vec![Working { text: "$1,260 / $900 = 1.4".into(), passages: vec![1, 2] }];
    })
}

/// The proponent's find, [3], replaces [1]. The proponent's rebuttal rests on it.
pub fn turned_by_a_find() -> Vec<Event> {
    let dated = |day, mut passage: Passage| {
        passage.source.date = Dated::read(day);
        passage
    };
    let first = vec![
        dated("2025-09-16", passage("Gazette", "Marlow gets a pool.", FOR)),
        passage("Survey", "Parking is scarce.", NEITHER),
    ];
    let mut events = with(first, |verdict| {
        verdict.highlights = vec![highlight(3, FIND, -3.0), highlight(2, "Parking is scarce.", -0.17)];
    });

    let step = Step::Search(Stage::Rebuttal, Side::Proponent);
    let find = Passage { update: Some(Update::LaterState), ..dated("2026-06-23", passage("Minutes", FIND, AGAINST)) };
    add(&mut events, Happening::PassagesAdmitted { step, passages: vec![Numbered { id: 3, passage: find }] });
    let outcome = Outcome::Research(Research { query: "pool built".into(), ..Research::default() });
    add(&mut events, Happening::StepFinished { step, outcome });

    let text = "It was cancelled [3].";
    let sentence = Sentence { text: text.into(), cites: vec![3], check: Support::BorneOut, against: vec![3] };
    let speech = Speech { text: format!("{text} I concede that."), flags: Vec::new(), sentences: vec![sentence] };
    let step = Step::Turn(Stage::Rebuttal, Side::Proponent);
    add(&mut events, Happening::StepFinished { step, outcome: Outcome::Speech(speech) });
    events
}

/// It is 83% true against false, and its best odds are 66%.
pub fn not_sure() -> Vec<Event> {
    with(vec![passage("Gazette", "Buses may be free.", FOR)], |verdict| {
        verdict.label = Label::Unproven;
        verdict.p_true = 0.83;
        verdict.odds = [0.66, 0.14, 0.1, 0.1];
        verdict.caveat = Some(Caveat::NotSure { best: 0.66, needed: 0.77 });
    })
}

/// With a passage struck, and the verdict as it was.
pub fn striking(mut events: Vec<Event>, id: PassageId) -> Vec<Event> {
    let check = Check::fold(&events);
    let mut struck = check.ledger.struck();
    struck.insert(id);
    let revision = Revision {
        struck,
        added: Vec::new(),
        corrected: Vec::new(),
        verdict: check.verdict().unwrap().clone(),
        warnings: Vec::new(),
        by: None,
        at: Timestamp::UNIX_EPOCH,
    };
    add(&mut events, Happening::EvidenceRevised { revision });
    events
}
