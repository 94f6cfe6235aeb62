//! RoE at check time: two opposed analyses, the experiences that bear on them, and a scorecard.

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::prompts::Prompts;
use super::{Ask, checked_opinion, chosen, has_evidence, offer_unproven_only_with_evidence, opinion};
use crate::llm::Reply;
use crate::session::{Check, Experience, Judgement, Label, Opinion, Rating, Retrieval, Sentence, Step};

/// An experience less like the Advisor's query than this is not close. It suits the default encoder.
pub const RETRIEVAL_THRESHOLD: f32 = 0.3;
const MAX_QUERIES: usize = 2;

/// The model's own first reading of the claim.
pub async fn intuitive(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Opinion> {
    let mut request = prompts.request(&prompts.tasks.intuitive, check, json!({}))?;
    offer_unproven_only_with_evidence(&mut request, check);
    checked_opinion(request, check, ask).await
}

/// The Advisor and the Judger are given no sentence that failed its check.
fn standing(analysis: &Opinion) -> Value {
    json!({ "label": analysis.label, "text": Sentence::without_failed(&analysis.sentences, &analysis.text) })
}

fn intuition(check: &Check) -> Result<&Opinion> {
    check.intuition().map(|(opinion, _)| opinion).context("the intuitive analyses gave no majority")
}

/// The intuitive analysis, and the informed one.
pub fn analyses(check: &Check) -> Result<[&Opinion; 2]> {
    let intuitive = intuition(check)?;
    let informed = check.opinion(Step::Informed).context("the informed analysis is missing")?;
    Ok([intuitive, informed])
}

/// The best case for a ruling that intuition did not make. If it made none, that is the way it leans.
pub async fn informed(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Opinion> {
    let intuition = intuition(check)?;
    let opposite = intuition.label.truth().map(|is_true| Label::from_truth(!is_true));
    informed_of(prompts, opposite.or(intuition.lean).unwrap_or(Label::False), check, ask).await
}

/// The best case for `label`.
pub async fn informed_of(prompts: &Prompts, label: Label, check: &Check, ask: &dyn Ask) -> Result<Opinion> {
    let mut request = prompts.request(&prompts.tasks.informed, check, json!({ "label": label }))?;
    request.choices.retain(|choice| choice.name == label.name());
    checked_opinion(request, check, ask).await
}

/// Asks what the analyses disagree on, and asks once more if the bank has nothing close to that.
pub async fn advise<Found>(
    prompts: &Prompts,
    check: &Check,
    analyses: [&Opinion; 2],
    ask: &dyn Ask,
    threshold: f32,
    search: impl Fn(String) -> Found,
) -> Result<Retrieval>
where
    Found: Future<Output = Result<Vec<Experience>>>,
{
    let best = |experiences: &[Experience]| experiences.first().map_or(-1.0, |experience| experience.similarity);
    let mut retrieval = Retrieval { queries: Vec::new(), experiences: Vec::new(), close: false };
    while !retrieval.close && retrieval.queries.len() < MAX_QUERIES {
        let values = json!({ "analyses": analyses.map(standing), "first_query": retrieval.queries.first() });
        let request = prompts.request(&prompts.tasks.advisor, check, values)?;
        let query = ask.quietly(request).await?.text;
        let found = search(query.clone()).await?;
        if best(&found) > best(&retrieval.experiences) {
            retrieval.experiences = found;
        }
        retrieval.queries.push(query);
        retrieval.close = best(&retrieval.experiences) >= threshold;
    }
    Ok(retrieval)
}

/// Rates both analyses by the retrieved experiences, and takes the better one.
pub async fn judge(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Judgement> {
    let [first, second] = analyses(check)?;
    let experiences = &check.retrieval().context("no experiences were retrieved")?.experiences;
    let (intuitive, informed) = tokio::try_join!(
        rate(prompts, check, first, experiences, ask),
        rate(prompts, check, second, experiences, ask)
    )?;
    let opinion = if informed_wins(&intuitive, &informed) { second } else { first }.clone();
    let opinion = if !has_evidence(check) {
        let text = format!("There is no evidence to go by. The better analysis leans {}.", opinion.label.name());
        Opinion::new(opinion.label, text).withheld()
    } else if Sentence::are_unfounded(&opinion.sentences) {
        opinion.withheld()
    } else {
        opinion
    };
    Ok(Judgement { intuitive, informed, opinion })
}

/// An analysis that contradicts its own label loses whatever it scores. Scores are rough, so
/// overturning the majority takes a lead of more than one point an experience.
fn informed_wins(intuitive: &Rating, informed: &Rating) -> bool {
    if informed.consistent != intuitive.consistent {
        return informed.consistent;
    }
    let margin = intuitive.scores.len() as u32;
    informed.total() > intuitive.total() + margin
}

/// The Judger's score for `analysis` by each experience, with its reason.
pub async fn scores(
    prompts: &Prompts,
    check: &Check,
    analysis: &Opinion,
    experiences: &[Experience],
    ask: &dyn Ask,
) -> Result<Vec<(u8, String)>> {
    let score_by = async |experience: &Experience| {
        let values = json!({ "analysis": standing(analysis), "experience": experience });
        let request = prompts.request(&prompts.tasks.score, check, values)?;
        let points: Vec<f32> = request.choices.iter().filter_map(|choice| choice.name.parse().ok()).collect();
        let reply = ask.quietly(request).await?;
        Ok((score(&reply, &points)?, reply.text))
    };
    try_join_all(experiences.iter().map(score_by)).await
}

/// Scores an analysis, and asks what its reasoning alone concludes.
async fn rate(
    prompts: &Prompts,
    check: &Check,
    analysis: &Opinion,
    experiences: &[Experience],
    ask: &dyn Ask,
) -> Result<Rating> {
    let conclusion = async {
        // "Nothing supports it" is readily taken for `false`, which would hand the win to an assigned ruling.
        if analysis.label == Label::Unproven {
            return Ok(true);
        }
        let mut request = prompts.request(&prompts.tasks.consistency, check, json!({ "reasoning": analysis.text }))?;
        offer_unproven_only_with_evidence(&mut request, check);
        anyhow::Ok(opinion(ask.quietly(request).await?)?.label == analysis.label)
    };
    let (scored, consistent) = tokio::try_join!(scores(prompts, check, analysis, experiences, ask), conclusion)?;
    let (scores, reasons) = scored.into_iter().unzip();
    Ok(Rating { label: analysis.label, scores, reasons, consistent })
}

/// The expected score where the model shows its odds, which is steadier than a small model's pick.
fn score(reply: &Reply, points: &[f32]) -> Result<u8> {
    if reply.odds.is_empty() {
        return Ok(chosen(reply)?.parse()?);
    }
    let expected: f32 = reply.odds.iter().zip(points).map(|(odds, points)| odds * points).sum();
    Ok(expected.round().clamp(1.0, 10.0) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rating(scores: &[u8], consistent: bool) -> Rating {
        Rating { label: Label::True, scores: scores.to_vec(), reasons: Vec::new(), consistent }
    }

    #[test]
    fn consistency_comes_before_the_total_and_a_close_score_stays_with_intuition() {
        assert!(informed_wins(&rating(&[9, 9], false), &rating(&[2, 2], true)));
        assert!(informed_wins(&rating(&[4, 4], true), &rating(&[6, 5], true)));
        assert!(!informed_wins(&rating(&[4, 5], true), &rating(&[5, 6], true)));
    }

    #[test]
    fn a_score_is_the_expectation_where_there_are_odds() {
        let reply = Reply { choice: Some("10".into()), ..Reply::default() };
        assert_eq!(score(&reply, &[10.0, 1.0]).unwrap(), 10);
        assert_eq!(score(&Reply { odds: vec![0.6, 0.4], ..reply }, &[10.0, 1.0]).unwrap(), 6);
    }
}
