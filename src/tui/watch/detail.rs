//! Any item in full, with what it leads to.

use super::Target;
use super::paint::Painter;
use super::panes::verdict;
use crate::base::text::count;
use crate::report::wording;
use crate::session::citations::cited;
use crate::session::{EarlierCheck, Event, Happening, Judgement, Node, Passage, Step};
use crate::tui::wrap::{Lines, Rich, bold, rich};

pub fn title(painter: Painter<'_>, target: Target) -> Rich {
    match target {
        Target::Step(Step::Turn(stage, side)) => {
            rich(format!("{} · {}", stage.title(), wording::team(side)), painter.theme.side(side).bold())
        }
        Target::Step(Step::Intuitive(_)) => bold("Intuitive analyses"),
        Target::Step(step) => bold(painter.check.title(step)),
        Target::Passage(id) => bold(format!("Passage {id}")),
        Target::Earlier(_) => bold("Earlier fact-check"),
        Target::Experience(_) => bold("Experience"),
        Target::Exchange(index) => painter.check.exchanges.get(index).map_or_else(Rich::default, |exchange| {
            rich(format!("Your question · {}", wording::team(exchange.side)), painter.theme.side(exchange.side).bold())
        }),
        Target::About => bold("This check"),
    }
}

/// With `events`, a step's prompts are shown in place of its outcome.
pub fn lines(painter: Painter<'_>, target: Target, events: Option<&Vec<Event>>) -> Lines {
    let asked = if let (Target::Step(step), Some(events)) = (target, events) {
        prompts(painter, step, events)
    } else {
        Vec::new()
    };
    let paragraphs = match target {
        _ if !asked.is_empty() => asked,
        Target::Step(step) => of_step(painter, step),
        Target::Passage(id) => painter.check.passage(id).map_or_else(Vec::new, |passage| of_passage(painter, passage)),
        Target::Earlier(index) => {
            painter.check.earlier_checks().get(index).map_or_else(Vec::new, |earlier| of_earlier(painter, earlier))
        }
        Target::Experience(index) => of_experience(painter, index),
        Target::Exchange(index) => painter.check.exchanges.get(index).map_or_else(Vec::new, |exchange| {
            [vec![painter.exchange(exchange)], cited_passages(painter, &exchange.answer.text)].concat()
        }),
        Target::About => about(painter),
    };
    let paragraphs: Vec<Lines> = paragraphs.into_iter().filter(|lines| !lines.is_empty()).collect();
    if paragraphs.is_empty() { painter.muted("Nothing yet.") } else { paragraphs.join(&ratatui::text::Line::default()) }
}

fn prompts(painter: Painter<'_>, step: Step, events: &[Event]) -> Vec<Lines> {
    let describe = |event: &Event| match &event.what {
        Happening::Prompted { step: asked, system, user, lead } if *asked == step => {
            let lead = if lead.is_empty() {
                Rich::default()
            } else {
                bold("\nThe answer was begun for the model: ").plain(lead)
            };
            Some(
                bold("System ")
                    .and(system, painter.theme.muted)
                    .join(bold("\nUser "))
                    .plain(user)
                    .join(lead)
                    .wrap(painter.width),
            )
        }
        _ => None,
    };
    events.iter().filter_map(describe).collect()
}

fn quoted(painter: Painter<'_>, passage: &Passage) -> Lines {
    let heading = painter.stance(passage).and(format!("  {}", wording::source(&passage.source)), painter.theme.muted);
    heading.plain("\n").join(painter.prose(&passage.source.text, Some(Node::Passage(passage.id)))).wrap(painter.width)
}

fn cited_passages(painter: Painter<'_>, text: &str) -> Vec<Lines> {
    let ids = cited(text);
    painter
        .check
        .passages()
        .iter()
        .filter(|passage| ids.contains(&passage.id))
        .map(|passage| quoted(painter, passage))
        .collect()
}

