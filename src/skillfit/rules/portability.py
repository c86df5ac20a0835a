"""Rules about text that holds only on one system, or only for a while."""

import posixpath
import re
from collections.abc import Iterator

from skillfit.core.findings import Problem, Severity
from skillfit.core.text import quoted
from skillfit.facts.backslashes import backslash_paths
from skillfit.facts.dates import dated_wording
from skillfit.facts.links import local_links
from skillfit.facts.samples import is_in_sample, is_sample_file
from skillfit.model.document import Document
from skillfit.model.filetypes import PLAIN_PROSE_SUFFIXES, is_paperwork
from skillfit.model.skill import Skill
from skillfit.rules.base import file_rule
from skillfit.syntax.markdown import heading_text

_HISTORY_HEADING = (
    r"(?i)change ?log|history|release notes|what's new|old patterns|legacy|references|bibliography|citations?|sources"
    r"|further reading|^\W*v?\d+\.\d+"
)


@file_rule("path-backslash", Severity.WARNING, structural=True)
def path_backslash(document: Document, skill: Skill) -> Iterator[Problem]:
    """A file path is written with backslashes.

    Forward slashes work on every system, and backslashes only on Windows. In a link's target this is an error,
    as the link leads nowhere. Regexes, escapes, LaTeX, and paths or code meant for Windows alone do not count.
    """
    in_links = [link for link in document.fact(local_links) if link.has_backslash and not link.is_placeholder]
    for link in in_links:
        message = f"the link to {link.target} has a backslash, so it leads nowhere on Linux and macOS"
        help_ = "write " + re.sub(r"\\+", "/", link.target)
        yield Problem(link.span, message, help_, Severity.ERROR, subject=link.target)
    reported = {link.span.end for link in in_links} | {link.target.partition("#")[0] for link in in_links}
    for path in backslash_paths(document):
        is_bundled = posixpath.normpath(path.with_slashes) in skill.files
        if not path.is_for_windows and (is_bundled or not path.may_be_escape) and path.text not in reported:
            message = f"{path.text} has a backslash, which separates folders only on Windows"
            yield Problem(path.span, message, f"write {path.with_slashes}", subject=path.text)


@file_rule("time-sensitive", Severity.WARNING, structural=True)
def time_sensitive(document: Document, skill: Skill) -> Iterator[Problem]:
    """Prose makes a claim that will go stale.

    An agent cannot tell when a skill was written, and takes "currently in beta" or "the latest version is 4.2"
    for today's truth. Such a claim is a warning. A bare date or a lone "currently" is a note. Code, sample output,
    citations, licences and changelogs do not count.
    """
    is_prose = document.is_markdown or document.suffix in PLAIN_PROSE_SUFFIXES
    if not is_prose or is_paperwork(document.path, readme=False):
        return
    by_line: dict[int, Problem] = {}
    for dated in dated_wording(document):
        start = dated.span.start
        if _is_not_a_claim_of_the_skill(document, start):
            continue
        is_shown = is_in_sample(document, start) or (
            document is not skill.entry and is_sample_file(document.path)
        )
        line = document.position(start)[0]
        if dated.is_claim and not is_shown and (line not in by_line or by_line[line].severity):
            message = f"the claim at {quoted(dated.text)} will go stale"
            help_ = "name the version that it holds for, or say where to look up the present state"
            by_line[line] = Problem(dated.span, message, help_, subject=dated.text.lower())
        elif not is_shown and line not in by_line:
            message = f"{quoted(dated.text)} may tie this to the time of writing"
            help_ = "if so, name a version instead"
            by_line[line] = Problem(dated.span, message, help_, Severity.NOTE, subject=dated.text.lower())
    yield from by_line.values()


def _is_not_a_claim_of_the_skill(document: Document, offset: int) -> bool:
    if not document.is_markdown:
        return False
    markdown = document.markdown
    if markdown.in_code(offset):
        return True
    heading = markdown.heading_before(offset)
    return (
        heading is not None and re.search(_HISTORY_HEADING, heading_text(document.data, heading)) is not None
    )
