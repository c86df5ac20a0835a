"""One finding for a terminal: its place, its cause, the source line with a marker, and what to do."""

from skillfit.core.findings import Excerpt, Finding
from skillfit.core.text import printable
from skillfit.report.style import SEVERITY_COLOURS, Style, width

_LINE_CHARACTERS = 100
_CHARACTERS_BEFORE = 50


def headline(finding: Finding, style: Style) -> str:
    # A line that starts with `::` would be a command to a GitHub Actions runner.
    path = printable(f"./{finding.path}" if finding.path.lstrip().startswith("::") else finding.path)
    label = style(SEVERITY_COLOURS[finding.severity], f"{finding.severity}[{finding.rule}]")
    return f"{style('bold', f'{path}:{finding.line}:{finding.column}')}: {label} {printable(finding.message)}"


def frame(finding: Finding, style: Style, *, is_on_disk: bool = True) -> list[str]:
    number = f"{finding.line:>5}"
    gutter = " " * len(number)
    lines = [headline(finding, style)]
    excerpt = finding.location.excerpt
    if excerpt and excerpt.text.strip():
        before, marked, after = visible_excerpt(excerpt)
        marker = style(SEVERITY_COLOURS[finding.severity], "^" * max(1, width(marked)))
        lines.append(f"{style('dim', f'{number} |')} {before}{marked}{after}".rstrip())
        lines.append(f"{gutter} {style('dim', '|')} {' ' * width(before)}{marker}")
    if finding.help:
        lines.append(f"{gutter} {style('dim', '= help:')} {printable(finding.help)}")
    if fix := finding.fix:
        flag, verb = ("--fix", "will") if is_on_disk else ("--diff", "shows how to")
        flags, risk = (f"{flag} --unsafe-fixes", f"; {fix.risk}") if fix.risk else (flag, "")
        lines.append(f"{gutter} {style('dim', '= fix:')} {flags} {verb} {printable(fix.title + risk)}")
    return lines


def visible_excerpt(excerpt: Excerpt) -> Excerpt:
    """The part of a line that fits a screen, with tabs as arrows and invisible characters spelled out."""
    before, marked, after = excerpt
    if len(excerpt.text) > _LINE_CHARACTERS:
        before = "…" + before[-_CHARACTERS_BEFORE:] if len(before) > _CHARACTERS_BEFORE else before
        room = _LINE_CHARACTERS - len(before)
        if len(marked) + len(after) > room:
            marked, after = marked[:room], after[: max(0, room - len(marked))] + "…"
    parts = before.replace("\t", "  "), marked.replace("\t", "→"), after.replace("\t", "  ")
    return Excerpt(*map(printable, parts))