fn attention(painter: Painter<'_>, node: Node) -> Lines {
    painter.check.attention(node).map_or_else(Vec::new, |found| {
        painter.muted(&format!(
            "It has {} of the Analysis Agent's attention ({}).",
            wording::percent(found.weight),
            wording::push(found.effect)
        ))
    })
}

fn of_step(painter: Painter<'_>, step: Step) -> Vec<Lines> {
    let Painter { check, width, .. } = painter;
    let spoken = || cited_passages(painter, check.speech(step).map_or("", |speech| &speech.text));
    let explained = |note: &str| {
        let sources = cited_passages(painter, check.opinion(step).map_or("", |opinion| &opinion.text));
        [vec![painter.opinion(step).wrap(width), painter.muted(note)], sources].concat()
    };
    match step {
        Step::Evidence => of_evidence(painter),
        Step::Turn(stage, side) => {
            [vec![painter.speech(step), attention(painter, Node::Turn(stage, side))], spoken()].concat()
        }
        Step::Synthesis => [vec![painter.speech(step), attention(painter, Node::Report)], spoken()].concat(),
        Step::Plan | Step::Political | Step::Tool(_) => of_tool(painter, step),
        Step::Checklist => explained(
            "FactAgent weighs its tools' observations against a checklist. This is a second opinion; it plays no part in the verdict.",
        ),
        Step::Intuitive(_) => {
            let note = painter.muted("RoE analyses the claim three times, and the majority's label is its intuition.");
            Step::INTUITIVE.into_iter().map(|step| painter.opinion(step).wrap(width)).chain([note]).collect()
        }
        Step::Informed => explained(
            "This analyst was assigned the label that intuition did not choose, and made the best case for it.",
        ),
        Step::Advisor => of_advisor(painter),
        Step::Judger => check
            .judgement()
            .map_or_else(|| vec![painter.unfinished(step).wrap(width)], |judgement| of_judgement(painter, judgement)),
        Step::Intake | Step::Verdict => of_verdict(painter),
    }
}

fn of_evidence(painter: Painter<'_>) -> Vec<Lines> {
    let Some(evidence) = painter.check.evidence() else {
        return vec![painter.unfinished(Step::Evidence).wrap(painter.width)];
    };
    let chosen = format!("{} chosen from {}.", count(evidence.passages.len(), "passage"), evidence.considered);
    let mut notes = vec![if evidence.passages.is_empty() { wording::no_evidence(evidence) } else { chosen }];
    notes.extend(wording::search_notes(evidence));
    let failures = evidence
        .searches
        .iter()
        .filter_map(|search| Some(format!("{}: {}", search.provider, search.failure.as_ref()?)));
    let earlier = evidence.earlier.iter().map(|earlier| painter.earlier(earlier).wrap(painter.width));
    let passages = evidence.passages.iter().map(|passage| quoted(painter, passage));
    earlier
        .chain(passages)
        .chain([notes.join(" ")].into_iter().chain(failures).map(|note| painter.muted(&note)))
        .collect()
}

fn of_earlier(painter: Painter<'_>, earlier: &EarlierCheck) -> Vec<Lines> {
    let role = earlier
        .passage
        .map_or("It plays no part in the verdict.".into(), |id| format!("It counts as evidence, as passage [{id}]."));
    vec![
        painter.earlier(earlier).wrap(painter.width),
        rich(earlier.check.url.as_deref().unwrap_or_default(), painter.theme.accent).wrap(painter.width),
        painter.muted(&format!("A model matched the two claims, so compare them yourself. {role}")),
    ]
}

