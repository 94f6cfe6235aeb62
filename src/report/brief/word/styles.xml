<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{#- Lengths are in twentieths of a point, and sizes of type in halves. The schema fixes the order of the elements. #}
{% macro style(id, name, size, bold=false, colour="23262F") -%}
  <w:style w:type="paragraph" w:styleId="{{ id }}">
    <w:name w:val="{{ name }}"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
    <w:pPr>{{ caller() }}</w:pPr>
    <w:rPr>
      {% if bold %}<w:b/><w:bCs/>{% endif %}<w:color w:val="{{ colour }}"/>
      <w:sz w:val="{{ size }}"/><w:szCs w:val="{{ size }}"/>
    </w:rPr>
  </w:style>
{%- endmacro -%}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault>
      <w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/><w:sz w:val="21"/></w:rPr>
    </w:rPrDefault>
    <w:pPrDefault><w:pPr><w:spacing w:after="0" w:line="283" w:lineRule="auto"/></w:pPr></w:pPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
  <w:style w:type="character" w:styleId="Hyperlink">
    <w:name w:val="Hyperlink"/><w:rPr><w:color w:val="0A6A96"/><w:u w:val="single"/></w:rPr>
  </w:style>
  {% call style("Masthead", "Masthead", 19, true) %}
    <w:pBdr><w:bottom w:val="single" w:sz="10" w:space="4" w:color="23262F"/></w:pBdr>
  {% endcall %}
  {% call style("Title", "Title", 38, true) %}<w:spacing w:before="260" w:after="80"/>{% endcall %}
  {% call style("Heading1", "heading 1", 24, true) %}
    <w:keepNext/><w:spacing w:before="400" w:after="40"/><w:outlineLvl w:val="0"/>
  {% endcall %}
  {% call style("Ruling", "Ruling", 40, true) %}<w:keepNext/><w:spacing w:before="60"/>{% endcall %}
  {% call style("Notice", "Notice", 21) %}
    <w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="8A5A00"/></w:pBdr>
    <w:shd w:val="clear" w:color="auto" w:fill="FDF5E2"/><w:spacing w:before="120" w:after="120"/><w:ind w:left="200"/>
  {% endcall %}
  {% call style("BodyText", "Body Text", 21) %}<w:spacing w:before="80" w:after="80"/>{% endcall %}
  {% call style("Detail", "Detail", 18, colour="5A6070") %}<w:spacing w:before="20"/>{% endcall %}
  {% call style("Quote", "Quote", 21) %}
    <w:keepNext/><w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="C5C8D1"/></w:pBdr>
    <w:spacing w:before="180" w:after="40"/><w:ind w:left="560"/>
  {% endcall %}
  {% call style("Source", "Source", 21) %}
    <w:keepNext/><w:spacing w:before="140"/><w:ind w:left="560" w:hanging="560"/>
  {% endcall %}
  {% call style("SourceDetail", "Source Detail", 18, colour="5A6070") %}<w:ind w:left="560"/>{% endcall %}
</w:styles>
