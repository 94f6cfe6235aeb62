//! The English wordings that part a debater's facts from the argument around them.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;

/// A passage as the subject of a verb, as in "passage [2]", "[1] and [3]" or "the evidence".
const SOURCE: &str = r"(?:
    (?: (?:the\ )? (?:evidence|passages?|sources?) (?:\ (?:provided|given))? (?:\ (?:in|from))? \s* )*?
    (?: \[[0-9,\s–-]+\] (?: ,?\s* (?:and\s+)? (?:passage\ )? \[[0-9,\s–-]+\] )*
      | (?:the\ )? (?:evidence|passages?|sources?) (?:\ provided)? ) )";
const SAYS: &str = r"(?: say | state | show | report | confirm | indicate | mention | note | add | suggest | explain
    | reveal | describe | highlight | prove | specif(?:y|ie) | tell(?:s?\ us) | clarif(?:y|ie) )";
const ADVERBS: &str = r"(?: (?: also | only | both | all | clearly | explicitly | directly | further | actually | merely
    | even | necessarily | definitively | conclusively | indeed | does ) \s+ )*";

fn built(source: &str) -> Regex {
    pattern(&format!("(?ix){source}").replace("SOURCE", SOURCE).replace("SAYS", SAYS).replace("ADVERBS", ADVERBS))
}

/// Each is the end of a clause. One that `infers` or `omits` also begins a comment on it, and one that `cites` the next.
pub static JOINT: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r#",["”]?\s+ (?<infers>
            which\ (?: \w+ly\ )? (?: suggest | impl | indicat | mean | show | support | contradict | confirm | prove
                | undermine | align | is\ (?:consistent|not) | does\ not | could | would | may | might )\w*
            | (?: \w+ly\ )? (?: suggest | imply | indicat | mean | show | support | contradict | confirm | prov
                | undermin | demonstrat | mak | leav | align )ing
            | so | thus | therefore | and\ (?:so|thus|therefore) | not\ (?:that|its|whether|necessarily|just|specifically|anything)
            | without\ \w+ing ) \b
        | \s and\  (?<omits> does(?:\ not|n['’]t) \s+ ADVERBS (?: SAYS | rule\ out | address | provide ) ) \b
        | ,\ (?:and|when)\  (?<cites> (?:passage\ )? \[ ) | \s by\ (?: stat | say | show | report | not )ing (?:\ that)? \s
        | ;\s+ | ,\s+ (?: but | while | whereas | yet | although | though | as | since ) \s | \s because\s"#,
    )
});
pub static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"^ (?: (?: however | but | and | yet | also | still | moreover | furthermore | additionally | meanwhile | first
                | second | besides | finally | indeed | instead | even\ so | on\ its\ own
                | in\ (?:fact|addition|closing|conclusion|summary|contrast|the\ end)
                | for\ (?:example|instance) | yes | no, ) [,:]?\s+
          | (?:so\ )? (?:I|we)\ (?:must\ )? (?:concede|accept|admit|agree|acknowledge|grant|know|maintain|hold)\ that\s+
          | what\ we\ (?:do\ )? know\ is\ that\s+
          | (?:the|my|our|their|one|another)\ (?:\w+\ ){0,2} (?:facts?|evidence|point|reason)
                (?:\ (?:for|against|to)\ [^,]*?)? \ (?:is|are)\ that\s+
          | .* \b (?: by | to | on | given | despite )\ the\ (?:fact|findings?)\ that\s+
          | .* \b (?:ignores?|overlooks?|leaves?\ out|omits?)\ (?:the\ fact\ )? that\s+ )*",
    )
});
/// An attribution at the end of a clause.
pub static CREDIT: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r",?\s+ \(? (?: (?:as\ )? (?:stated|shown|noted|reported|mentioned|confirmed|indicated)\ (?:in|by)
            | according\ to | (?:as\ )? per | in ) \s+ SOURCE \)? [.\s]* $",
    )
});
pub static ATTRIBUTED: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r#"(?: (?:according\ to|as\ (?:stated|shown|noted)\ in)\s+ SOURCE ,\s*
            | (?: SOURCE (?:,\ which)? | ^it | ^they ) \s+ ADVERBS SAYS s?
                (?: \s+that\s+ | [:,]?\s*["“] (?<quoted> [^"”]* ) | :\s* )
            | SOURCE \s+ ADVERBS (?: say | state | show | report | confirm | indicate ) s? \s+
            | ^it (?: \ (?:only|merely)\ (?:shows|mentions|states|gives) | (?:['’]s|\ is)\ about ) \s+
            | ^ SOURCE \s+ ADVERBS mentions? \s+ | \bits\ (?:writer|author)\ knows\ that\s+ )
        (?<words> .* )"#,
    )
});
/// A citation with a word to introduce it, as in "the minutes (evidence [4]) show".
pub static ASIDE: LazyLock<Regex> =
    LazyLock::new(|| built(r"\( (?: evidence | passages? | sources? ) \s* (?<marks> \[ [^()]* \] ) \)"));
