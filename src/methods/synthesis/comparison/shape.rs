//! What a claim asserts of its figures, read from its English wording.
//!
//! A small model names the figures well, and writes the test badly. So the test is read here.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::amounts::{self, in_digits, place_in};
use super::idioms;
use crate::base::text::{count, pattern};
use crate::evidence::keywords::negations;
use crate::methods::synthesis::figures::spelt;

/// From a half.
const FRACTIONS: &str = "half|third|quarter|fifth|sixth|seventh|eighth|ninth|tenth";
const BOUND: &str = r"(?: (?<over> more\ than | over | above ) | (?<at_least> at\ least )
    | (?<under> (?:less|fewer)\ than | under | below ) )";
const HEDGE: &str = r"(?: nearly | almost | about | around | roughly | just | only | some )";
pub const UP: &str =
    r"ris(?:es?|en|ing) | rose | up | gr(?:ew|own?|ows) | (?:increas|surg)e[sd]? | (?:jump|soar|climb)(?:s|ed)?";
pub const DOWN: &str =
    r"fell | fall(?:s|en|ing)? | down | drop(?:s|ped)? | (?:decreas|declin|plung)e[sd]? | shr[aiu]nks?";

const BEYOND: &str = "over|above|more|higher|bigger|larger|greater|longer|taller|dearer";
const SHORT: &str = "under|below|less|fewer|lower|smaller|shorter|cheaper";

/// It denies, foretells, quotes someone or speaks of several cases, so no one sum settles it.
static BEYOND_A_SUM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) n[’']t\b | (?:%|cent)\ (?:faster|slower)\b
        | \b(?: not | will | would | could | might | said | says | told | claimed | both | every | each\ of | up\ to | points? )\b",
    )
});
static RECORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: (?:the|its|their|[’']s)\ (?: \w{3,}est | most | least | best | worst ) (?:[\ .,!]|$)
        | (?: to | at | hits? | reach\w* )\ (?: highest | lowest ) | [0-9]+-year\ (?: high | low )\b
        | (?: \w{3,}est | worst ) (?:\ \S+){0,3} [\ -] (?: ever | on\ record )\b
        | than\ (?:in\ )?(?:any|ever) | record (?:\ high|\ low|\ number|-breaking) | hits?\ a\ record | all-time | never\ before
        | never\ been\ (?: \w{3,}er | more\ \w+ ) (?: [.,!] | $ | \ (?:in|at|on|for|here)\b )
        | (?:breaks|broke|broken|smash\w+|sets?)\ (?:\S+\ ){0,3} record )",
    )
});
static SINCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?:in|for)\ (?: (?<years>[0-9]+)\ years | a\ (?<decade>decade) ) | since\ (?<year>[0-9]{4})
        | (?<span>[0-9]+)-year\ (?:high|low)",
    )
});
static LOWER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:less|least|low|(?:few|low|small|short|cheap|cold|dri)(?:er|est))\b"));
static HIGHER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:more|most|high|so many|record numbers?|(?:high|bigg|larg|long|tall|great|heavi|dear|hott|warm|wett|busi)(?:er|est))\b",
    )
});
static MULTIPLE: LazyLock<Regex> = LazyLock::new(|| {
    // "Voted twice" and "double digits" multiply nothing.
    const WHAT: &str = r"(?: as | the | that | those | what | its | their | last | \w+[’']s )\b";
    let ending =
        format!(r"(?: e[sd]\b | ing\b | e\W*$ | e\ (?: {WHAT} | (?:in|since|to|after|under|over|from|at|this)\b ) )");
    pattern(&format!(
        r"(?ix) \b(?:{BOUND}\ )? (?: (?<twice> doubl{ending} | twice\ {WHAT} ) | (?<thrice> (?:tripl|trebl){ending} )
        | (?<halved> halve[sd]\b ) | (?: by | (?:margin|ratio)\ of ) \ (?:{HEDGE}\ )? (?<to_one> [0-9]+ ) [\ -]to[\ -]1 (?: [.,]?$ | ,?\ \D )
        | (?<times> [0-9][0-9.,]* ) (?: -?fold | \ times\ (?:as|the|what|more|higher|larger|bigger) )\b )"
    ))
});
static SHARE: LazyLock<Regex> = LazyLock::new(|| {
    const RAISED: &str = r"(?: rais | increas | hik )e[sd] (?:\ \S+){0,5}? \ by";
    const CUT: &str = r"(?: cuts? | reduce[sd] | slashe[sd] ) (?:\ \S+){0,5}? \ by";
    pattern(&format!(
        r"(?ix) (?: \b(?:(?<up>{UP}|{RAISED})|(?<down>{DOWN}|{CUT}))\ (?:by\ )? | (?<opens>^) | \  ) (?:{HEDGE}\ )? (?:{BOUND}\ )?
        (?: (?<percent> [0-9.]+ ) \ ? (?: % | per\ ?cent ) | (?: (?: a | (?<parts>[0-9]) ) [\ -] )? (?<fraction>{FRACTIONS}) s? \b
          | (?<some>[0-9]+) \ (?:in|out\ of) \ (?<all>[0-9]{{1,3}}) \b | (?<most> most | (?:a|the)\ majority ) \b ) 
        (?: (?<of>\ of\b) | \ (?: (?<beyond>{BEYOND}) | (?<short>{SHORT}) ) \b (?<of_odds>\ likely)? )?"
    ))
});
static BOUNDED: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"(?ix) \b{BOUND}\ (?<amount> [$£€]?[0-9] )")));
static RATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i) (?:per|a) (?<noun>head|capita|person|resident|pupil|student|mile|kilomet\w+)\b"));
static MULTIPLIED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:(?:doubl|tripl|trebl)(?:e[sd]|ing)|[0-9]-?fold)\b"));
static THAN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\bthan [^0-9$£€]"));
static TREND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: (?:went|gone|is|are|came)\ (?:up|(?<went_down>down)) | rose | risen | grew | increased
        | (?<down> fell | fallen | dropped | decreased | declined | shr[au]nk ) )\b",
    )
});
static INTERVAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?ix) \b(?: {BOUND}\ | (?<within>within)\ )? (?: (?<count>[0-9]+) | a ) \ (?<unit> day | week | month | year ) s?
        \ (?: (?<before>before) | after | (?<of>of) )\ \w+\ \w+"
    ))
});
static ORDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\w (?:(?<before>before)|after) \w+ \w+"));
/// "It shut after 40 years" names no second event.
static AFTER_A_TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\bafter (?:\S+ ){0,3}(?:minute|hour|day|week|month|season|year|decade|centur(?:y|ie))s?(?:[ .,!]|$)")
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    About,
    Over,
    AtLeast,
    Under,
    AtMost,
}

