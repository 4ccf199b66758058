<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="{{ name }}">
{%- for suite in suites %}
  <testsuite name="{{ suite.name }}" tests="{{ suite.tests }}" errors="0" failures="{{ suite.failures }}" skipped="{{ suite.skipped }}">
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
