//! Does again, in code, each sum and comparison in a model's reasoning, and finds its figures in the passages.
//!
//! What cannot be read for certain is left alone, since a false correction would mislead the model.

use super::figures::{Figure, Token, spelt, tokens, values};
use crate::base::text::is_among;
use crate::session::{Check, PassageId};

/// A result may be off by this share of itself, as "about" allows.
const ROUGHLY: f64 = 0.02;
/// Factors that no passage has to give: small multiples, and those between units.
const COMMON_FACTORS: [f64; 13] = [1.0, 2.0, 3.0, 4.0, 5.0, 7.0, 10.0, 12.0, 24.0, 60.0, 100.0, 365.0, 1000.0];
const HEDGES: &str = "about approximately roughly around nearly";
const LINKS: &str = "is was are were";
const DEGREES: &str = "much far slightly significantly considerably well indeed actually still also just clearly even";
const ABOVE: &str = "higher more greater larger bigger above";
const BELOW: &str = "lower less fewer smaller below";
/// May stand between "than" and its figure.
const FILLERS: &str = "than the claimed claim's current previous year's earlier stated reported";

#[derive(Debug, PartialEq)]
pub struct Checked {
    /// With the right result.
    pub text: String,
    pub was_right: bool,
    /// Empty if one of its figures comes from nowhere.
    pub passages: Vec<PassageId>,
}

/// A sum or a comparison, before its figures are looked up.
struct Done {
    text: String,
    was_right: bool,
    operands: Vec<f64>,
    result: Option<f64>,
}

pub fn check(reasoning: &str, check: &Check) -> Vec<Checked> {
    let tokens = tokens(reasoning);
    let sources: Vec<(PassageId, Vec<f64>)> =
        check.ledger.counting().map(|entry| (entry.id, values(&entry.passage.source.titled()))).collect();
    let mut given = values(&check.claim.text);
    given.extend(COMMON_FACTORS);

    let mut checked = Vec::new();
    for place in 0..tokens.len() {
        let (before, after) = tokens.split_at(place);
        let Some(done) = sum(before, after).or_else(|| comparison(after)).or_else(|| in_brackets(before, after)) else {
            continue;
        };
        let passages = holders(&done.operands, &sources, &given);
        // A figure from nowhere gives a result from nowhere.
        given.extend(done.result.filter(|_| passages.is_some()));
        let passages = passages.unwrap_or_default();
        checked.push(Checked { text: done.text, was_right: done.was_right, passages });
    }
    checked
}

/// The first passage that holds each figure. `None` if one is neither in a passage nor `given`.
fn holders(operands: &[f64], sources: &[(PassageId, Vec<f64>)], given: &[f64]) -> Option<Vec<PassageId>> {
    let mut passages = Vec::new();
    for operand in operands.iter().filter(|operand| !COMMON_FACTORS.contains(operand)) {
        match sources.iter().find(|(_, values)| values.contains(operand)) {
            Some((id, _)) => passages.push(*id),
            None if given.contains(operand) => {}
            None => return None,
        }
    }
    passages.sort_unstable();
    passages.dedup();
    Some(passages)
}

fn is_one_of(token: &Token, list: &str) -> bool {
    token.word().is_some_and(|word| is_among(word, list))
}

/// What is left once any words of `list` are passed.
fn past<'a>(tokens: &'a [Token], list: &str) -> &'a [Token] {
    &tokens[tokens.iter().take_while(|token| is_one_of(token, list)).count()..]
}

/// The word after a figure, if it can be a unit, and what follows.
fn unit(tokens: &[Token]) -> (Option<&str>, &[Token]) {
    let is_unit = |word: &&str| word.starts_with(char::is_alphabetic) && !is_among(word, LINKS) && *word != "in";
    match tokens.first().and_then(Token::word).filter(is_unit) {
        Some(word) => (Some(word), &tokens[1..]),
        None => (None, tokens),
    }
}

/// The sum that ends at the start of `after`, if that is an equals sign.
fn sum(before: &[Token], after: &[Token]) -> Option<Done> {
    let [Token::Equals, rest @ ..] = after else { return None };
    let [Token::Figure(stated), rest @ ..] = past(rest, HEDGES) else { return None };
    if matches!(unit(rest).1.first(), Some(Token::Operator(_))) || matches!(rest.first(), Some(Token::Operator(_))) {
        return None;
    }
    let terms = terms(before)?;
    let result = evaluate(&terms)?;

    // A share may be given as a percentage, and a product with a percentage in it has two readings.
    let figures: Vec<&Figure> = terms.iter().filter_map(|term| term.figure()).collect();
    let has_percentage = figures.iter().any(|figure| figure.is_percentage);
    let multiplies = terms.contains(&&Token::Operator('×'));
    let mut readings = vec![result];
    readings.extend(stated.is_percentage.then_some(result * 100.0));
    readings.extend((has_percentage && multiplies).then_some(result / 100.0));
    let error = |reading: &f64| (reading.abs() - stated.value).abs();
    let nearest = readings.into_iter().min_by(|a, b| error(a).total_cmp(&error(b)))?;
    let was_right = error(&nearest) <= (stated.precision / 2.0).max(ROUGHLY * nearest.abs());

    let answer = spelt(nearest) + if stated.is_percentage { "%" } else { "" };
    Some(Done {
        text: format!("{} = {answer}", written(&terms, |figure| figure.written.clone())),
        was_right,
        operands: figures.iter().map(|figure| figure.value).collect(),
        result: was_right.then_some(stated.value),
    })
}

