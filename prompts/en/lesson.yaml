# What `crossexam teach` and the worksheet say at each stage: a note on what it is for, and a question for the class.
# The worksheet's key also gives `look_for`, which may be left out.
# To change them, copy this file to prompts/en/lesson.yaml in your config folder.

claim:
  note: Before checking a claim, pin down exactly what it says.
  question: What would you need to see to believe it, or to reject it?
  look_for: >-
    A good answer names something that could be checked, such as a record, a measurement or a witness, and says what
    would count against the claim too.
first_vote:
  note: Count hands before anyone has seen the evidence. Not knowing is an honest answer.
  question: Going by your first instinct, what is this claim?
  look_for: >-
    Any vote will do here. It is only there to be compared with the second.
evidence:
  note: Each passage has a number, to cite it by. Being on the same subject is not the same as proving the claim.
  question: Who is the source, and how could they know?
  look_for: >-
    A good answer tells a source that saw, measured or decided the thing from one that only passes it on. A missing
    name or date is a reason for care.
opening:
  note: Each team makes its case. It was told which side to take, so confidence shows nothing.
  question: Which words come from a passage, and which did the team add?
  look_for: >-
    A good answer matches a phrase to its passage, and points to a word such as "clearly" or "proves" that is in none.
cross_examination:
  note: Each team probes the weakest step in the other's case.
  question: What does the team ask, and which passage could answer it?
  look_for: >-
    A good answer puts the question in plain words, and names a passage or sees that none would do. It may notice that
    a question takes its own answer for granted.
rebuttal:
  note: Each team must answer, or concede. Conceding a point is a sign of honesty.
  question: Does the reply rest on a passage, give way, or only argue?
  look_for: >-
    A good answer checks each passage that the reply cites. A team gives way when it concedes, or repeats what counts
    against it.
closing:
  note: Each team says what is left of its case.
  question: What does this team still have, apart from words?
  look_for: >-
    A good answer names the passages that are on the team's side, or sees that there are none.
second_vote:
  note: Count hands again. Changing your mind for a reason is the whole point.
  question: What is your vote now, and what moved you?
  look_for: >-
    Mark the reason, and not the vote. A good one names a passage, and not a feeling or a way with words.
reveal:
  note: A neural network weighed what you have seen. It gives a suggestion, and it can be wrong.
  question: Where does the machine differ from you, and who has the better reason?
  look_for: >-
    The better reason is the one that can be traced to a source that could know.
highlights:
  note: These sentences had most of the machine's attention. It does not judge whether their sources are honest.
  question: Would you have picked the same sentences?
  look_for: >-
    The best sentences speak to the very claim, and come from a source that could know.
opinions:
  note: Two other methods read the same evidence, and they need not agree.
  question: When checkers disagree, what should you do next?
  look_for: >-
    Go back to the sources, and find where the reasons part. Counting heads settles nothing.
answer:
  note: The last word comes with a reason that others can check.
  question: What will you do the next time you meet a claim like this?
  look_for: >-
    A good answer names a step: find the first source, check the date, or look for a second source before sharing.