/// A passage's number without its brackets.
pub static UNBRACKETED: LazyLock<Regex> = LazyLock::new(|| {
    built(r"\b (?<word> evidence | passage ) \ \#? (?<number> [0-9]{1,2} ) (?<end> \) | [,.](?:\s|$) | \ SAYS )")
});
/// The same in round brackets, where it ends a clause.
pub static IN_ROUND_BRACKETS: LazyLock<Regex> = LazyLock::new(|| built(r"\( (?<number> 1?[0-9] ) \) (?<end> [,.;] )"));
/// What a passage leaves out, in "[1] only gives the rent, not the deposit".
pub static LEFT_OUT: LazyLock<Regex> = LazyLock::new(|| {
    built(r"^ (?<given> .*? \b(?: (?:only|merely)\ (?: SAYS | give ) s? \ (?:the|an?) | about )\ [^,]* ) ,\ not\ .*")
});
/// The start of "[1] only says that it rained, not that the dam burst".
pub static ONLY_SAYS: LazyLock<Regex> =
    LazyLock::new(|| built(r"(?: SOURCE | \bit ) \ (?:only|merely)\ (?: SAYS s? | implies ) \b"));
/// The end of that sentence, which is what the passage is said to lack.
pub static NOT_THAT: LazyLock<Regex> =
    LazyLock::new(|| built(r"^ not\ (?:necessarily\ |specifically\ )? that\  (?<words> .* )"));
