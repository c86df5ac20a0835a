"""The reports for CI: GitLab's, the Markdown summary, and several from one run."""

import re

import pyromark
import pytest

from skillfit.core.findings import Finding, Location, Severity
from skillfit.core.results import CheckResult
from skillfit.report.job_summary import MAX_ROWS, render_job_summary
from tests.support import SECRETS
from tests.workflow.samples import FILES, skill


def test_gitlab_has_the_required_fields(tree, run):
    tree(FILES)
    outcome = run("check", "--format", "gitlab")
    [issue] = outcome.json
    assert outcome.code == 1
    assert re.fullmatch("[0-9a-f]{32}", issue.pop("fingerprint"))
    assert issue.pop("description").startswith("forms.md does not exist")
    assert issue == {
        "check_name": "link-broken",
        "severity": "major",
        "location": {"path": "skills/pdf/SKILL.md", "lines": {"begin": 5, "end": 5}},
    }


def test_gitlab_fingerprints_are_unique_and_survive_moves(tree, run):
    def fingerprints(body):
        tree(skill("pdf", body))
        return [issue["fingerprint"] for issue in run("check", "--format", "gitlab").json]

    twice = "[a](a.md)\n\n[a](a.md)\n"
    assert len(set(fingerprints(twice))) == 2
    assert fingerprints(f"[b](b.md)\n\n{twice}")[1:] == fingerprints(twice)


def test_gitlab_holds_notes_only_when_asked(tree, run):
    tree(skill("pdf", "See [above](#nowhere).\n"))
    assert run("check", "--format", "gitlab").json == []
    assert [issue["severity"] for issue in run("check", "--format", "gitlab", "--notes").json] == ["info"]


@pytest.mark.parametrize("name", ["text", "json", "sarif", "github", "gitlab", "markdown"])
def test_a_report_file_is_what_the_format_prints(tree, run, name, tmp_path_factory):
    tree({**FILES, **skill("svg", f"Use {SECRETS['github']}\n")})
    file = tmp_path_factory.mktemp("reports") / "a=b"
    assert run("check", "--report", f"{name}={file}") == run("check")
    assert file.read_text() == run("check", "--format", name).out
    assert SECRETS["github"] not in file.read_text()


@pytest.mark.parametrize(
    ("value", "cause"),
    [("xml=a", "FORMAT=FILE"), ("json", "FORMAT=FILE"), ("json=no/a", "no/a: cannot be written")],
)
def test_a_bad_report_file(tree, run, value, cause):
    tree(FILES)
    outcome = run("check", "--report", value)
    assert outcome.code == 2
    assert cause in outcome.err


def summary(findings, **fields):
    result = CheckResult((), tuple(findings), **fields)
    return "\n".join(render_job_summary(result, findings, notes_shown=False))


@pytest.mark.parametrize(
    "text", ["a | b", "a \\| b", "`` <img src=x> `", "a\n\n# b", "![a](https://example.com/a.png)", "a\\"]
)
def test_a_skills_text_stays_text_in_the_summary(text):
    finding = Finding("link-broken", Severity.ERROR, Location(text), text, text)
    page = pyromark.html(summary([finding], since=text), options=pyromark.Options.ENABLE_TABLES)
    assert set(re.findall(r"<(\w+)", page)) == set("h2 p strong table thead tbody tr th td code".split())
    assert (page.count("<td>"), page.count("<td><code>")) == (5, 3)


def test_the_summary_puts_errors_first_and_counts_what_it_leaves_out():
    warning = Finding("body-lines", Severity.WARNING, Location("a"), "long " * 9999)
    page = summary([*[warning] * 5000, Finding("link-broken", Severity.ERROR, Location("z"), "gone")])
    assert page.index("link-broken") < page.index("body-lines")
    assert page.endswith(f"And {5001 - MAX_ROWS:,} more findings: {5001 - MAX_ROWS:,} body-lines.")
    assert len(page) < 100_000
