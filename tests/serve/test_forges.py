"""Which URLs pass the allowlist. These are tests of text alone: nothing is fetched."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillfit.core.errors import SkillfitError
from skillfit.serve.forges import allowed_url
from skillfit.serve.refusal import RefusalError
from skillfit.source.urls import parse_url

FORGES = ("forge.example", "git.example:8443")


@pytest.mark.parametrize(
    ("typed", "fetched"),
    [
        ("https://forge.example/a/b", "https://forge.example/a/b"),
        (" HTTPS://Forge.Example:443/A/b/\n", "https://forge.example/A/b"),
        ("forge.example/a/b", "https://forge.example/a/b"),
        ("https://www.forge.example/a/b", "https://forge.example/a/b"),
        ("https://forge.example/a/b/blob/x/SKILL.md?plain=1#L3", "https://forge.example/a/b/blob/x/SKILL.md"),
        ("https://git.example:8443/a/b/-/tree/x%2Fy/技能", "https://git.example:8443/a/b/-/tree/x%2Fy/技能"),
    ],
)
def test_a_url_as_people_copy_it_is_allowed(typed, fetched):
    assert allowed_url(typed, FORGES) == fetched


@pytest.mark.parametrize(
    "typed",
    [
        "http://forge.example/a/b",
        "ssh://forge.example/a/b",
        "git://forge.example/a/b",
        "git+https://forge.example/a/b",
        "git@forge.example:a/b",
        "ext::forge.example/a",
        "file:///srv/skills",
        "/srv/skills",
        "../skills",
        "C:\\skills",
        "--upload-pack=x",
        "https://other.example/a/b",
        "https://forge.example.other.example/a/b",
        "https://sub.forge.example/a/b",
        "https://forge.example:8443/a/b",
        "https://git.example/a/b",
        "https://forge.example@other.example/a/b",
        "https://other.example\\@forge.example/a/b",
        "https://other.example#@forge.example/a/b",
        "https://user:password@forge.example/a/b",
        "https://fοrge.example/a/b",
        "https://forge.example",
        "https://forge.example/a/../b",
        "https://forge.example/a/%2e%2e/b",
        "https://forge.example/a/b%0d%0aHost:x",
        "https://forge.example/a\n/b",
        "https://forge.example/" + "a" * 3000,
    ],
)
def test_anything_else_is_refused_and_not_repeated(typed):
    with pytest.raises(RefusalError) as refused:
        allowed_url(typed, FORGES)
    assert refused.value.code == "url-not-allowed"
    assert "other.example" not in refused.value.message


def test_an_empty_allowlist_refuses_everything():
    with pytest.raises(RefusalError, match="fetches no URLs"):
        allowed_url("https://forge.example/a/b", ())


PIECES = ["forge.example", "other.example", "tree", "-", "a", ":443", "%2f", *"/:@\\#?.% \t"]


@given(st.sampled_from(["", "https://", "https://forge.example/"]), st.lists(st.sampled_from(PIECES)))
def test_git_is_only_ever_given_an_allowed_host(start, pieces):
    try:
        remote = parse_url(allowed_url(start + "".join(pieces), FORGES)).remote
    except (RefusalError, SkillfitError):
        return
    assert remote.startswith("https://forge.example/")
