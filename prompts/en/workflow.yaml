# FactAgent's tools, in the order shown. docs/customising.md explains the fields.

design: expert # or self-designed: the model chooses among the tools for each claim
decision: checklist # or majority: each tool has a vote

tools:
  - name: search
    title: Search
    needs: [evidence]
    checklist: Reports that conflict with the claim count against it; reports that confirm it count for it.
    compact:
      reads: evidence
      ask: >-
        Does any passage conflict with the claim, or confirm all of it? In two short sentences, give the key fact, and
        compare it with the claim.
      lead: The key fact is that
      tokens: 64
      conclusion: "So the claim is (true, false or unproven):"
      choices: [{ name: clear, say: "True" }, { name: warning, say: "False" }, { name: unsure, say: Unproven }]
    full:
      reads: evidence
      ask: >-
        Does any passage conflict with the claim? Cite it. Choose warning if one does, clear if the passages confirm
        the claim, and unsure if they do neither.
      tokens: 60
      choices: &signals [{ name: clear }, { name: warning }, { name: unsure }]

  - name: commonsense
    title: Commonsense
    cue: true
    checklist: A claim that defies common knowledge, or reads like gossip, is more likely to be false.
    compact:
      ask: Going by common sense, is this claim plausible?
      lead: The claim is
      tokens: 20
      choices:
        - { name: clear, say: plausible, then: "It is plausible because, in general," }
        - name: warning
          say: implausible
          bias: 2
          bias_on: { SmolLM3-3B: -0.5 }
          then: "It is hard to believe because, in general,"
    full:
      ask: >-
        From what you know, is the claim reasonable? Choose warning if it defies common knowledge or reads like gossip,
        clear if it is reasonable, and unsure if you cannot tell. Something recent is not false for being new to you.
      tokens: 50
      choices: *signals

  - name: phrase
    title: Phrase
    cue: true
    checklist: Teasers, provocative words and exaggeration are more common in false claims.
    compact:
      ask: Is the wording of this claim neutral or sensational?
      lead: The wording is
      tokens: 14
      choices:
        - { name: clear, say: neutral, then: "The wording is plain, with no" }
        - name: warning
          say: sensational
          bias: 0.4
          bias_on: { SmolLM3-3B: -7 }
          then: "The wording is loaded, with words such as"
    full:
      ask: >-
        Look only at the claim's wording. Choose warning if it has teasers, provocative or emotional words, or
        exaggeration, and quote them. Otherwise choose clear.
      tokens: 40
      choices: *signals

  - name: language
    title: Language
    cue: true
    checklist: Errors of grammar or spelling, misused quotation marks and words in capitals are more common in false claims.
    compact:
      ask: Look only at the spelling, punctuation and capital letters. Is the writing professional or sloppy?
      lead: The writing is
      tokens: 8
      choices:
        - { name: clear, say: professional, then: It has no obvious errors of }
        - name: warning
          say: sloppy
          bias: -1.6
          bias_on: { SmolLM3-3B: -0.3 }
          then: "The writing is sloppy, with"
    full:
      ask: >-
        Look only at how the claim is written. Choose warning if it has errors of grammar or spelling, misused
        quotation marks or words in capitals, and name them. Otherwise choose clear.
      tokens: 40
      choices: *signals

  - name: standing
    title: Standing
    cue: true
    needs: [political]
    checklist: A claim that pushes a political side, and does not just report, is more likely to be false.
    compact:
      ask: Is this claim neutral or partisan?
      lead: The claim is
      tokens: 18
      choices:
        - { name: clear, say: neutral, then: "It takes no side, and only reports that" }
        - name: warning
          say: partisan
          bias: 2.5
          bias_on: { SmolLM3-3B: -4 }
          then: "It takes a side, as it portrays"
    full:
      ask: >-
        Choose warning if the claim promotes a political side or attacks an opponent, and say whose. Choose clear if it
        only reports.
      tokens: 40
      choices: *signals

  - name: url
    title: URL
    cue: true
    needs: [url]
    history: true
    checklist: A site known for false stories, or one that imitates another's name, counts against the claim.
    compact:
      reads: nothing
      ask: A story was published on {{ site }}. Is that site reputable, unreliable or unknown to you?
      lead: The site is
      tokens: 16
      choices:
        - { name: clear, say: reputable, then: "From the model's memory, the site is a" }
        - { name: warning, say: unreliable, then: "From the model's memory, the site is known for" }
        - { name: unsure, say: unknown, then: "The model does not know this site, so it cannot say" }
    full:
      ask: >-
        The claim was published on {{ site }}. What do you know of that site? Choose warning if it is known for false
        stories or imitates another's name, clear if it is reputable, and unsure if you do not know it.
        {% if history %}Our own records, which you need not repeat, say: {{ history }}{% endif %}
      tokens: 40
      choices: *signals