/// A word on the claim at the end of a clause, which would otherwise all pass for argument.
pub static ON_THE_CLAIM: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r",\ (?: which | contrary\ to | as\ opposed | unlike | in\ line | consistent | not | \w+ing ) \b [^,]* \bthe\ claim\b .*",
    )
});
/// A conclusion that is put as a fact, and not as a suggestion.
pub static CONCLUDES: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"^ (?: (?: (?: this | that | these | which ) (?:\ facts?)? \s+ )? ADVERBS
                (?: show | indicat | confirm | prov | mean | demonstrat | impl[yi] ) (?: e | e?s | ing ) ? \s+that
            | meaning | (?:and\ )? (?: so | thus | therefore | hence ) ,? ) \s+ (?<words> .* )",
    )
});
pub static SILENT: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"(?: (?: SOURCE | ^they ) \s+ (?:do|does|did)(?:\ not|n['’]t)
            | ^it\ does(?:\ not|n['’]t) \s+ ADVERBS
                (?: (?: SAYS | establish | provide\ evidence ) \s+(?:that|if|whether)\s+ (?<its> .* )
                  | (?: SAYS | address | provide | establish | mean | rule\ out | give | compare ) \b )
            | ^(?:nobody|no\ one)\ has\ (?:shown|proved)\b | ^nothing\ (?: SAYS | establishe )s\b
            | (?: ^ | \bthere\ (?:is|are|was)\  ) (?:no|none\ of\ the|neither)
                \ (?:\w+\ )?(?:evidence|passages?|sources?|information|mention)\b )
        (?: \s+ ADVERBS SAYS s? \s+(?:that|if|whether)\s+ (?<words> .* ) )?",
    )
});
pub static TAKES_A_SIDE: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"^ SOURCE \s+ ADVERBS (?: (?<bears_out> confirm|prove ) | contradict|refute|disprove ) s?
            \s+ (?: (?:the|this)\ claim | it\b )",
    )
});
/// What a question takes for granted, as far as its first aside. The entailment model does not mind the lost "did".
pub static GRANTED: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"\b (?: why | how\ come ) \ (?: do | does | did ) \  (?<words> .*? )
        (?: ,\s | \ (?: when | despite | if | rather )\b | \? | $ )",
    )
});
pub static ASKS_FOR_EVIDENCE: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"\b (?: what | which | any ) \ (?:\w+\ )? (?: evidence | passages? | sources? ) \b | ^ (?:where\ )? do(?:es)? \  SOURCE",
    )
});
/// It orders two passages by their dates, which neither states by itself.
pub static IN_ORDER: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"\b (?: (?<had> had ) \ (?: earlier | previously )
            | (?: originally | initially | later ) \ (?<told> said | reported | corrected | admitted | denied ) ) \b",
    )
});
/// A passage's own writer, who is seldom named in it.
pub static ITS_WRITER_SAID: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"^ (?: it | the\ (?: (?:news)?paper | outlet | site | company | firm | agency | article | notice | report ) )
        \ (?: \w+ly\ | later\ | has\ )? (?: said | says | reported | reports | stated | acknowledged | admitted ) \ (?:that\ )?
        (?<words> (?: \S+\ ){3} .* )",
    )
});
pub static IT_SAYS: LazyLock<Regex> = LazyLock::new(|| {
    built(r"^it\ ADVERBS (?: not\  | doesn['’]t\  )? ADVERBS SAYS s? \b | \bits\ (?:writer|author)\b")
});
pub static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["“]([^"“”]*)["”]"#));
pub static THE_CLAIM: LazyLock<Regex> =
    LazyLock::new(|| built(r"\b (?: the | this | their | your | my | our ) \ claim\b"));
pub static OF_THE_SPEAKERS: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"^ (?: (?:so\ )? (?: both | neither )\ (?:sides?|teams?) | missing\ (?:is|are) | (?:all\ )? the\ sources
            | the\ (?:proponent|opponent)\ (?: never | did\ not | failed ) ) \b",
    )
});
/// It speaks of the debate, or of what might be.
pub static ARGUES: LazyLock<Regex> = LazyLock::new(|| {
    built(
        r"\b(?: claim(?:'s|’s)? | I | we | you | your | our | my | opponents? | proponents? | other\ side | debate
            | arguments? | passages? | (?: the | this | any | no | direct )\ evidence
            | (?-i: may ) | might | could | would | should | (?:is|it.s)\ possible | possibly | perhaps
            | unclear | unproven | unknown | whether )\b
        | \b(?: (?: both | neither | either | other | each )\ (?:sides?|teams?) | the\ sources | cross-examination
            | (?:the|its|their)\ case\ (?:that|for|against|does|rests|stands|fails) | questions?\ .{0,20} (?:un)?answered
            | missing\ evidence | (?: methods? | figures | reports | details | data )\ .{0,60} (?:is|are)\ (?:still\ )? missing
            | (?:is|are)\ not\ (?: given | mentioned | stated | specified )
            | (?:more|less)\ (?: reliable | credible | authoritative )
            | unresolved | plausible | premature | settles?\ (?:little|nothing|it|the\ (?:matter|point)) | supersedes? )\b
        | ^(?: this | that | these | if | without | evidence )\b | ^nothing\ .{0,20} (?:missing|remains|depends)  | ^it\ (?:cannot|can|does\ not|does)$
        | ^(?:it\ )? ADVERBS (?: provides | supports | suggests | implies | contradicts | helps | addresses )\b",
    )
});
