# RoE's shipped bank, which docs/learning.md describes. A language model wrote it from general knowledge of
# fact-checking errors. No entry names a person, place or organisation.

origin: model-written starter
experiences:
- keyword: A proposal is no decision
  explanation: A plan, a bill or a draft was taken for something done. Check whether it was approved and has come into force.
- keyword: Check the number itself
  explanation: The evidence told the same story with a different figure. Compare amounts, units and scale before accepting a claim.
  advantage: 1.0
  trials: 7
- keyword: Check the date
  explanation: An old event was passed off as new, or a date was wrong. Compare when it happened with when the claim says it did.
  advantage: 0.571
  trials: 7
- keyword: Same topic is not support
  explanation: A passage on the same subject was counted as proof. Ask whether it states the very thing that is claimed.
  advantage: 0.333
  trials: 3
- keyword: Silence is not refutation
  explanation: A claim was called false because the evidence did not mention it. Missing information leaves a claim open.
- keyword: Repeating is not confirming
  explanation: A source that only reported the claim was treated as verifying it. Look for someone with direct knowledge.
  advantage: 0.4
  trials: 5
- keyword: Mind words like all and never
  explanation: Evidence for some cases was stretched to every case. One exception defeats an absolute claim.
- keyword: Correlation is not cause
  explanation: Two things that happened together were read as one causing the other. Look for evidence that rules out other causes.
- keyword: Trace the quotation
  explanation: Words were credited to a person with no record of them being said. Find the transcript or recording.
- keyword: Read the quotation in context
  explanation: Real words were cut so that their meaning changed. Read what came before and after.
- keyword: Satire is not news
  explanation: A joke or parody was taken as a report. Check whether the first publisher writes fiction.
- keyword: Surprising can be true
  explanation: A well-documented claim was rejected for sounding odd. Direct evidence outweighs a feeling of implausibility.
  advantage: 5.0
  trials: 1
- keyword: Plausible can be false
  explanation: A claim was accepted because it fitted expectations. Sounding reasonable is no substitute for a source.
  advantage: 0.0
  trials: 1
- keyword: Tone is not truth
  explanation: A claim was judged by its dramatic or calm wording. Verify the facts under the style.
- keyword: Check who did it
  explanation: The event was real but credited to the wrong person or body. Match the actor as well as the action.
- keyword: Check the place
  explanation: Something from one place was reported as happening in another. Confirm the location.
- keyword: Watch for a negation
  explanation: A small word such as not or no reversed the evidence's meaning and was overlooked. Reread what is affirmed and what is denied.
  advantage: 1.5
  trials: 2
- keyword: Every part must hold
  explanation: One true part made a compound claim look true. Check each part separately.
- keyword: Allow fair rounding
  explanation: A sound claim was rejected over an approximate figure. Ask whether the difference changes the point.
  advantage: 1.0
  trials: 1
- keyword: Different words, same fact
  explanation: A paraphrase was mistaken for a contradiction. Compare meanings and not just wording.
  advantage: 3.5
  trials: 2
- keyword: Prefer the primary source
  explanation: A second-hand account was trusted over the official record or original study. Go to the source nearest the facts.
  advantage: 0.0
  trials: 1
- keyword: One study is not a consensus
  explanation: An early or small study was presented as settled science. See what the wider research and expert bodies find.
- keyword: Lab results are not cures
  explanation: An effect in cells or animals was claimed as a treatment for people. Look for clinical trials.
- keyword: Look at the whole trend
  explanation: A short period or a single region was picked to deny a long-term pattern. Check the full record.
  advantage: 1.0
  trials: 1
- keyword: Rates are not totals
  explanation: A count was confused with a percentage or a figure per person. Check what is measured and against what base.
  advantage: 0.333
  trials: 3
- keyword: Compare like with like
  explanation: Figures with different definitions or periods were set side by side. Make sure that the comparison is fair.
  advantage: 0.0
  trials: 1
- keyword: Use the latest evidence
  explanation: An outdated report was preferred to a later update or correction. Order conflicting sources by date.
  advantage: 0.875
  trials: 8
- keyword: Judge it as of its date
  explanation: A claim was tested against events that came afterwards. Use what was so when it was made.
  advantage: 0.0
  trials: 2
- keyword: An allegation is no finding
  explanation: An accusation or investigation was reported as proven guilt. Check what was established, and by whom.
- keyword: A forecast is no fact
  explanation: A projection or possibility was stated as certain. Keep the source's hedges.
  advantage: 0.0
  trials: 2
- keyword: An anecdote is no pattern
  explanation: One story was used to prove a general rule. Look for representative data.
- keyword: Check the picture's origin
  explanation: A real photograph or video was given a false caption, or was altered. Find where it first appeared.
- keyword: Beware of imitation
  explanation: A forged notice or a look-alike site passed as official. Confirm it through the body's own channels.
- keyword: Copies count once
  explanation: Many reports from a single origin were counted as many witnesses. Count independent sources.
  advantage: 0.0
  trials: 1
- keyword: Big news leaves traces
  explanation: A major event was believed on one obscure post. If it were real, officials and established outlets would have reported it.
  advantage: 0.0
  trials: 1
- keyword: Do not invent support
  explanation: The analysis relied on details that are in no passage. Keep to what the evidence says.
- keyword: Face the contrary passage
  explanation: The analysis cited what agreed with it and ignored a direct contradiction. Account for the strongest evidence on the other side.
  advantage: 1.0
  trials: 5
- keyword: Check firsts and superlatives
  explanation: Something notable was called the first, largest or only one. Look for an earlier or larger case.
- keyword: Read the rule's scope
  explanation: A law or policy with limits and exceptions was described as applying to everyone. Check whom and what it covers.
