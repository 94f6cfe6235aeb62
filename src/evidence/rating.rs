//! What a fact-checker's rating counts as. Ratings are free text, so only a whole phrase that is known gets a label.

use crate::base::text::words;
use crate::session::Label;

const PHRASES: [(Label, &str); 4] = [
    (
        Label::True,
        "true, correct, accurate, verified, confirmed, geppetto checkmark, verdadero, verdad, cierto, es cierto, \
        vrai, c'est vrai, wahr, richtig, stimmt, verdadeiro, vero, waar, 真, 真 实, 属 实, 正 确, 正 確",
    ),
    (
        Label::False,
        "false, fake, fake news, incorrect, inaccurate, wrong, untrue, not true, not correct, not accurate, hoax, \
        fabricated, fabricated content, fabrication, made up, scam, pants on fire, four pinocchios, 4 pinocchios, \
        false claim, false information, far from true, falso, falsa, es falso, bulo, faux, c'est faux, infox, falsch, \
        frei erfunden, stimmt nicht, errado, onwaar, niet waar, niet correct, onjuist, 假, 谣 言, 謠 言, 错 误, 錯 誤, 不 实, 不 實",
    ),
    (
        Label::Mixed,
        "mixed, mixture, half true, half right, half truth, mostly true, mostly false, mostly correct, mostly accurate, \
        partly true, partly false, partially true, partially false, partially correct, barely true, misleading, \
        missing context, needs context, lacks context, out of context, exaggerated, exaggerates, understated, \
        distorts the facts, cherry picks, cherry picked, one pinocchio, two pinocchios, three pinocchios, engañoso, \
        trompeur, irreführend, teilweise falsch, fehlender kontext, enganoso, 部 分 错 误, 部 分 錯 誤",
    ),
    (
        Label::Unproven,
        "unproven, unsupported, unsubstantiated, unverified, unverifiable, unfounded, no evidence, not proven, \
        sin evidencia, sin pruebas, unbelegt",
    ),
];
/// What may stand before a phrase and leave it as it is.
const LEADS: [&str; 10] = [
    "this is ",
    "that is ",
    "that's ",
    "it is ",
    "it's ",
    "this claim is ",
    "the claim is ",
    "completely ",
    "totally ",
    "entirely ",
];
/// After one of these, the rest of a rating takes back some of its first words.
const RESERVATIONS: [&str; 9] = ["but", "however", "although", "though", "only", "except", "pero", "mais", "aber"];
const CLAUSE_ENDS: [char; 11] = ['.', ':', ';', '!', ',', '(', '–', '—', '。', '：', '，'];

pub fn label_of(rating: &str) -> Option<Label> {
    let rating = rating.trim_start_matches("Verdict:").trim_start_matches("Rating:").replace(" - ", " – ");
    let (clause, rest) = rating.split_once(CLAUSE_ENDS).unwrap_or((&rating, ""));
    let mut phrase = words(clause).join(" ");
    for lead in LEADS {
        phrase = phrase.trim_start_matches(lead).to_owned();
    }
    let (label, _) = PHRASES.iter().find(|(_, phrases)| phrases.split(", ").any(|known| known == phrase))?;
    let is_hedged = clause.contains('?') || words(rest).iter().any(|word| RESERVATIONS.contains(&word.as_str()));
    Some(*label).filter(|label| label.truth().is_none() || !is_hedged)
}

/// The rating and the claim in a headline such as "False: Buses are free". "Confirmed:" is any newspaper's word.
pub fn in_headline(headline: &str) -> Option<(&str, &str)> {
    let (rating, claim) = [": ", " – ", " - ", " | "].iter().find_map(|mark| headline.split_once(mark))?;
    let rejects = label_of(rating).is_some_and(|label| label != Label::True);
    // "Hoax: Buses are not free" states the correction, and not the hoax.
    let is_claim = words(claim).len() >= 3 && super::keywords::negations(claim) == 0;
    (rejects && is_claim).then_some((rating, claim))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_phrase_has_its_label() {
        use Label::*;
        let ratings = [
            ("Pants on Fire!", False),
            ("Not true", False),
            ("False. It is true that…", False),
            ("This is completely false - the video is old", False),
            ("Niet correct", False),
            ("谣言", False),
            ("Accurate", True),
            ("Half-True", Mixed),
            ("Unsupported", Unproven),
        ];
        for (rating, label) in ratings {
            assert_eq!(label_of(rating), Some(label), "{rating}");
        }
    }

    #[test]
    fn a_sentence_that_holds_such_a_word_has_none() {
        let sentences = [
            "The true figure is 4%",
            "This hasn't been true since 2019",
            "This would be true only if it had passed",
            "True, but only for pupils",
            "Correct attribution",
            "Not fake",
            "The party said so",
            "True or false?",
        ];
        assert_eq!(sentences.map(label_of), [None; 8]);
    }

    #[test]
    fn only_a_headline_that_rejects_a_claim_is_a_rating() {
        assert_eq!(in_headline("FAKE: Esk has banned bicycles"), Some(("FAKE", "Esk has banned bicycles")));
        for headline in
            ["Confirmed: Esk has banned bicycles", "Hoax: Esk has not banned bicycles", "Esk: a false dawn for all"]
        {
            assert_eq!(in_headline(headline), None);
        }
    }
}
