"""The page in Chromium."""

import json
from pathlib import Path

from tests.serve.harness import Server
from tests.serve.samples import COLON, FILES, MARKUP, PLANTED
from tests.support import skill_md
from tests.targets.forge import commit
from tests.targets.packing import zipped


def press(page, label):
    with page.expect_navigation():
        page.get_by_role("button", name=label).click()


def paste(page, server, text):
    page.goto(server.url)
    page.get_by_label("Paste a SKILL.md").fill(text)
    press(page, "Check this text")


def upload(page, server, name, content):
    page.goto(server.url)
    page.get_by_label("Upload a skill").set_input_files({"name": name, "mimeType": "", "buffer": content})
    press(page, "Check this file")


def give_url(page, server, url):
    page.goto(server.url)
    page.get_by_label("Give a public URL").fill(url)
    press(page, "Check this URL")


def test_paste_upload_and_url_and_their_links_after_a_crash(page, forge, tmp_path):
    read = commit(forge.root / "team/browser", FILES)
    shared = {}

    def share():
        shared[page.get_by_label("Link", exact=True).input_value()] = page.inner_text("main")

    with Server(tmp_path, forge=forge) as server:
        paste(page, server, COLON)
        assert "dropped" in page.get_by_role("row", name="Copilot").inner_text()
        assert "Use when: an export" in page.inner_text("#findings pre")
        assert "reliability debt" in page.inner_text("#doctor")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download JSON").click()
        assert json.loads(Path(download.value.path()).read_bytes())["links"]["page"] == page.url
        assert page.get_by_alt_text("badge").evaluate("image => image.naturalWidth") > 80
        share()

        upload(page, server, "team.zip", zipped(FILES))
        assert page.inner_text("h1") == "3 skills"
        share()
        page.get_by_role("link", name="tidy-csv", exact=True).click()
        assert "references/guide.md does not exist" in page.inner_text("#findings")

        give_url(page, server, f"{forge.url}/team/browser/tree/main/installer")
        assert read in page.inner_text(".provenance")
        assert "remote-code" in page.inner_text("#capabilities")
        share()

        server.crash_and_restart()
        assert len(shared) == 3
        for link, text in shared.items():
            page.goto(link)
            assert page.inner_text("main") == text


def test_it_works_by_keyboard_without_javascript(browser, server):
    with browser.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto(server.url)
        for key in ("Tab", "Enter", "Tab"):  # the skip link, and then the first field
            tab.keyboard.press(key)
        tab.keyboard.insert_text(skill_md("by-keyboard"))
        tab.keyboard.press("Tab")
        with tab.expect_navigation():
            tab.keyboard.press("Enter")
        assert tab.inner_text("h1") == "by-keyboard"


def test_the_example_shows_each_part_of_a_report(page, server):
    page.goto(server.url)
    press(page, "See an example report")
    assert page.inner_text("h1") == "release-notes"
    assert "dropped" in page.inner_text("#hosts")
    assert "error" in page.inner_text("#findings")
    assert "network-write" in page.inner_text("#capabilities")


def test_a_refusal_keeps_what_was_typed(page, server, forge):
    typed = f'http://{forge.host}/">{MARKUP}'
    give_url(page, server, typed)
    assert "only https URLs" in page.get_by_role("alert").inner_text()
    assert page.get_by_label("Give a public URL").input_value() == typed
    upload(page, server, "big.zip", bytes(3 * 1024 * 1024))
    assert "over the limit of 3 MiB" in page.get_by_role("alert").inner_text()


def test_skill_text_stays_text_and_inside_a_phones_window(page, server):
    page.set_viewport_size({"width": 320, "height": 800})
    upload(page, server, "<i class=planted>.zip", zipped(PLANTED))
    for address in (server.url, f"{server.url}/api", page.url, f"{page.url}/skills/1"):
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert page.locator(".planted, img[src=x]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, address
    assert page.inner_text("h1").startswith(MARKUP)
    assert "<U+202E>" in page.inner_text("#findings")
    assert "\u202e" not in page.content()