/// The figures, signs and brackets at the end of `before`. `None` if their units differ, or the sum's start is unclear.
fn terms(before: &[Token]) -> Option<Vec<&Token>> {
    let mut terms: Vec<&Token> = Vec::new();
    let mut units = Vec::new();
    let mut open_brackets = 0;
    for (place, token) in before.iter().enumerate().rev() {
        let has_whole_sum = matches!(terms.last(), Some(Token::Figure(_) | Token::Bracket('(')));
        let follows_figure = place > 0 && before[place - 1].figure().is_some();
        match token {
            Token::Bracket('(') if open_brackets == 0 => break,
            Token::Bracket('(') => open_brackets -= 1,
            Token::Operator(_) => {}
            _ if has_whole_sum => break,
            Token::Bracket(_) => open_brackets += 1,
            Token::Figure(_) => {}
            Token::Word(word) if follows_figure && word.starts_with(char::is_alphabetic) => {
                units.push(word);
                continue;
            }
            Token::Word(_) | Token::Equals => return None,
        }
        terms.push(token);
    }
    terms.reverse();

    units.dedup();
    let adds = terms.iter().any(|term| matches!(term, Token::Operator('+' | '-')));
    let has_operator = terms.iter().any(|term| matches!(term, Token::Operator(_)));
    (has_operator && !(adds && units.len() > 1)).then_some(terms)
}

fn written(terms: &[&Token], spell: fn(&Figure) -> String) -> String {
    let piece = |term: &&Token| match term {
        Token::Figure(figure) => spell(figure),
        Token::Operator(sign) => format!(" {sign} "),
        Token::Bracket(bracket) => bracket.to_string(),
        Token::Equals | Token::Word(_) => String::new(),
    };
    terms.iter().map(piece).collect()
}

/// The template engine does the arithmetic. It is given nothing but numbers, signs and brackets.
fn evaluate(terms: &[&Token]) -> Option<f64> {
    let source = written(terms, |figure| format!("{:?}", figure.value)).replace('×', "*");
    let engine = minijinja::Environment::empty();
    let value = engine.compile_expression(&source).ok()?.eval(minijinja::context! {}).ok()?;
    f64::try_from(value).ok().filter(|result| result.is_finite())
}

/// The comparison at the start of `tokens`, as in "3.4% in 2023, which is lower than the current 4.1%".
fn comparison(tokens: &[Token]) -> Option<Done> {
    let [Token::Figure(left), rest @ ..] = tokens else { return None };
    let (left_unit, rest) = unit(rest);
    let rest = match rest {
        [word, Token::Figure(year), rest @ ..] if is_one_of(word, "in") && year.may_be_a_year() => rest,
        _ => rest,
    };
    let (says_above, rest) = relation(past(rest, ", which"))?;
    let [Token::Figure(right), rest @ ..] = past(rest, FILLERS) else { return None };

    let has_same_unit = left.is_percentage || left_unit == unit(rest).0;
    let goes_on = matches!(rest.first(), Some(Token::Operator(_))) || rest.first().and_then(Token::word) == Some("of");
    compared(left, right, says_above).filter(|_| has_same_unit && !goes_on)
}

/// As in "Esk's rate (9 / 200 = 0.045 a head) is higher than Lund's (0.075 a head)". `after` starts at the 0.045.
fn in_brackets(before: &[Token], after: &[Token]) -> Option<Done> {
    let (left, left_unit, rest) = closing_figure(before.last()?, after)?;
    let (says_above, rest) = relation(rest)?;
    let (than, rest) = rest.split_first()?;
    let name = rest.iter().take_while(|token| token.word().is_some_and(|word| word.starts_with(char::is_alphabetic)));
    let aside = &rest[name.count()..];
    if !is_one_of(than, "than") || aside.first() != Some(&Token::Bracket('(')) {
        return None;
    }
    let length = aside.iter().position(|token| *token == Token::Bracket(')'))?;
    let (right, right_unit, _) = (1..length).find_map(|place| closing_figure(&aside[place - 1], &aside[place..]))?;
    compared(left, right, says_above).filter(|_| left_unit == right_unit)
}

/// The figure at the start of `tokens`, if it is what its brackets come to, with its unit and what follows them.
fn closing_figure<'a>(previous: &Token, tokens: &'a [Token]) -> Option<(&'a Figure, &'a [Token], &'a [Token])> {
    let [Token::Figure(figure), rest @ ..] = tokens else { return None };
    let (unit, rest) = rest.split_at(rest.iter().take_while(|token| token.word().is_some()).count());
    let [Token::Bracket(')'), rest @ ..] = rest else { return None };
    matches!(previous, Token::Equals | Token::Bracket('(')).then_some((figure, unit, rest))
}

/// Whether `tokens` start with "is higher" or with "is lower", and what follows.
fn relation(tokens: &[Token]) -> Option<(bool, &[Token])> {
    let (link, rest) = tokens.split_first()?;
    let (word, rest) = past(rest, DEGREES).split_first()?;
    let says_above = is_one_of(word, ABOVE);
    (is_one_of(link, LINKS) && (says_above || is_one_of(word, BELOW))).then_some((says_above, rest))
}

fn compared(left: &Figure, right: &Figure, says_above: bool) -> Option<Done> {
    let are_alike = left.is_percentage == right.is_percentage && !left.may_be_a_year() && !right.may_be_a_year();
    let is_above = left.value > right.value;
    (are_alike && left.value != right.value).then(|| Done {
        text: format!("{} is {} than {}", left.written, if is_above { "more" } else { "less" }, right.written),
        was_right: is_above == says_above,
        operands: vec![left.value, right.value],
        result: None,
    })
}
