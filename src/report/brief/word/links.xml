<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships" | safe -%}
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
  <Relationship Id="styles" Type="{{ kinds }}/styles" Target="styles.xml"/>
  <Relationship Id="settings" Type="{{ kinds }}/settings" Target="settings.xml"/>
  {%- for paragraph in paragraphs %}{% if paragraph.link %}
  <Relationship Id="link{{ loop.index }}" Type="{{ kinds }}/hyperlink" Target="{{ paragraph.link }}"
    TargetMode="External"/>
  {%- endif %}{% endfor %}
</Relationships>
