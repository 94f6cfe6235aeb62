# RoE's shipped bank, which docs/learning.md describes. No entry names a person, place or organisation.

origin: model-written starter
experiences:
- keyword: A proposal is no decision
  explanation: A plan, a bill or a draft was taken for something done. Check whether it was approved and has come into force.
- keyword: Same topic is not support
  explanation: A passage on the same subject was counted as proof. Ask whether it states the very thing that is claimed.
  advantage: 4.0
  trials: 2
- keyword: Silence is not refutation
  explanation: A claim was called false because the evidence did not mention it. Missing information leaves a claim open.
  advantage: 0.0
  trials: 1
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
  advantage: 0.0
  trials: 1
- keyword: Satire is not news
  explanation: A joke or parody was taken as a report. Check whether the first publisher writes fiction.
  advantage: 2.0
  trials: 1
- keyword: Surprising can be true
  explanation: A well-documented claim was rejected for sounding odd. Direct evidence outweighs a feeling of implausibility.
  advantage: 1.5
  trials: 2
- keyword: Plausible can be false
  explanation: A claim was accepted because it fitted expectations. Sounding reasonable is no substitute for a source.
  advantage: 5.333
  trials: 3
- keyword: Tone is not truth
  explanation: A claim was judged by its dramatic or calm wording. Verify the facts under the style.
- keyword: Check who did it
  explanation: The event was real but credited to the wrong person or body. Match the actor as well as the action.
  advantage: 4.5
  trials: 2
- keyword: Check the place
  explanation: Something from one place was reported as happening in another. Confirm the location.
  advantage: 0.0
  trials: 2
- keyword: Watch for a negation
  explanation: A small word such as not or no reversed the evidence's meaning and was overlooked. Reread what is affirmed and what is denied.
- keyword: Every part must hold
  explanation: One true part made a compound claim look true. Check each part separately.
- keyword: Allow fair rounding
  explanation: A sound claim was rejected over an approximate figure. Ask whether the difference changes the point.
  advantage: 0.0
  trials: 1
- keyword: Prefer the primary source
  explanation: A second-hand account was trusted over the official record or original study. Go to the source nearest the facts.
- keyword: One study is not a consensus
  explanation: An early or small study was presented as settled science. See what the wider research and expert bodies find.
- keyword: Lab results are not cures
  explanation: An effect in cells or animals was claimed as a treatment for people. Look for clinical trials.
- keyword: Look at the whole trend
  explanation: A short period or a single region was picked to deny a long-term pattern. Check the full record.
- keyword: Rates are not totals
  explanation: A count was confused with a percentage or a figure per person. Check what is measured and against what base.
  advantage: 2.333
  trials: 6
- keyword: Compare like with like
  explanation: Figures with different definitions or periods were set side by side. Make sure that the comparison is fair.
  advantage: 0.0
  trials: 1
- keyword: Use the latest evidence
  explanation: An outdated report was preferred to a later update or correction. Order conflicting sources by date.
  advantage: 1.111
  trials: 9
- keyword: Judge it as of its date
  explanation: A claim was tested against events that came afterwards. Use what was so when it was made.
  advantage: 0.0
  trials: 2
- keyword: An allegation is no finding
  explanation: An accusation or investigation was reported as proven guilt. Check what was established, and by whom.
- keyword: An anecdote is no pattern
  explanation: One story was used to prove a general rule. Look for representative data.
- keyword: Check the picture's origin
  explanation: A real photograph or video was given a false caption, or was altered. Find where it first appeared.
- keyword: Beware of imitation
  explanation: A forged notice or a look-alike site passed as official. Confirm it through the body's own channels.
- keyword: Copies count once
  explanation: Many reports from a single origin were counted as many witnesses. Count independent sources.
- keyword: Big news leaves traces
  explanation: A major event was believed on one obscure post. If it were real, officials and established outlets would have reported it.
- keyword: Do not invent support
  explanation: The analysis relied on details that are in no passage. Keep to what the evidence says.
- keyword: Face the contrary passage
  explanation: The analysis cited what agreed with it and ignored a direct contradiction. Account for the strongest evidence on the other side.
  advantage: 0.0
  trials: 1
- keyword: Check firsts and superlatives
  explanation: Something notable was called the first, largest or only one. Look for an earlier or larger case.
- keyword: Read the rule's scope
  explanation: A law or policy with limits and exceptions was described as applying to everyone. Check whom and what it covers.
- keyword: Proportion vs. Total
  explanation: The trap is to mistake the total number of foreigners (those with foreign passports and those born abroad) for the proportion of the population they represent. To test for it, ask whether the claim is about the total number of foreigners or their proportion of the population.
  origin: learned by SmolLM3-3B from cases/training.jsonl
  advantage: 2.0
  trials: 2
- keyword: Understanding Percentage Increases vs. Doubling
  explanation: The trap is to mistake a percentage increase for a doubling. To test for it, ask whether the increase is exactly twice the original price.
  origin: learned by SmolLM3-3B from cases/training.jsonl
  advantage: 8.0
  trials: 1
