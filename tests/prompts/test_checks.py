"""The ten checks, each on both sides of its line."""

import pytest

from tests.prompts.library import problems, prompt, warnings, words
from tests.support import Link

REQUIRED = ["id", "title", "description", "version", "status", "tags", "inputs"]
CASE = "cases:\n- name: one\n  inputs: {source: x}\n  rubric: Is tidy.\n"
WHEN = "Use when tidying. "


@pytest.fixture
def doctor(tree, run):
    def doctor(files):
        tree(files)
        return run("prompts", "doctor")

    return doctor


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"inputs": "[]", "text": "No slots."},
        {"version": "2"},
        {"tags": "[2024, code]"},
        {"owner": "a key of the team's own", "outputs": "[report]"},
        {"name": "404"},
        {"description": WHEN + " # keep it short"},
        *({"status": status} for status in ("draft", "tested", "ready")),
        *({"text": text} for text in ("{{source}}", "{{  source\t}}", "{{{source}}}", "<a>{{source}} & <b")),
        {"text": '{{source}} {{"a": 1}} {{#each x}} {{}} {{...}} ${{ github.ref }}'},
        {"inputs": "[{name: 名前, required: true}]", "text": "{{ 名前 }}"},
        {"inputs": "[{name: source}, {name: spare}, {name: other, required: no}]"},
        {"aliases": "[_a, B-2, c_d, no]"},
        {"aliases": "[same, same, demo]"},
        {"aliases": "", "triggers": "", "not_for": "[]"},
        {"evals": CASE},
        {"evals": "cases:\n- {inputs: {}, assert: [{contains: a}]}\n- {inputs: {}, assert: b}\n"},
        {"evals": "base: &base {inputs: {a: 1}, rubric: Good.}\ncases:\n- {<<: *base, name: a}\n"},
        {"evals": "cases:\n- {inputs_from: ./a/../meta.yml, rubric: Good.}\n"},
        {"evals": "triggering: {should_trigger: [tidy this]}\n"},
        {"evals": "cases: []\ntriggering: {should_not_trigger: [import a CSV]}\n"},
        {"name": "a" * 64},
        {"description": WHEN + "a" * (1024 - len(WHEN))},
        {"description": WHEN + "😀" * 503},
        {"description": "Tidies imports.", "triggers": "[imports are messy]"},
        {"text": words(3499)},
    ],
    ids=lambda changes: str(changes)[:60],
)
def test_passes_without_a_word(doctor, changes):
    outcome = doctor(prompt(**changes))
    assert outcome == (0, f"PASS {changes.get('name', 'demo')}\n1 prompt(s) OK\n", "")


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        *(
            ({"text": "No slots.", "inputs": "[]", key: value}, f"meta.yml {fault} required key: {key}")
            for key in REQUIRED
            for value, fault in ((None, "is missing"), ("", "has an empty"))
        ),
        ({"title": "'  '"}, "empty required key: title"),
        ({"tags": "[]"}, "empty required key: tags"),
        ({"inputs": "''", "text": "No slots."}, "inputs must be a list, but is text"),
        ({"id": "[demo]"}, "id must be text, but is a list"),
        ({"title": "{a: b}"}, "title must be text, but is a mapping"),
        ({"description": "42"}, "description must be text, but is a number"),
        ({"version": "true"}, "version must be text, but is a boolean"),
        ({"status": "[ready]"}, "status must be text, but is a list"),
        ({"tags": "a, b"}, "tags must be a list, but is text"),
        ({"tags": "[[a]]"}, "tags item 1 must be text, but is a list"),
        ({"inputs": "{source: x}"}, "inputs must be a list, but is a mapping"),
        ({"inputs": "[{name: source}, other]"}, "inputs item 2 must be a mapping, but is text"),
        ({"inputs": "[{name: source}, {required: true}]"}, "inputs item 2 has no name"),
        ({"inputs": "[{name: source}, {name: [a]}]"}, "the name of inputs item 2 must be text"),
        (
            {"inputs": "[{name: source, required: 'true'}]"},
            "required of input 'source' must be true or false",
        ),
        ({"id": "other"}, "id 'other' does not match the folder name 'demo'"),
        ({"status": "done"}, "status 'done' is not draft, tested or ready"),
        ({"status": "Ready"}, "did you mean 'ready'?"),
        ({"text": None}, "prompt.xml is missing"),
        ({"text": ""}, "prompt.xml is empty"),
        ({"text": "\ufeff \r\n"}, "prompt.xml is empty"),
        ({"text": "{{source}} {{who}} {{ who }}"}, "prompt.xml references undeclared var: {{ who }}"),
        ({"text": "{{source}} ${{price}}"}, "undeclared var: {{ price }}"),
        ({"text": "{{source}} {{sorce}}"}, "undeclared var: {{ sorce }}; did you mean 'source'?"),
        ({"text": "{{source}} {{SOURCE}}"}, "did you mean 'source'?"),
        ({"inputs": "[]"}, "undeclared var: {{ source }}"),
        ({"text": "The source."}, "required input 'source' is never used in prompt.xml"),
        ({"text": "None.", "inputs": "[{name: a, required: Yes}]"}, "required input 'a' is never used"),
        *(
            ({"aliases": f"[{a}]"}, "does not match ^[A-Za-z_]")
            for a in ("1a", "-a", "a b", "é", '"a\\n"', "12")
        ),
        ({"aliases": "tidy"}, "aliases must be a list, but is text"),
        ({"aliases": "[~]"}, "aliases item 1 is empty"),
        ({"evals": ""}, "eval.yml is empty"),
        ({"evals": "# later\n"}, "eval.yml is empty"),
        ({"evals": "- a\n"}, "eval.yml must be a mapping, but is a list"),
        ({"evals": "model: x\n"}, "eval.yml has neither cases nor triggering"),
        ({"evals": "cases: []\n"}, "eval.yml has neither cases nor triggering"),
        ({"evals": "cases: {a: b}\n"}, "eval.yml cases must be a list"),
        ({"evals": "cases: [a]\n"}, "eval.yml cases item 1 must be a mapping"),
        ({"evals": CASE + CASE.removeprefix("cases:\n")}, "duplicate case name 'one'"),
        ({"evals": "cases: [{name: a, rubric: r}]"}, "case 'a' has neither inputs nor inputs_from"),
        ({"evals": "cases: [{inputs: {}, assert: []}]"}, "case 1 has neither assert nor rubric"),
        ({"evals": "cases: [{inputs: x, rubric: r}]"}, "case 1: inputs must be a mapping"),
        ({"evals": "cases: [{inputs: {}, rubric: 5}]"}, "case 1: rubric must be text, a list or a mapping"),
        ({"evals": "cases: [{inputs_from: [a], rubric: r}]"}, "inputs_from must be text"),
        ({"evals": "triggering: [a]"}, "triggering must be a mapping"),
        ({"evals": "triggering: {}"}, "has neither should_trigger nor should_not_trigger"),
        ({"evals": "triggering: {should_trigger: a}"}, "should_trigger must be a list"),
        ({"evals": "triggering: {should_not_trigger: [1]}"}, "should_not_trigger item 1 must be text"),
        (
            {"name": "Demo_One"},
            "is not kebab case, as a skill's name must be: it has capital letters and `_`",
        ),
        ({"name": "a" * 65}, "has 65 characters, over the limit of 64"),
        ({"name": "ask-claude"}, "contains the reserved word 'claude'"),
        ({"name": "anthropic-api"}, "contains the reserved word 'anthropic'"),
        ({"description": WHEN + "a" * (1025 - len(WHEN))}, "description is 1025 UTF-16 units long"),
        ({"description": WHEN + "😀" * 503 + "a"}, "description is 1025 UTF-16 units long"),
        ({"description": "a" * 1000, "triggers": f"[{'b' * 13}]"}, "description, with triggers, is 1025"),
        ({"description": WHEN + "a < b"}, "description contains an angle bracket"),
        ({"not_for": "[a -> b]"}, "angle bracket ('<' or '>'), from 'a -> b'"),
        ({"triggers": "tidy"}, "triggers must be a list, but is text"),
        ({"triggers": "[a, ' ']"}, "triggers item 2 is empty"),
        ({"not_for": "[{a: b}]"}, "not_for item 1 must be text, but is a mapping"),
        ({"text": words(5000)}, "prompt.xml has 5000 words; a skill must have fewer than 5000"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_one_fault_is_one_problem(doctor, changes, problem):
    outcome = doctor(prompt(**changes))
    assert outcome.code == 1
    assert [problem in found for found in problems(outcome)] == [True], outcome.out
    assert outcome.out.endswith("\n1 problem(s) across 1 prompt(s)\n")
    assert not warnings(outcome)


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"text": words(3500)}, "prompt.xml has 3500 words"),
        ({"text": words(4999)}, "prompt.xml has 4999 words"),
        ({"description": "Tidies imports."}, "no triggers"),
        ({"description": "Tidies imports.", "triggers": "[]"}, "no triggers"),
        ({"description": WHEN + "Closes issue #12 too."}, "description loses '#12 too.'"),
        ({"triggers": "\n- a post in #general asks"}, "triggers loses '#general asks'"),
        ({"not-for": "[a]"}, "unknown key 'not-for'; did you mean 'not_for'?"),
        ({"alias": "[a]"}, "did you mean 'aliases'?"),
        ({"inputs": "[{name: source, requred: true}]"}, "did you mean 'required'?"),
        ({"inputs": "[{name: source}, {name: source}]"}, "input 'source' is declared twice"),
        ({"evals": CASE + "trigering: {}\n"}, "did you mean 'triggering'?"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_warning_does_not_fail(doctor, changes, warning):
    outcome = doctor(prompt(**changes))
    assert outcome.code == 0
    assert [warning in found for found in warnings(outcome)] == [True], outcome.out
    assert outcome.out.startswith("PASS demo\n  ! ")
    assert outcome.out.endswith("\n1 prompt(s) OK\n")


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("gone.json", "does not exist"),
        ('"a\\0b"', "does not exist"),
        ("data/One.json", "does not exist; did you mean 'data/one.json'?"),
        ("data", "is a folder, not a file"),
        ("data\\one.json", "has a backslash"),
        *((path, "is outside the prompt's folder") for path in ("../shared.json", "data/../../shared.json")),
        *(
            (path, "is outside the prompt's folder")
            for path in ("/shared.json", "'C:/a.json'", "..\\shared.json")
        ),
        ("link.json", "leads outside the prompt's folder through a link"),
    ],
)
def test_inputs_from_is_a_file_of_the_prompt(doctor, path, fault):
    files = {"prompts/shared.json": "{}", "prompts/demo/data/one.json": "{}"}
    files["prompts/demo/link.json"] = Link("../shared.json")
    outcome = doctor(files | prompt(evals=f"cases:\n- inputs_from: {path}\n  rubric: Good.\n"))
    assert [fault in found for found in problems(outcome)] == [True], outcome.out


