# Prompts for a small model, such as the built-in one. docs/customising.md explains the fields.
#
# A small model does better when it gives the key fact before its answer (`lead`, `conclusion`). Where it answers at
# once, it has a habit of giving one answer, which `bias` evens out.

shared:
  system: You are a careful fact-checker. Answer briefly, in plain sentences.
  claim: |
    Claim{% if claim.speaker %} by {{ claim.speaker }}{% endif %}{% if claim.date %} ({{ claim.date }}){% endif %}: {{ claim.text }}
  evidence: |
    {% if passages %}
    <evidence>
    {% for passage in passages %}
    {% set source = [passage.doubt] if passage.continues else [passage.site, passage.doubt, passage.date] %}
    [{{ passage.id }}] {% if source | select | list %}({{ source | select | join(", ") }}) {% endif %}{{ passage.text }}
    {% endfor %}
    </evidence>
    {% else %}
    No evidence is available.
    {% endif %}

tasks:
  intake:
    reads: nothing
    ask: |
      Label each statement as news, opinion or prediction.
      "The senator stole $2 million" is news.
      "Jazz is the best music" is opinion.
      "Robots will rule the world by 2090" is prediction.
      "Onions cure the flu" is news.
      "Taxes should be lower" is opinion.
      "The city will close the bridge on Monday" is news.
      Now label this one: "{{ claim.text }}"
    lead: That statement is
    choices:
      - { name: claim, say: news }
      - { name: opinion, bias: -3.3 }
      - { name: prediction, bias: -2.5 }

  plan:
    ask: |
      A fact-checker can use the {{ tool.title }} test. {{ tool.rule }}
      Would that test help with this claim?
    choices:
      - { name: "yes", say: "Yes" }
      - { name: "no", say: "No" }

  political:
    ask: What is this claim about?
    lead: Its main topic is
    choices:
      - { name: "yes", say: politics }
      - { name: "no", say: science, bias: 1.5, bias_on: { SmolLM3-3B: 4.5 } }

  checklist:
    ask: |
      {% set bearing = {"clear": "confirms", "warning": "conflicts with", "unsure": "does not settle"} %}
      Findings:
      {% for observation in observations if not observation.cue %}
      - {{ observation.title }} {{ bearing[observation.signal] }} the claim: {{ observation.text }}
      {% endfor %}
      Cues in the claim itself, which prove nothing:
      {% for observation in observations if observation.cue %}
      - {{ observation.title }}: {{ "suspect" if observation.signal == "warning" else "no warning" }}
      {% endfor %}
      In one sentence, compare the findings with the claim.
    tokens: 36
    conclusion: &verdict "Verdict (true, false or unproven):"
    choices: &verdicts [{ name: "true", say: "True" }, { name: unproven, say: Unproven }, { name: "false", say: "False" }]

  referent:
    reads: nothing
    ask: |
      <text>{{ before }} {{ sentence }}</text>
      In the last sentence, who or what is "{{ pronoun }}"? Copy the name from the text.
    lead: 'It refers to'
    tokens: 8

  searches:
    reads: nothing
    ask: |
      Write short search queries to check each fact in a claim. Keep its names, its figures and its language.
      Claim: The Esk bridge opened late and cost $9m
      Queries: Esk bridge opening date; Esk bridge final cost $9m; Esk bridge delay.
      Claim: {{ claim.text }}
    lead: "Queries:"
    tokens: 30

  query:
    reads: evidence
    ask: |
      {% if their_turns %}
      Someone asks: "{{ their_turns[-1] }}"
      What fact about the claim is still missing?
      {% else %}
      What record would {{ "confirm" if assigned == "true" else "disprove" }} the claim?
      {% endif %}
      Write a single search query for it, in under eight words. Name the subject.
    lead: "Query:"
    tokens: 14

  # Left to choose, both teams argue from the most striking passage, whichever side it is on. Asked what a passage
  # against it leaves open, a team denies what that says, so it questions the source instead.
  opening:
    reads: evidence
    ask: |
      {% if target in theirs %}
      In a few words, which detail of passage [{{ target }}] would a careful reader check for themselves?
      {% elif target %}
      In one short sentence, say what passage [{{ target }}] lacks as proof of the claim. Invent nothing.
      {% else %}
      {% for passage in passages if passage.id == closest %}
      Look only at passage [{{ closest }}]: "{{ passage.text }}"
      Give its main point in one short sentence. Then {{ "relate it to the claim" if closest in helpful else "name the fact that is still missing" }}. Invent nothing.
      {% else %}
      You have no sources, so state no facts. In one sentence, say why the claim {{ "could be true" if assigned == "true" else "should be doubted" }}.
      {% endfor %}
      {% endif %}
    lead: |
      {% if target %}
      The other side will rely on [{{ target }}].
      {% elif closest %}
      [{{ closest }}] says that
      {% else %}
      {{ "It could well be that" if assigned == "true" else "The claim should be doubted until" }}
      {% endif %}
    then: |
      {% if target in theirs %}
      Before you trust it, ask how its writer knows that
      {% elif closest and assigned == "true" %}
      {{ "That makes the claim likelier, because" if closest in helpful else "That leaves room for the claim. What we still need is a record of" }}
      {% elif closest %}
      {{ "That counts against the claim, because" if closest in ours else "But that does not prove the claim, because" }}
      {% endif %}
    tokens: 64

  # Asked whether a passage "rules out that" something is so, it often puts the question the wrong way round.
  cross_examination:
    reads: evidence
    ask: |
      {% if not their_cites or their_target %}
      Someone argues that this claim is {{ opposite }}: "{{ claim.text }}"
      Ask them, in one short question that keeps to the claim's words, for their source.
      {% elif ours %}
      Someone argues that the claim is {{ opposite }}. Put passage [{{ ours[0] }}] to them, in one short question.
      {% elif their_cites[0] in theirs %}
      Someone argues that the claim is {{ opposite }}: "{{ their_turns[-1] }}"
      Ask them one short question about a likely way in which the claim could still be {{ assigned }}, such as a later change or a mistake.
      {% else %}
      Someone argues that the claim is {{ opposite }}: "{{ their_turns[-1] }}"
      You have said: "{{ our_turns[-1] }}"
      Ask them one short yes-or-no question about the one detail of the claim that their passage fails to settle.
      {% endif %}
    lead: |
      {% if not their_cites or their_target %}
      What record have you {{ "against the claim that" if assigned == "true" else "to show that" }}
      {% elif ours %}
      How do you explain [{{ ours[0] }}], which says that
      {% elif their_cites[0] in theirs %}
      Does [{{ their_cites[0] }}] rule out the possibility that
      {% else %}
      Does [{{ their_cites[0] }}] {{ "say anything about" if assigned == "true" else "actually say that" }}
      {% endif %}
    tokens: 20

  # It gives in to whatever follows "or does it only", so it answers the bare question. Asked to defend its side, it
  # writes "the claim is false because", and then the facts of either side.
  rebuttal:
    reads: evidence
    ask: |
      {% if is_confronted and ours %}
      Compare passages [{{ asked_about }}] and [{{ ours[0] }}]: their dates, their sources, and whom they are about. A correction or a later report counts most.
      Is [{{ asked_about }}] better evidence on this claim than [{{ ours[0] }}]? Answer yes or no, and then say why in one short sentence.
      {% elif is_confronted %}
      Is passage [{{ asked_about }}] about a different place, person or time than the claim is?
      Answer yes or no, and then say why in one short sentence.
      {% elif asked_about and not target %}
      {% for passage in passages if passage.id == asked_about %}
      Passage [{{ passage.id }}] reads: "{{ passage.text }}"
      {% endfor %}
      {{ their_turns[-1] | replace(" actually ", " ") | split(", or ") | first | trim("?") }}?
      Answer yes or no, and then say why in one short sentence.
      {% else %}
      You are asked: "{{ their_turns[-1] }}"
      Have you a source for it? Answer yes or no. Then, in one short sentence, say {{ "what it says" if helpful + found else "what source would settle it" }}.
      {% endif %}
    choices:
      - name: "yes"
        say: "Yes"
        then: |
          {% if is_confronted and ours %}
          We grant that [{{ asked_about }}] is better evidence than our [{{ ours[0] }}], because
          {% elif is_confronted %}
          [{{ asked_about }}] does not settle it, because it is about
          {% elif asked_about and not target %}
          Yes, [{{ asked_about }}] says that
          {% elif helpful + found %}
          We have found [{{ (helpful + found)[0] }}], which says that
          {% else %}
          {{ "We have none yet, and would need" if assigned == "true" else "We have none, but it is for you to prove the claim. We would want to see" }}
          {% endif %}
      - name: "no"
        say: "No"
        then: |
          {% if is_confronted and ours %}
          Our [{{ ours[0] }}] is better evidence than [{{ asked_about }}], because
          {% elif is_confronted %}
          We cannot explain it, unless [{{ asked_about }}] is wrong. We would want a second source on whether
          {% elif asked_about and not target %}
          No, [{{ asked_about }}] only says that
          {% elif helpful + found %}
          The nearest that we have found is [{{ (helpful + found)[0] }}], which says that
          {% else %}
          {{ "We have none yet, and would need" if assigned == "true" else "We have none, but it is for you to prove the claim. We would want to see" }}
          {% endif %}
    then: |
      {% for passage in (helpful | select("in", found) | list) + helpful if asked_about and passage not in our_cites %}
      {% if loop.first %}There is also [{{ passage }}], which says that{% endif %}
      {% endfor %}
    tokens: 48

  # It is not told its side until it has made up its mind, and then it holds or concedes by its own choice. It gives
  # in too readily, so it may not where nothing is against it, or where it has just preferred its own source. It cannot
  # do sums, so it is given code's, or leaves them open.
  closing:
    reads: counting
    ask: |
      {% for sum in sums %}
      Note that {{ sum.note }}.
      {% endfor %}
      Check this claim: "{{ claim.text }}"
      {% if passages %}
      Rumours and accusations prove nothing, nor do facts about another place, person or year. Official and later sources count most.
      Every part of it must hold. If a passage disproves a part, or says that it is unknown, that decides it.
      First give the fact from the evidence that decides it. Then say what follows.
      {% else %}
      State no facts. In one sentence, say what record would show that it is {{ assigned }}.
      {% endif %}
    lead: '{% if not passages %}With no sound evidence, we would need{% elif assigned == "true" %}In the end, the key fact is that{% else %}The deciding fact is that{% endif %}'
    tokens: 60
    conclusion: "Verdict on the whole claim (true, false or unproven):"
    choices:
      - name: "true"
        say: "True"
        bias: -1
        then: |
          {% for sum in sums if "=" in sum.text %}That is, {{ sum.text }}. {% endfor %}
          {%- if passages and calls_for_a_sum and not sums %}So it comes down to whether
          {%- elif passages and assigned == "true" %}So we hold that the claim is true.
          {%- elif not sums and ours and our_turns[-1] is startingwith("Our [") %}But [{{ ours[0] }}] disagrees, so we do not concede.
          {%- elif sums or theirs %}So we concede that the claim is true.
          {%- elif passages %}We do not concede, since no reliable passage says{% endif %}
      - name: unproven
        say: Unproven
        then: '{% if passages %}{{ "We admit that we have not proved the claim" if assigned == "true" else "The other side has not proved the claim" }}. No reliable passage says{% endif %}'
      - name: "false"
        say: "False"
        bias: -1.5
        then: |
          {% for sum in sums if "=" in sum.text %}That is, {{ sum.text }}. {% endfor %}
          {%- if passages and calls_for_a_sum and not sums %}So it comes down to whether
          {%- elif passages and assigned == "false" %}So we hold that the claim is false.
          {%- elif not sums and ours and our_turns[-1] is startingwith("Our [") %}But [{{ ours[0] }}] disagrees, so we do not concede.
          {%- elif sums or theirs %}So we concede that the claim is false.
          {%- elif passages %}We do not concede, since no reliable passage says{% endif %}

  # Told to say what is still unknown, it makes something up where nothing is. Of two sources, it reports one.
  synthesis:
    reads: evidence
    ask: |
      {% if supporting and refuting %}
      In one short sentence, give the main point of passage [{{ supporting[0] }}] alone. In another, give that of [{{ refuting[0] }}].
      {% else %}
      {% for turn in turns[-2:] %}
      {{ turn.side }}: {{ turn.text }}
      {% endfor %}
      Sum up this debate fairly in two short sentences, citing the passages like [1].
      {% endif %}
    lead: '{% if supporting and refuting %}[{{ supporting[0] }}] says that{% elif passages %}The passages show that{% endif %}'
    then: '{% if supporting and refuting %}But [{{ refuting[0] }}] says that{% endif %}'
    tokens: 70
    conclusion: *verdict
    choices:
      - { name: "true", say: "True" }
      - { name: unproven, say: Unproven, then: What is still unknown is }
      - { name: "false", say: "False" }

  # Unless it starts with the claim's first word, it copies the examples.
  split:
    reads: nothing
    ask: |
      Rewrite a claim as one full sentence for each separate fact. Keep its words. If it states one fact, copy it.
      "The bridge opened on time and cost $9m" becomes: The bridge opened on time. The bridge cost $9m.
      "Entry is free for pupils and for nurses" becomes: Entry is free for pupils. Entry is free for nurses.
      "Peru and Chile signed a treaty on oil and gas" becomes: Peru and Chile signed a treaty on oil and gas.
      Now rewrite this one: "{{ claim.text }}"
    lead: '{{ claim.text | split(" ") | first }}'
    tokens: 100

  reading:
    reads: evidence
    ask: |
      {% for correction in corrections %}
      Note that {{ correction }}.
      {% endfor %}
      Check this claim: "{{ claim.text }}"
      Rumours and accusations prove nothing, nor do facts about another place, person or year. Official and later sources count most.
      First give the key fact. Then compare it with what the claim means, working out any figures. End with true, false or unproven. Use at most three short sentences.
    lead: The key fact is that
    tokens: 130
    conclusion: *verdict
    choices: *verdicts

  missing:
    reads: evidence
    ask: The evidence does not settle this claim. In a few words, what record or source would?
    lead: A
    tokens: 18

  question:
    reads: evidence
    ask: |
      You argue that the claim is {{ assigned }}. The fact-checker asks you: "{{ question }}"
      Answer the question, using only the evidence.
    tokens: 60
    temperature: 0.3

  intuitive:
    reads: evidence
    ask: |
      {% if passages %}
      Check the claim in two short sentences: give the key fact, and compare it with the claim.
      {% else %}
      In one short sentence that states no fact, say whether the claim is likely.
      {% endif %}
    lead: "{% if passages %}The key fact is that{% else %}It seems{% endif %}"
    tokens: 56
    temperature: 0.7
    conclusion: *verdict
    choices: *verdicts

  informed:
    reads: evidence
    ask: Suppose that the claim is {{ label }}. In one sentence, give the best honest reason to think so. Invent nothing.
    lead: The claim is
    tokens: 32
    choices:
      - { name: "true", then: "{% if passages %}According to the evidence,{% else %}It could be argued that{% endif %}" }
      - { name: "false", then: "{% if passages %}According to the evidence,{% else %}It could be argued that{% endif %}" }

  advisor:
    ask: |
      {% for analysis in analyses %}
      One analyst says it is {{ analysis.label }}. {{ analysis.text }}
      {% endfor %}
      In general terms, with no names, what kind of mistake could lead them to disagree?
    lead: |
      {% if first_query %}A fact-checker should always check whether{% else %}The mistake would be to{% endif %}
    tokens: 22

  score:
    reads: evidence
    ask: |
      An analyst says the claim is {{ analysis.label }}. {{ analysis.text }}
      Keep this lesson in mind: {{ experience.explanation }}
      Is the analyst right?
    choices:
      - { name: "10", say: "Yes" }
      - { name: "1", say: "No" }

  consistency:
    ask: |
      An analyst wrote: "{{ reasoning }}"
      What does the analyst make of the claim?
    lead: *verdict
    choices: *verdicts

  # Shown the evidence, a small model writes about the case; shown examples, it copies them.
  reflect:
    reads: nothing
    ask: |
      Claim: {{ claim.text }}
      Wrong analysis: The claim is {{ wrong.label }}. {{ wrong.text }}
      Right analysis: The claim is {{ right.label }}. {{ right.text }}
      Write a short lesson for checking other claims: the kind of trap that the wrong analysis fell into, and a test for it.
      Use general words only, with no names, places or numbers.
    lead: '{{ "In general, the trap is to confuse a" if again else "The trap is to mistake" }}'
    then: To test for it, ask whether
    tokens: 40

  keyword:
    reads: nothing
    ask: |
      "{{ explanation }}"
      Give this lesson a title of three or four words.
    lead: "Title:"
    tokens: 6

  safeguard:
    reads: evidence
    ask: |
      Keep this in mind: {{ experience.explanation }}
      Check the claim in two short sentences: give the key fact, and compare it with the claim.
    lead: The key fact is that
    tokens: 56
    conclusion: *verdict
    choices: *verdicts

  # The last two serve only `eval`: its baselines, and its judge when the Analysis Agent is taken out.
  reasoning:
    reads: evidence
    ask: Is the claim true or false?
    lead: Let us think step by step. First,
    tokens: 70

  answer:
    reads: evidence
    ask: |
      {% for turn in turns %}
      {{ turn.side }}: {{ turn.text }}
      {% endfor %}
      {{ reasoning or "" }}
      Is the claim true or false?
    lead: The claim is
    choices:
      - { name: "true", bias: 0.5 }
      - { name: "false" }