fn of_passage(painter: Painter<'_>, passage: &Passage) -> Vec<Lines> {
    let [supports, refutes, neutral] =
        [passage.odds.supports, passage.odds.refutes, passage.odds.neutral].map(wording::percent);
    let reading = format!(
        "The entailment model reads it as: supports {supports}, refutes {refutes}, neutral {neutral}. It does not judge whether the source is honest."
    );
    let citing = painter.check.turns().filter(|(.., speech)| cited(&speech.text).contains(&passage.id));
    let citing: Vec<String> = citing.map(|(stage, side, _)| Node::Turn(stage, side).title()).collect();
    vec![
        quoted(painter, passage),
        rich(passage.source.url.as_deref().unwrap_or_default(), painter.theme.accent).wrap(painter.width),
        painter.muted(if painter.check.is_struck(passage.id) {
            "A person struck it, so it plays no part in the verdict."
        } else if passage.predates {
            "It is from well before the claimed event, so it cannot refute it, and plays no part in the verdict."
        } else if [passage.odds.supports, passage.odds.refutes, passage.odds.neutral].contains(&1.0) {
            "The chat model gave this stance, as the entailment model cannot read this language."
        } else {
            &reading
        }),
        if citing.is_empty() { Vec::new() } else { painter.muted(&format!("Cited in {}.", citing.join(", "))) },
        attention(painter, Node::Passage(passage.id)),
    ]
}

fn of_tool(painter: Painter<'_>, step: Step) -> Vec<Lines> {
    let Some(observation) = painter.check.observation(step) else {
        return vec![painter.unfinished(step).wrap(painter.width)];
    };
    let finding = painter
        .signal(observation.signal)
        .join(bold(format!(" {} · ", wording::signal(observation.signal))))
        .join(painter.prose(&observation.text, None));
    let is_cue = painter.check.tools().any(|(own, tool)| own == step && tool.cue);
    let note = if is_cue {
        painter.muted("This is a cue: it comes from the claim's wording or the model's memory, and not from evidence.")
    } else {
        Vec::new()
    };
    [vec![finding.wrap(painter.width), note], cited_passages(painter, &observation.text)].concat()
}

fn of_advisor(painter: Painter<'_>) -> Vec<Lines> {
    let Some(retrieval) = painter.check.retrieval() else {
        return vec![painter.unfinished(Step::Advisor).wrap(painter.width)];
    };
    let queries = retrieval
        .queries
        .iter()
        .zip(["Query ", "Asked again "])
        .map(|(query, name)| bold(name).plain(query).wrap(painter.width));
    let found = retrieval.experiences.iter().map(|experience| {
        bold(format!("{:.2} {}. ", experience.similarity, experience.keyword))
            .plain(&experience.explanation)
            .wrap(painter.width)
    });
    let note = if retrieval.close {
        "These are the experiences in the bank most like the query."
    } else {
        "No experience in the bank is close to the query; these are the nearest."
    };
    queries.chain(found).chain([painter.muted(note)]).collect()
}

fn of_experience(painter: Painter<'_>, index: usize) -> Vec<Lines> {
    let Some(experience) = painter.check.retrieval().and_then(|retrieval| retrieval.experiences.get(index)) else {
        return Vec::new();
    };
    let mut paragraphs = vec![bold(&experience.keyword).plain("\n").plain(&experience.explanation).wrap(painter.width)];
    for (name, rating) in painter
        .check
        .judgement()
        .into_iter()
        .flat_map(|judgement| [("intuitive", &judgement.intuitive), ("informed", &judgement.informed)])
    {
        let (score, reason) = (
            rating.scores.get(index).copied().unwrap_or_default(),
            rating.reasons.get(index).map_or("", String::as_str),
        );
        paragraphs.push(
            bold(format!("{score} of 10"))
                .plain(format!(" for the {name} analysis ("))
                .join(painter.label(rating.label))
                .plain(format!("). {reason}"))
                .wrap(painter.width),
        );
    }
    paragraphs.push(painter.muted(&format!(
        "Similarity to the Advisor's query: {:.2}. Origin: {}.",
        experience.similarity, experience.origin
    )));
    paragraphs
}

