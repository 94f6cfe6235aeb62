# FactAgent's tools for a claim in Chinese. docs/customising.md explains the fields.

design: expert
decision: checklist

tools:
  - name: search
    needs: [evidence]
    checklist: 与说法冲突的报道对它不利，证实它的报道对它有利。
    full:
      reads: evidence
      ask: 有没有证据与这一说法冲突？请注明编号。有则选 warning；证据证实了说法则选 clear；两者都不是则选 unsure。
      tokens: 100
      choices: &signals [{ name: clear }, { name: warning }, { name: unsure }]

  - name: commonsense
    cue: true
    checklist: 违背常识或像小道消息的说法更可能是假的。
    full:
      ask: 据你所知，这一说法合理吗？违背常识或像小道消息则选 warning，合理则选 clear，无法判断则选 unsure。新近的事不会因为你没听说过就是假的。
      tokens: 80
      choices: *signals

  - name: phrase
    cue: true
    checklist: 卖关子、煽动和夸张在假消息中更常见。
    full:
      ask: 只看措辞。如有卖关子、煽动性或情绪化的词语、夸张或催人转发，选 warning 并引出这些词；否则选 clear。
      tokens: 70
      choices: *signals

  - name: language
    cue: true
    checklist: 错别字、语病和滥用标点在假消息中更常见。
    full:
      ask: 只看文字本身。如有错别字、语病或滥用标点，选 warning 并指出来；否则选 clear。
      tokens: 70
      choices: *signals

  - name: standing
    cue: true
    needs: [political]
    checklist: 不只是报道、还替某一政治立场说话的说法更可能是假的。
    full:
      ask: 如果这一说法在宣扬某一政治立场或攻击对手，选 warning 并说明是哪一方；只是报道则选 clear。
      tokens: 70
      choices: *signals

  - name: url
    title: URL
    cue: true
    needs: [url]
    history: true
    checklist: 以假消息闻名或仿冒他人名称的网站对说法不利。
    full:
      ask: >-
        这一说法发表在 {{ site }}。你对该网站了解多少？以假消息闻名或仿冒他人名称则选 warning，信誉良好则选 clear，不了解则选 unsure。
        {% if history %}我们自己的记录如下，不必复述：{{ history }}{% endif %}
      tokens: 70
      choices: *signals
