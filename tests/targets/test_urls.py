"""Reading URLs. Nothing here is fetched."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillfit.core.errors import SkillfitError
from skillfit.source.targets import is_url
from skillfit.source.urls import parse_url
from tests.support import noise

HUB, LAB = "https://github.com/o/r", "https://gitlab.com/group/tree/r"


@pytest.mark.parametrize(
    ("text", "remote", "place"),
    [
        (HUB, HUB, ""),
        (f"{HUB}.git/", f"{HUB}.git", ""),
        (f"{HUB}?tab=readme#usage", HUB, ""),
        (f"git+{HUB}", HUB, ""),
        (f"{HUB}/tree/feature/x/skills/my%20pdf/", HUB, "feature/x/skills/my pdf"),
        (f"{HUB}/tree/feature%2Fx", HUB, "feature/x"),
        (f"{HUB}/blob/main/tree/SKILL.md#L3", HUB, "main/tree/SKILL.md"),
        (f"{HUB}/tree/pkg@1.0/@scope", HUB, "pkg@1.0/@scope"),
        ("https://github.com/o/tree", "https://github.com/o/tree", ""),
        ("https://github.com/o/tree/tree/main", "https://github.com/o/tree", "main"),
        ("https://raw.githubusercontent.com/o/r/refs/heads/main/SKILL.md", HUB, "refs/heads/main/SKILL.md"),
        (f"{LAB}/-/tree/main/pdf?ref_type=heads", LAB, "main/pdf"),
        (f"{LAB}.git", f"{LAB}.git", ""),
        ("https://codeberg.org/o/r/src/branch/main/pdf", "https://codeberg.org/o/r", "main/pdf"),
        ("https://bitbucket.org/o/r/src/main/pdf", "https://bitbucket.org/o/r", "main/pdf"),
        ("git@github.com:o/r.git", "git@github.com:o/r.git", ""),
        ("ssh://git@example.com:2222/o/r", "ssh://git@example.com:2222/o/r", ""),
        ("file:///srv/raw/r/tree/main", "file:///srv/raw/r", "main"),
    ],
)
def test_forms(text, remote, place):
    url = parse_url(text)
    assert is_url(text)
    assert (url.remote, "/".join(url.place), url.has_credentials) == (remote, place, False)


@pytest.mark.parametrize("form", ["{}@", "me:{}@", "me:a@{}@", "me:{}%2F@"])
def test_credentials_are_kept_for_git_alone(form):
    secret = noise(20)
    url = parse_url(f"https://{form.format(secret)}github.com/o/r?token={secret}")
    assert url.label == HUB and url.has_credentials
    assert secret in url.remote and secret not in repr(url)


@pytest.mark.parametrize(
    "form",
    [
        "ftp://me:{}@host/r",
        "https://me:{0}/{0}@host/r",
        "https://me:{}@host",
        "https://{}@-x/r",
        "https://{}@host/o/r/tree/a/%2e%2e",
    ],
)
def test_a_refusal_holds_no_credentials(form):
    with pytest.raises(SkillfitError) as refusal:
        parse_url(form.format(noise(20)))
    assert noise(20) not in str(refusal.value)


@pytest.mark.parametrize(
    "name", ["skills/pdf", "C:\\skills", "C://skills", "a:b", "ext::sh -c true", "@scope/a:b"]
)
def test_paths_are_no_urls(name):
    assert not is_url(name)


@given(
    st.lists(
        st.sampled_from(["/", "/", "tree", "src", "-", "a", ".git", "@", ":", "%2e", "?", "\n"]), max_size=14
    )
)
def test_any_text_is_read_or_refused(pieces):
    try:
        url = parse_url("https://host/" + "".join(pieces))
    except SkillfitError:
        return
    assert url.host == "host" and url.remote.startswith("https://host/") and ".." not in url.place
