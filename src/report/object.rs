//! The object that `check`, `replay`, `export` and `batch` print as JSON.
//!
//! Programs read it, so fields may be added, but never changed or removed. docs/json.md describes each.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value};

use super::json::rounded;
use super::{debate, remarks, wording};
use crate::base::day::{Dated, Day};
use crate::session::{
    Check, Correction, EarlierCheck, Entry, Exchange, Experience, Grounds, Highlight, Label, LeftOut, Locator, Node,
    Note, Observation, Opinion, Part, PassageId, Quotation, Research, SearchReport, Sentence, Side, Signal, Signature,
    Speech, Stage, Stance, Step, ToolInfo, Verdict, Working,
};

#[derive(Serialize)]
pub struct Report<'a> {
    pub(super) claim: &'a str,
    pub(super) url: Option<&'a str>,
    pub(super) date: Option<Day>,
    speaker: Option<&'a str>,
    pub verdict: Option<Label>,
    pub(super) p_true: Option<f64>,
    pub(super) caveat: Option<String>,
    pub(super) rests_on: Option<&'a str>,
    pub(super) reason: Option<&'a str>,
    missing: Option<&'a str>,
    parts: Vec<PartVerdict<'a>>,
    workings: &'a [Working],
    reader: Option<Read<'a>>,
    earlier_verdicts: Vec<EarlierVerdict>,
    pub(super) signed: Option<&'a Signature>,
    signatures: &'a [Signature],
    notes: &'a [Note],
    questions: Vec<Question<'a>>,
    device: &'a str,
    device_note: Option<&'a str>,
    model: &'a str,
    pub(super) session: Option<String>,
    pub error: Option<String>,
    pub(super) warnings: Vec<String>,
    pub(super) opinions: Opinions<'a>,
    fact_checks: &'a [EarlierCheck],
    evidence: Vec<Evidence<'a>>,
    searches: &'a [SearchReport],
    left_out: LeftOut,
    research: Vec<TeamSearch<'a>>,
    observations: Vec<Observed<'a>>,
    turns: Vec<Turn<'a>>,
    experiences: Vec<Retrieved<'a>>,
    report: Option<&'a str>,
    report_flags: Vec<String>,
    report_sentences: &'a [Sentence],
    highlights: Vec<Highlighted<'a>>,
    pub(super) changed_by_person: bool,
    quotations: Vec<&'a Quotation>,
}

/// The result for one row of a batch.
#[derive(Serialize)]
pub struct RowReport<'a> {
    #[serde(flatten)]
    pub report: Report<'a>,
    pub line: u64,
    pub id: Option<&'a str>,
    /// The row's other cells, by their columns' titles.
    pub columns: &'a Map<String, Value>,
    /// As the row has them, for one that was refused.
    #[serde(skip)]
    pub typed_url: Option<&'a str>,
    #[serde(skip)]
    pub typed_date: Option<&'a str>,
}

