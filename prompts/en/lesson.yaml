# What `crossexam teach` and the worksheet say at each stage: a note on what it is for, and a question for the class.
# To change them, copy this file to prompts/en/lesson.yaml in your config folder.

claim:
  note: Before checking a claim, pin down exactly what it says.
  question: What would you need to see to believe it, or to reject it?
first_vote:
  note: Count hands before anyone has seen the evidence. Not knowing is an honest answer.
  question: Going by your first instinct, what is this claim?
evidence:
  note: Both teams get the same numbered passages. Being on the same subject is not the same as proving the claim.
  question: Who is the source, and how could they know?
opening:
  note: Each team makes its case. It was told which side to take, so confidence shows nothing.
  question: Which words come from a passage, and which did the team add?
cross_examination:
  note: Each team probes the weakest step in the other's case.
  question: Is that a fair question? What would you have asked?
rebuttal:
  note: Each team must answer, or concede. Conceding a point is a sign of honesty.
  question: Did the team answer the question, or change the subject?
closing:
  note: Each team says what is left of its case.
  question: What does this team still have, apart from words?
second_vote:
  note: Count hands again. Changing your mind for a reason is the whole point.
  question: What is your vote now, and what moved you?
reveal:
  note: A neural network scored the evidence and the debate. It gives a suggestion, and it can be wrong.
  question: Where does the machine differ from you, and who has the better reason?
highlights:
  note: These sentences had most of the machine's attention. It does not judge whether their sources are honest.
  question: Would you have picked the same sentences?
opinions:
  note: Two other methods read the same evidence, and they need not agree.
  question: When checkers disagree, what should you do next?
answer:
  note: A person has the last word, and gives a reason that others can check.
  question: What will you do the next time you meet a claim like this?