def test_every_later_claimant_of_an_alias_names_the_first(doctor):
    outcome = doctor(prompt("c", aliases="[x]") | prompt("a", aliases="[x]") | prompt("b", aliases="[x]"))
    assert outcome.out.splitlines() == [
        "PASS a",
        "FAIL b",
        "  - alias 'x' collides with a",
        "FAIL c",
        "  - alias 'x' collides with a",
        "2 problem(s) across 2 prompt(s)",
    ]


def test_a_failing_prompt_keeps_its_alias(doctor):
    outcome = doctor(prompt("a", aliases="[x]", status="lost") | prompt("b", aliases="[x]"))
    assert problems(outcome)[1:] == ["alias 'x' collides with a"]


def test_an_alias_that_an_id_hides_is_a_warning(doctor):
    outcome = doctor(prompt("a", aliases="[b]") | prompt("b"))
    assert (outcome.code, warnings(outcome)) == (
        0,
        ["alias 'b' is another prompt's id, which takes precedence"],
    )


def test_problems_come_in_the_order_of_the_checks(tree, run):
    changes = {"title": None, "id": "B", "status": "x", "aliases": "[x, 1]", "text": "{{a}}", "evals": "a: b"}
    tree(prompt("a", aliases="[x]") | prompt("b", **changes))
    rules = [finding["rule"] for finding in run("prompts", "doctor", "--format", "json").json["findings"]]
    expected = "meta id status undeclared-var unused-input alias-format alias-collision eval export"
    assert rules == [f"prompt-{name}" for name in expected.split()]
