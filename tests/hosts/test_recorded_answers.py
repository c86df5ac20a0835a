"""The models against what the real hosts answered, as `python -m tools.conformance --record` stored it."""

import pytest

from tools.conformance.cases import CASES, cases_from_tree, lay_out, read_cases, write_cases
from tools.conformance.compare import difference, predict
from tools.conformance.install import RUNNABLE, ConformanceError

RECORDED = read_cases(CASES)
# Parser bugs of the hosts' that are not modelled.
KNOWN_MISSES = {("comma-start", "claude-code"), ("flow-empty-item", "opencode")}


@pytest.fixture(scope="module")
def predictions():
    return predict(RECORDED)


@pytest.mark.parametrize("host", RUNNABLE)
def test_model_agrees_with_the_host(host, predictions):
    faults = {case.id: difference(case.hosts[host], predictions[case.id].get(host)) for case in RECORDED}
    expected = {case for case, missed in KNOWN_MISSES if missed == host}
    assert {case for case, fault in faults.items() if fault} == expected, list(filter(None, faults.values()))


SAID = {"loads": True, "listed": True, "name": "a", "description": "b  c", "reason": None, "effects": []}


@pytest.mark.parametrize(
    ("seen", "fault"),
    [
        ({"loads": True, "name": "a", "description": "b\nc"}, None),
        ({"loads": False}, "drops it"),
        ({"loads": True, "listed": False, "name": "a", "description": "b c"}, "hides it"),
        ({"loads": True, "name": "z", "description": "b c"}, "name is 'z', not 'a'"),
    ],
)
def test_a_disagreement_is_named(seen, fault):
    assert difference(seen, SAID) == fault


def test_case_file_survives_rewriting(tmp_path):
    write_cases(tmp_path / "cases.jsonl", RECORDED)
    assert read_cases(tmp_path / "cases.jsonl") == RECORDED


def test_bad_case_file_names_its_line(tmp_path):
    (tmp_path / "cases.jsonl").write_text('\n{"id": "x"}\n')
    with pytest.raises(ConformanceError, match=r"cases\.jsonl:2: not a case"):
        read_cases(tmp_path / "cases.jsonl")


def test_real_skills_become_cases(tmp_path):
    lay_out(tmp_path, {"x/a/SKILL.md": "text", "x/a/notes.md": "not read by any loader"})
    [case] = cases_from_tree(tmp_path)
    assert (case.folder, list(case.files)) == ("a", ["a/SKILL.md"])
