"""The HTML report in Chromium, under its own Content-Security-Policy."""

import pytest

from tests.browser import browser, page  # noqa: F401
from tests.doctor.support import package
from tests.support import skill_md

BODY = (
    "# Rows\n\nAlways trim.\n\n# More\n\n" + "Fine.\n\n" * 5 + f"Never <b>{'guess' * 25}</b> `<img src=x>`.\n"
)


@pytest.fixture
def opened(tree, run, page):  # noqa: F811
    def opened(files):
        root = tree(files)
        (root / "report.html").write_text(run("doctor", "--html").out, encoding="utf-8")
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((root / "report.html").as_uri())
        assert len(requests) == 1
        return page

    return opened


def fits_a_phone(tab):
    tab.set_viewport_size({"width": 340, "height": 700})
    return tab.evaluate("document.documentElement.scrollWidth") == 340


def test_one_skill(opened):
    tab = opened(package("a", body=BODY))
    assert tab.inner_text(".dial strong") == "10"
    early, limit, late = (
        tab.locator(f"line.{name}").bounding_box()["x"] for name in ("early", "limit", "late")
    )
    assert early < limit < late
    assert tab.locator(".tokens tbody th").all_inner_texts() == ["Rows", "More"]
    assert "<img src=x>" in tab.inner_text(".findings")
    light = tab.evaluate("getComputedStyle(document.querySelector('section')).backgroundColor")
    tab.emulate_media(color_scheme="dark")
    assert tab.evaluate("getComputedStyle(document.querySelector('section')).backgroundColor") != light
    assert fits_a_phone(tab)


def test_a_workspace_is_sorted_filtered_and_opened_by_keyboard(opened):
    tab = opened(package("p10", body=BODY) | package("p2") | package("p3", body="Use it.\n"))
    names = tab.locator(".packages summary:visible")
    assert names.all_inner_texts() == ["p3", "p10", "p2"]
    tab.focus(".filter input")
    for key in ("Tab", "Enter"):
        tab.keyboard.press(key)
    assert names.all_inner_texts() == ["p2", "p3", "p10"]
    for key in ("Tab", "Enter", "Space"):
        tab.keyboard.press(key)
    assert names.all_inner_texts() == ["p2", "p10", "p3"]
    assert tab.inner_text("[aria-sort=ascending]") == "Score"
    tab.fill(".filter input", "LATE p1")
    assert (names.all_inner_texts(), tab.inner_text("[role=status]")) == (["p10"], "1 of 3 packages")
    assert tab.locator(".detail:visible").count() == 0
    names.press("Enter")
    assert "Rules come late" in tab.inner_text(".detail:visible")
    assert fits_a_phone(tab)


def test_a_long_table_starts_short_and_the_filter_reaches_all_of_it(opened):
    tab = opened({f"p{number}/SKILL.md": skill_md(f"p{number}") for number in range(10, 40)})
    names = tab.locator(".packages summary:visible")
    assert names.count() == 20
    tab.fill(".filter input", "p39")
    assert names.all_inner_texts() == ["p39"]
    tab.fill(".filter input", "")
    tab.press(".show-all", "Enter")
    assert names.count() == 30
    assert tab.inner_text(":focus") == "p30"
