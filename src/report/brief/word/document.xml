<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
  <w:body>
    {%- for paragraph in paragraphs %}
    <w:p>
      <w:pPr><w:pStyle w:val="{{ paragraph.style }}"/>{% if paragraph.is_right_to_left %}<w:bidi/>{% endif %}</w:pPr>
      {%- if paragraph.number %}
      <w:r><w:rPr><w:b/></w:rPr><w:t>[{{ paragraph.number }}]</w:t><w:tab/></w:r>
      {%- endif %}
      {% if paragraph.link %}<w:hyperlink r:id="link{{ loop.index }}">{% endif -%}
      <w:r>
        <w:rPr>
          {%- if paragraph.link %}<w:rStyle w:val="Hyperlink"/>{% endif %}
          {%- if paragraph.colour %}<w:color w:val="{{ paragraph.colour }}"/>{% endif %}
          {%- if paragraph.is_right_to_left %}<w:rtl/>{% endif -%}
        </w:rPr>
        <w:t>{{ paragraph.text }}</w:t>
      </w:r>
      {%- if paragraph.link %}</w:hyperlink>{% endif %}
    </w:p>
    {%- endfor %}
    <w:sectPr>
      <w:pgSz w:w="11906" w:h="16838"/>
      <w:pgMar w:top="1300" w:right="1300" w:bottom="1300" w:left="1300" w:header="700" w:footer="700" w:gutter="0"/>
    </w:sectPr>
  </w:body>
</w:document>