/// What is done with the figures A and B.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Sum {
    /// A / B, for a figure and the one that it is measured against.
    Multiple,
    /// A / B, for a part and its whole.
    Share,
    /// A / B, for a total and what it is spread over.
    Rate,
    Rise,
    Fall,
    /// How far A is over B, which need not be earlier.
    Excess,
    Shortfall,
    /// A alone.
    Amount,
}

/// What a sum should come to.
#[derive(Clone, Debug, PartialEq)]
pub struct Claimed {
    pub relation: Relation,
    pub size: f64,
    pub written: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Sum(Sum, Claimed),
    /// A against B. With `is_trend`, they are one figure at a later and an earlier time.
    Than {
        is_higher: bool,
        is_trend: bool,
    },
    /// A against all others. `is_highest` is unknown for "the best" or "the fastest". Earlier years than `since` do not
    /// count.
    Record {
        is_highest: Option<bool>,
        since: Option<f64>,
    },
    Order {
        is_before: bool,
    },
    Interval(Interval),
}

/// How long A came before or after B.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    /// Unknown for "within a week of".
    pub is_before: Option<bool>,
    pub unit: jiff::Unit,
    pub claimed: Claimed,
}

fn relation(found: &Captures<'_>) -> Relation {
    let bounds = [("over", Relation::Over), ("at_least", Relation::AtLeast), ("under", Relation::Under)];
    bounds.into_iter().find(|(name, _)| found.name(name).is_some()).map_or(Relation::About, |(_, relation)| relation)
}

fn number(found: &Captures<'_>, name: &str) -> Option<f64> {
    found.name(name)?.as_str().replace(',', "").parse().ok()
}

/// As in "50% over budget" or "a third less than Lund", and not "grew 5% over the year" or "most over-60s".
fn is_a_margin(found: &Captures<'_>, claim: &str) -> bool {
    static AGAINST: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?ix) ^ (?: (?:\ \S+){0,4} \ than\b
            | (?:\ \S+){0,3} \ (?: budget | estimate | target | forecast | average | limit | capacity | quota )s?\b )",
        )
    });
    let is_a_figure = found.name("percent").or(found.name("fraction")).is_some();
    is_a_figure && found.name("of_odds").is_none() && AGAINST.is_match(&claim[found.get_match().end()..])
}

/// `None` if it has words for both, or for neither.
fn points_up(claim: &str) -> Option<bool> {
    let is_higher = HIGHER.is_match(claim);
    (is_higher != LOWER.is_match(claim)).then_some(is_higher)
}

/// The "pupil" of "per pupil".
pub fn spread_over(text: &str) -> Option<&str> {
    RATE.captures(text)?.name("noun").map(|noun| noun.as_str())
}

impl Shape {
    /// `year` is that in which the claim was made.
    pub fn of(claim: &str, year: f64) -> Option<Self> {
        let claim = &idioms::blanked_out(&in_digits(claim));
        if BEYOND_A_SUM.is_match(claim) {
            return None;
        }
        let plainer = [Self::interval, Self::multiple, Self::share, Self::amount, Self::than, Self::trend, Self::order];
        Self::record(claim, year)
            .or_else(|| plainer.iter().find_map(|read| read(claim)).filter(|_| negations(claim) == 0))
    }

