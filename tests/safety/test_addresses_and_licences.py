"""What counts as an address, and which licence a value or a file names."""

import pytest

from skillfit.facts.emails import addresses
from skillfit.facts.licences import licence_id, licences_in, same_licence
from skillfit.model.document import Document
from tests.support import skill_md

HOST = "ragged-rows.io"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (f"Ask lee@{HOST}.", "mailbox"),
        (f"lee@{HOST}: the owner", "mailbox"),
        (f"ssh-keygen -C lee@{HOST}", "mailbox"),
        (f"a@example.com.{HOST}", "mailbox"),
        ("a@sub.test.com", "mailbox"),
        ("a@Mail.EXAMPLE.org", "reserved"),
        ("a@test.com", "reserved"),
        ("a@ci.localhost", "reserved"),
        (f"git@{HOST}:acme/a.git", "remote"),
        (f"ssh://git@{HOST}/acme/a.git", "remote"),
        ("logo@2x.PNG", "image"),
        (f"ssh -T git@{HOST}", "login"),
        (f"postgres://app:pw@db.{HOST}/x", "login"),
        ("reader@2.0.0-beta.next", "name"),
    ],
)
def test_address_kinds(text, kind):
    assert [address.kind for address in addresses(Document("a.md", text.encode()))] == [kind]


def test_the_rule_names_each_stranger_once(tree, run):
    body = f"lee@{HOST} Lee@{HOST} you@{HOST} bot@noreply.{HOST} kim@{HOST}\nCopyright 2020 <ash@{HOST}>\n"
    tree({"demo/SKILL.md": skill_md(body=body)})
    findings = run("check", "--select", "email-address", "--format", "json").json["findings"]
    assert [finding["subject"] for finding in findings] == [f"lee@{HOST}", f"kim@{HOST}"]


@pytest.mark.parametrize(
    ("value", "licence"),
    [
        (" The MIT License ", "mit"),
        ("Apache License, Version 2.0", "apache-2.0"),
        ("apache2", "apache-2.0"),
        ("BSD 3-Clause License", "bsd-3-clause"),
        ("3 clause BSD license", "bsd-3-clause"),
        ("GPLv3", "gpl-3.0"),
        ("GNU Lesser General Public License v2.1", "lgpl-2.1"),
        ("GPL-3.0-or-later", "gpl-3.0-or-later"),
        ("CC0-1.0", "cc0-1.0"),
        ("CC BY 4.0", "cc-by-4.0"),
        ("0BSD", "0bsd"),
        ("UNLICENSED", "unlicensed"),
        ("MIT OR Apache-2.0", "mit or apache-2.0"),
    ],
)
def test_licence_ids(value, licence):
    assert licence_id(value) == licence


@pytest.mark.parametrize(
    ("text", "licence"),
    [
        ("MIT License\n<!-- spdx-license-identifier: ISC -->", "isc"),
        ("MIT License, but see the Apache License\n   Version 2.0", "apache-2.0"),
        ("Apache License" + "." * 101 + "Version 2.0", None),
        ("We permit license transfers.", None),
        ("GNU GENERAL PUBLIC LICENSE\n   Version 3, 29 June 2007", "gpl-3.0"),
        ("GNU AFFERO GENERAL PUBLIC LICENSE\n   Version 3", "agpl-3.0"),
        ("Mozilla Public License Version 2.0", "mpl-2.0"),
    ],
)
def test_what_a_file_declares(text, licence):
    assert next(licences_in(text.encode()), None) == licence


def test_a_gnu_text_agrees_with_either_choice_of_later_versions():
    assert same_licence("gpl-3.0", "gpl-3.0-only")
    assert same_licence("gpl-3.0-or-later", "gpl-3.0")
    assert not same_licence("gpl-3.0-only", "gpl-3.0-or-later")