impl<'a> Report<'a> {
    /// `session` is where the check is saved.
    pub fn of(check: &'a Check, session: Option<&str>) -> Self {
        let verdict = check.verdict();
        let grounds = verdict.map(|verdict| &*verdict.grounds);
        let gathering = check.gathering();
        let synthesis = check.speech(Step::Synthesis);
        let experiences = check.retrieval().map(|retrieval| retrieval.experiences.as_slice()).unwrap_or_default();
        let highlights = verdict.map(|verdict| verdict.highlights.as_slice()).unwrap_or_default();
        Self {
            claim: &check.claim.text,
            url: check.claim.url.as_deref(),
            date: check.claim.date,
            speaker: check.claim.speaker.as_deref(),
            verdict: check.label(),
            p_true: verdict.map(|verdict| rounded(verdict.p_true)),
            caveat: caveat(check),
            rests_on: verdict.and_then(Verdict::rests_on).map(Highlight::quotation),
            reason: grounds.and_then(|grounds| grounds.reason.as_deref()),
            missing: grounds.and_then(|grounds| grounds.missing.as_deref()),
            parts: grounds.iter().flat_map(|grounds| &grounds.parts).map(PartVerdict::of).collect(),
            workings: grounds.map(|grounds| grounds.workings.as_slice()).unwrap_or_default(),
            reader: grounds.and_then(Read::of),
            earlier_verdicts: earlier_verdicts(check),
            signed: check.signatures.last(),
            signatures: &check.signatures,
            notes: &check.notes,
            questions: check.exchanges.iter().map(Question::of).collect(),
            device: verdict.map_or(&check.setup.device, |verdict| &verdict.device),
            device_note: check.setup.device_note.as_deref(),
            model: &check.setup.model,
            session: session.map(String::from),
            error: wording::ending(check),
            warnings: remarks::warnings(check),
            opinions: Opinions { fact_agent: check.opinion(Step::Checklist), roe: check.opinion(Step::Judger) },
            fact_checks: check.earlier_checks(),
            evidence: check.ledger.entries().iter().map(Evidence::of).collect(),
            searches: gathering.map(|gathering| gathering.searches.as_slice()).unwrap_or_default(),
            left_out: gathering.map(|gathering| gathering.left_out).unwrap_or_default(),
            research: TeamSearch::all_of(check),
            observations: check.tools().filter_map(|(step, tool)| Observed::of(check, step, tool)).collect(),
            turns: check.turns().map(|(stage, side, speech)| Turn::of(stage, side, speech)).collect(),
            experiences: experiences.iter().map(Retrieved::of).collect(),
            report: synthesis.map(|speech| speech.text.as_str()),
            report_flags: synthesis.map(remarks::flags).unwrap_or_default(),
            report_sentences: synthesis.map(|speech| speech.sentences.as_slice()).unwrap_or_default(),
            highlights: highlights.iter().map(Highlighted::of).collect(),
            changed_by_person: !check.revisions.is_empty(),
            quotations: check.quotations().collect(),
        }
    }
}

fn caveat(check: &Check) -> Option<String> {
    let on_the_verdict = check.verdict().and_then(|verdict| verdict.caveat.as_ref());
    on_the_verdict.map(remarks::caveat).or_else(|| Some(wording::uncheckable(check.uncheckable()?).into()))
}

#[derive(Serialize)]
struct PartVerdict<'a> {
    claim: &'a str,
    verdict: Label,
    p_true: f64,
}

impl<'a> PartVerdict<'a> {
    fn of(part: &'a Part) -> Self {
        Self { claim: &part.claim, verdict: part.label, p_true: rounded(part.p_true) }
    }
}

#[derive(Serialize)]
struct Read<'a> {
    model: &'a str,
    calibrated: bool,
    verdicts: Vec<Label>,
}

impl<'a> Read<'a> {
    fn of(grounds: &'a Grounds) -> Option<Self> {
        let reader = grounds.reader.as_ref()?;
        let verdicts = grounds.findings.iter().map(|finding| finding.label).collect();
        Some(Self { model: &reader.model, calibrated: reader.is_calibrated, verdicts })
    }
}

#[derive(Serialize)]
struct EarlierVerdict {
    verdict: Label,
    p_true: f64,
}

/// Those that a change to the evidence replaced, oldest first.
fn earlier_verdicts(check: &Check) -> Vec<EarlierVerdict> {
    let revised = check.revisions.iter().map(|revision| &revision.verdict);
    let replaced = check.first_verdict().into_iter().chain(revised).take(check.revisions.len());
    replaced.map(|verdict| EarlierVerdict { verdict: verdict.label, p_true: rounded(verdict.p_true) }).collect()
}

#[derive(Serialize)]
pub(super) struct Opinions<'a> {
    pub fact_agent: Option<&'a Opinion>,
    pub roe: Option<&'a Opinion>,
}

#[derive(Serialize)]
struct Question<'a> {
    side: Side,
    assigned: Label,
    question: &'a str,
    text: &'a str,
    flags: Vec<String>,
    sentences: &'a [Sentence],
    at: Timestamp,
}