    /// Whether A and B are one figure at a later and an earlier time. "Twice as many" need not be.
    pub fn is_over_time(&self, claim: &str) -> bool {
        self.name() == "change" || matches!(self, Self::Sum(Sum::Multiple, _)) && MULTIPLIED.is_match(&in_digits(claim))
    }

    /// It chooses the prompt's examples.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Sum(Sum::Rise | Sum::Fall, _) | Self::Than { is_trend: true, .. } => "change",
            Self::Sum(Sum::Excess | Sum::Shortfall, _) => "multiple",
            Self::Sum(sum, _) => sum.into(),
            Self::Than { .. } => "than",
            Self::Record { .. } => "record",
            Self::Order { .. } | Self::Interval(_) => "order",
        }
    }

    fn record(claim: &str, year: f64) -> Option<Self> {
        let first_year = |found: Captures<'_>| {
            let years = number(&found, "years").or(number(&found, "span")).or(found.name("decade").map(|_| 10.0));
            years.map(|years| year - years).or(number(&found, "year"))
        };
        let since = SINCE.captures(claim).and_then(first_year);
        RECORD.is_match(claim).then(|| Self::Record { is_highest: points_up(claim), since })
    }

    fn multiple(claim: &str) -> Option<Self> {
        let found = MULTIPLE.captures(claim)?;
        let relation = relation(&found);
        // Set out as a ratio, "more than halved" would be "less than 0.5", which reads as a denial.
        if found.name("halved").is_some() {
            return Some(Self::Sum(Sum::Fall, Claimed { relation, size: 0.5, written: "1/2".into() }));
        }
        let named = [("twice", 2.0), ("thrice", 3.0)].into_iter().find(|(name, _)| found.name(name).is_some());
        let size = named.map(|(_, size)| size).or(number(&found, "times")).or(number(&found, "to_one"))?;
        Some(Self::Sum(Sum::Multiple, Claimed { relation, size, written: spelt(size) }))
    }

    fn share(claim: &str) -> Option<Self> {
        SHARE.captures_iter(claim).find_map(|found| {
            let has = |name: &str| found.name(name).is_some();
            let sum = match () {
                () if has("up") => Sum::Rise,
                () if has("down") => Sum::Fall,
                () if has("beyond") && is_a_margin(&found, claim) => Sum::Excess,
                () if has("short") && is_a_margin(&found, claim) => Sum::Shortfall,
                () if has("of") || has("opens") => Sum::Share,
                () => return None,
            };
            let (part, whole) = match found.name("fraction") {
                Some(word) => {
                    (number(&found, "parts").unwrap_or(1.0), place_in(FRACTIONS, word.as_str())? as f64 + 2.0)
                }
                None if has("most") => (1.0, 2.0),
                None if has("percent") => (number(&found, "percent")?, 100.0),
                None => (number(&found, "some")?, number(&found, "all")?),
            };
            let relation = if has("most") { Relation::Over } else { relation(&found) };
            let written = if has("percent") { format!("{part}%") } else { format!("{part}/{whole}") };
            Some(Self::Sum(sum, Claimed { relation, size: part / whole, written }))
        })
    }

    /// A bare figure is left to the readers, which can match one.
    fn amount(claim: &str) -> Option<Self> {
        let is_rate = RATE.is_match(claim);
        let (relation, start) = match BOUNDED.captures(claim) {
            Some(found) => (relation(&found), found.name("amount")?.start()),
            None if is_rate => (Relation::About, 0),
            None => return None,
        };
        let amount = amounts::all_in(&claim[start..]).into_iter().next()?;
        let claimed = Claimed { relation, size: amount.size(), written: amount.written() };
        Some(Self::Sum(if is_rate { Sum::Rate } else { Sum::Amount }, claimed))
    }

    fn than(claim: &str) -> Option<Self> {
        Some(Self::Than { is_higher: points_up(&claim[..THAN.find(claim)?.start()])?, is_trend: false })
    }

    fn trend(claim: &str) -> Option<Self> {
        let found = TREND.captures(claim)?;
        Some(Self::Than { is_higher: found.name("down").or(found.name("went_down")).is_none(), is_trend: true })
    }

    fn interval(claim: &str) -> Option<Self> {
        let found = INTERVAL.captures(claim)?;
        let has = |name: &str| found.name(name).is_some();
        // "Three years of drought" is no interval.
        if has("of") && !has("within") {
            return None;
        }
        let name = found["unit"].to_lowercase();
        let unit = match name.as_str() {
            "day" => jiff::Unit::Day,
            "week" => jiff::Unit::Week,
            "month" => jiff::Unit::Month,
            _ => jiff::Unit::Year,
        };
        let size = number(&found, "count").unwrap_or(1.0);
        let relation = if has("within") { Relation::AtMost } else { relation(&found) };
        let claimed = Claimed { relation, size, written: count(size as usize, &name) };
        Some(Self::Interval(Interval { is_before: (!has("of")).then(|| has("before")), unit, claimed }))
    }

    fn order(claim: &str) -> Option<Self> {
        let found = ORDER.captures(claim).filter(|_| !AFTER_A_TIME.is_match(claim))?;
        Some(Self::Order { is_before: found.name("before").is_some() })
    }
}