fn of_judgement(painter: Painter<'_>, judgement: &Judgement) -> Vec<Lines> {
    let ratings = [("Intuitive ", &judgement.intuitive), ("Informed ", &judgement.informed)];
    let scores = ratings.into_iter().flat_map(|(name, rating)| {
        bold(name)
            .join(painter.label(rating.label))
            .plain(format!(": {}", wording::scorecard(rating)))
            .wrap(painter.width)
    });
    let rule = "Each analysis is scored against each experience. One whose reasoning contradicts its own label loses; otherwise intuition stands unless the informed analysis \
        leads by more than one point an experience. \
        This is a second opinion; it plays no part in the verdict.";
    vec![painter.opinion(Step::Judger).wrap(painter.width), scores.collect(), painter.muted(rule)]
}

fn of_verdict(painter: Painter<'_>) -> Vec<Lines> {
    let Painter { check, theme, width, .. } = painter;
    let Some(found) = check.verdict() else { return vec![verdict::lines(painter)] };
    let [is_true, is_false, mixed, unproven] = found.odds.map(wording::percent);
    let odds = format!(
        "The network's odds: true {is_true}, false {is_false}, mixed {mixed}, unproven {unproven}. The scale shows true against false alone."
    );
    let mut paragraphs = vec![
        verdict::signatures(painter, true),
        verdict::summary(painter, found),
        verdict::persons_work(painter),
        if check.passages().is_empty() { Vec::new() } else { painter.muted(&odds) },
    ];
    paragraphs.push([bold("Report").wrap(width), painter.speech(Step::Synthesis)].concat());
    paragraphs.extend(
        wording::SECOND_OPINIONS
            .into_iter()
            .filter(|(_, step)| check.status(*step).is_some())
            .map(|(method, step)| bold(method).plain(" ").join(painter.opinion(step)).wrap(width)),
    );
    let highlights = found.highlights.iter().flat_map(|highlight| {
        rich(format!("{} ", wording::highlight(highlight)), theme.muted)
            .and(&highlight.text, theme.highlight(wording::direction(highlight.effect)))
            .wrap(width)
    });
    paragraphs.push(bold("Where the Analysis Agent looked").wrap(width).into_iter().chain(highlights).collect());
    paragraphs.extend(warnings(painter));
    paragraphs
}

fn warnings(painter: Painter<'_>) -> Vec<Lines> {
    painter
        .check
        .warnings
        .iter()
        .cloned()
        .chain(wording::ending(painter.check))
        .map(|text| rich(text, painter.theme.warning).wrap(painter.width))
        .collect()
}

fn about(painter: Painter<'_>) -> Vec<Lines> {
    let Painter { check, width, .. } = painter;
    let (claim, setup) = (&check.claim, &check.setup);
    let place = setup.host.as_ref().map_or(format!("built in, on {}", setup.device), |host| format!("at {host}"));
    let source = claim.body.iter().flat_map(|body| [bold("Taken from").wrap(width), painter.muted(body)]);
    let facts = [
        ("Speaker", claim.speaker.clone()),
        ("Address", claim.url.clone()),
        ("Date", claim.date.clone()),
        ("Model", Some(format!("{}, {place}", setup.model))),
        (
            "Device",
            Some(setup.device_note.as_ref().map_or(setup.device.clone(), |why| format!("{}, as {why}", setup.device))),
        ),
        ("Search", Some(if setup.search.is_empty() { "none".into() } else { setup.search.join(", ") })),
        ("Sent", Some(wording::destination(check))),
        ("Tokens", Some(format!("{} read, {} written", check.tokens_read, check.tokens_written))),
    ];
    let facts = facts
        .into_iter()
        .filter_map(|(name, value)| Some(rich(format!("{name:9}"), painter.theme.muted).plain(value?).wrap(width)));
    [vec![bold(&claim.text).wrap(width), facts.flatten().collect()], warnings(painter), source.collect()].concat()
}