impl<'a> Question<'a> {
    fn of(exchange: &'a Exchange) -> Self {
        Self {
            side: exchange.side,
            assigned: exchange.side.assigned(),
            question: &exchange.question,
            text: &exchange.answer.text,
            flags: remarks::flags(&exchange.answer),
            sentences: &exchange.answer.sentences,
            at: exchange.at,
        }
    }
}

#[derive(Serialize)]
struct Evidence<'a> {
    id: PassageId,
    text: &'a str,
    url: Option<&'a str>,
    date: Option<&'a Dated>,
    stance: Stance,
    predates: bool,
    struck: bool,
    title: Option<&'a str>,
    publisher: Option<&'a str>,
    origin: String,
    locator: Option<&'a Locator>,
    found_in: Step,
    found_by: Option<Side>,
    standing: &'static str,
    corrected: Option<&'a Correction>,
}

impl<'a> Evidence<'a> {
    fn of(entry: &'a Entry) -> Self {
        let source = &entry.passage.source;
        Self {
            id: entry.id,
            text: &source.text,
            url: source.url.as_deref(),
            date: source.date.as_ref(),
            stance: entry.passage.odds.likeliest(),
            predates: entry.passage.predates,
            struck: entry.is_struck(),
            title: source.title.as_deref(),
            publisher: source.publisher.as_deref(),
            origin: source.origin.to_string(),
            locator: Some(&source.locator).filter(|locator| !locator.is_empty()),
            found_in: entry.found_in,
            found_by: entry.found_by(),
            standing: entry.standing.name(),
            corrected: Some(&entry.correction).filter(|correction| !correction.is_empty()),
        }
    }
}

#[derive(Serialize)]
struct TeamSearch<'a> {
    side: Side,
    stage: Stage,
    query: &'a str,
    sent: Option<&'a str>,
    found: Vec<PassageId>,
    searches: &'a [SearchReport],
}

impl<'a> TeamSearch<'a> {
    fn all_of(check: &'a Check) -> Vec<Self> {
        let of_turn = |step| {
            let Step::Turn(stage, side) = step else { return None };
            let Research { query, sent, gathering } = check.research(stage, side)?;
            let found = debate::finds(check, stage, side);
            Some(Self { side, stage, query, sent: sent.as_deref(), found, searches: &gathering.searches })
        };
        Step::turns().filter_map(of_turn).collect()
    }
}

#[derive(Serialize)]
struct Observed<'a> {
    tool: &'a str,
    text: &'a str,
    signal: Signal,
    cue: bool,
    sentences: &'a [Sentence],
}

impl<'a> Observed<'a> {
    fn of(check: &'a Check, step: Step, tool: &'a ToolInfo) -> Option<Self> {
        let Observation { signal, text, sentences } = check.observation(step)?;
        Some(Self { tool: &tool.name, text, signal: *signal, cue: tool.cue, sentences })
    }
}

#[derive(Serialize)]
struct Turn<'a> {
    side: Side,
    stage: Stage,
    text: &'a str,
    flags: Vec<String>,
    assigned: Label,
    sentences: &'a [Sentence],
}

impl<'a> Turn<'a> {
    fn of(stage: Stage, side: Side, speech: &'a Speech) -> Self {
        Self {
            side,
            stage,
            text: &speech.text,
            flags: remarks::flags(speech),
            assigned: side.assigned(),
            sentences: &speech.sentences,
        }
    }
}

#[derive(Serialize)]
struct Retrieved<'a> {
    keyword: &'a str,
    explanation: &'a str,
    similarity: f64,
    origin: &'a str,
}

impl<'a> Retrieved<'a> {
    fn of(experience: &'a Experience) -> Self {
        Self {
            keyword: &experience.keyword,
            explanation: &experience.explanation,
            similarity: rounded(experience.similarity),
            origin: &experience.origin,
        }
    }
}

#[derive(Serialize)]
struct Highlighted<'a> {
    node: Node,
    text: &'a str,
    weight: f64,
    toward: Label,
}

impl<'a> Highlighted<'a> {
    fn of(highlight: &'a Highlight) -> Self {
        Self {
            node: highlight.node,
            text: &highlight.text,
            weight: rounded(highlight.weight),
            toward: highlight.toward(),
        }
    }
}
