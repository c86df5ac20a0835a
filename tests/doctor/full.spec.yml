schema: skillspec/v0
id: sales.tidy
title: Tidy sales
description: Uses every part of the grammar.
activation: {summary: Tidies exports, keywords: [csv], priority: high}
entry:
  prompt: Decide first.
  decision_required: true
  supersedes_skills: [old]
  forbid_before_decision: [write]
  tool_boundary: {default: deny, allow: [read], forbid: [write], permission_required_for: [send]}
applies_when: [{anything: [1, 2]}]
routes:
  - id: tidy
    label: Tidy
    rank: 1
    description: The usual way
    checks: [rows]
    handoff: {to_skill: chart, boundary: resume_after_handoff, pass_context: [file], forbid: [x], reason: r}
    execution_plan:
      mode: ordered
      reason: r
      phases:
        - {id: read, owner_skill: me, route: any, requires: [a], jumps: [{when: done, to_phase: end, reason: r}]}
  - {id: skip, label: Skip}
rules:
  - id: ragged
    when: {user_says_any: [ragged], user_says_all_groups: [[a, b], [c]], domain_object_task: true}
    prefer: tidy
    route_order: [tidy, skip]
    forbid: [guess]
    allow: {Anything: [goes]}
    elicit: [which]
    after_success: [trim, all, probe, Close]
    reason: r
states:
  start: {do: [trim], say: hello, ask: which, yes: start, no: start, next: start}
elicitations:
  which:
    question: Which file?
    choices: [{id: newest, label: Newest, sets: {File: 1}, route: tidy, next: start, safety: read_only}]
    default: newest
    max_choices: 1
    required_when: [{route: tidy, missing: file, predicate: {user_says_any: [all]}}]
dependencies:
  qsv:
    kind: cli
    command: qsv
    check: {command: qsv --version}
    permission: {required: true, reason: r, safety: local_read}
    provision: {elicit: which, options: [{id: brew, label: Brew, command: brew install qsv}]}
  list: {kind: file, path: deps.toml}
imports:
  policy: {path: policy.md, role: policy, section: house rules, load: always, requires: {imports: [terms]}}
  terms: {path: policy.md, role: reference, load_when: [asked]}
resources:
  script: {path: probe.py, role: script}
  manual: {path: "https://example.com/manual", role: reference, used_by: [{kind: route, id: tidy}]}
code:
  probe:
    language: python
    kind: probe
    source: {file: probe.py, from_resource: script, fence_index: 0}
    provenance: {resource: script, line_start: 1, line_end: 2}
    inputs: [table]
    outputs: [table]
    requires: {dependencies: [qsv], artifacts: [table]}
    safety: {network: false, notes: [none]}
  sample: {language: sh, kind: example, source: {inline: qsv count}}
artifacts:
  table: {kind: file, schema: {Free: form}, produced_by: [{kind: command, id: trim}]}
recipes:
  all:
    ordered: true
    steps:
      - load_import: policy
      - run_command: trim
      - note: Look at it.
      - branch: {if: ragged, then: probe, otherwise: all}
commands:
  trim:
    template: qsv fixlengths in.csv
    safety: local_write
    parse: {rows: last line}
    success_when: {exit: 0}
    requires: {dependencies: [qsv], files: [in.csv], env: [HOME], auth: [none]}
snippets:
  hello: {text: Hello.}
closures: {Close: {free: true}}
tests:
  - {name: routes, input: ragged file, expect: {route: tidy, not_matched_rules: [ragged]}}
  - {name: forbids nothing, input: hello, expect: {forbid_exact: []}}
trace: {mode: event_log, required: true, record: [input_received, outcome_recorded]}
proof: {metrics: [rows]}
review_required: [totals]
metadata: {Owner: {team: 1}}
