<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="{{ name }}">
{%- for suite in suites %}
  <testsuite name="{{ suite.name }}" tests="{{ suite.cases|length }}" errors="0"
    {%- for key, status in [["failures", "fail"], ["skipped", "skip"]] %} {{ key }}="{{ suite.cases|selectattr("status", "eq", status)|list|length }}"{% endfor %}>
    <properties>
      <property name="score" value="{{ suite.score }}"/>
      <property name="max" value="{{ suite.max }}"/>
    </properties>
  {%- for case in suite.cases %}
    <testcase classname="{{ suite.name }}" name="{{ case.name }}">
    {%- if case.status == "fail" %}<failure message="{{ case.message }}">{{ case.details }}</failure>
    {%- elif case.status == "skip" %}<skipped message="{{ case.message }}"/>
    {%- endif %}</testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>
