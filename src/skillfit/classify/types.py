"""Which of the six types a skill is: each type collects points from its signs, and the most points win."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from skillfit.classify.cues import cue
from skillfit.classify.orders import SOURCE_CODE
from skillfit.classify.outline import Outline
from skillfit.classify.schema import Capability, SkillType
from skillfit.core.text import plural
from skillfit.facts.scan import Regex

_STRONG = 3.5  # points from which a type has a real share in a skill
_CLOSE = 0.3

_GUIDE = cue(
    r"patterns|guides?|guidelines|reference|best practices|conventions|standards|principles|idioms|overview|library"
    r"|toolkit|framework|cheat ?sheet|master|concepts|explains?|knowledge|guidance|background",
    "模式|指南|最佳|规范|标准|パターン|ガイド|ベストプラクティス|規約|標準|패턴|patrones|padrões|kalıp|desen",
)
_SERVICE = cue(r"apis?|mcp|webhooks?|rest|graphql|endpoints?|github|slack|jira|cloud|query|search|fetch")
_SETTING_UP = cue(
    r"set(?:s|ting)? ?-?up|configur\w+|config|install\w*|provision\w*",
    "配置|设置|安装|設定|セットアップ",
)
_CODING = cue(
    r"(?:generat|build|creat|scaffold|implement|writ|develop|refactor|convert|migrat)\w*[^.]{0,50}?\b(?:code|components?"
    r"|app(?:lication)?s?|class(?:es)?|functions?|modules?|tests|servers?|projects?|plugins?|apis?|endpoints|boilerplate|html)"
)
_CONFIG_LANGUAGES = frozenset(
    "yaml yml toml json jsonc ini env dotenv hcl nginx properties conf dockerfile".split()
)
_NOT_SOURCE = _CONFIG_LANGUAGES | {
    "",
    "text",
    "txt",
    "markdown",
    "md",
    "mermaid",
    "bash",
    "sh",
    "shell",
    "console",
    "http",
}
_STEP = Regex(r"(?m)^ {0,3}\d+[.)] ")
_ROLE = Regex(
    r"(?i)(?:\n|\. )(?:you are (?:an?|the) |act as |your (?:task|job|goal|role|mission) is|あなたは|你是)"
)
_DIALOGUE = Regex(r"(?i)\b(?:the user|ask|you must|you will|your task)\b|用户|ユーザー")
_DIRECTIVE = Regex(
    r"(?im)(?:^(?:[-*] )?|\. )(?:ask|read|review|check|answer|reply|respond|return|summari[sz]e|explain|turn|convert|translate"
    r"|given|when (?:the user|asked|given)|write|generate|produce|analy[sz]e|identify|list|report|output|take|run)\b"
)


class Sign(NamedTuple):
    type: SkillType
    points: float
    evidence: str  # a noun phrase, for the reasoning


class Typing(NamedTuple):
    type: SkillType
    evidence: list[str]  # the strongest first


def type_of(outline: Outline, body_start: int, summary: str, ordered: list[Capability]) -> Typing:
    """`summary` is the skill's name and description in lower case, and `ordered` what it tells an agent to do."""
    signs = [sign for sign in _signs(outline, body_start, summary, ordered) if sign.points]
    points: Counter[SkillType] = Counter()
    for sign in signs:
        points[sign.type] += sign.points  # type: ignore[assignment]
    (first, most), (second, next_most) = [*points.most_common(2), ("documentation", 0)][:2]
    is_mixed = next_most >= _STRONG and most - next_most <= _CLOSE and "documentation" not in (first, second)
    chosen = (first, second) if is_mixed else (first,)
    strongest = sorted((sign for sign in signs if sign.type in chosen), key=lambda sign: -sign.points)
    if is_mixed:
        return Typing(
            "mixed", [next(sign.evidence for sign in strongest if sign.type == one) for one in chosen]
        )
    return Typing(first, [sign.evidence for sign in strongest[:2]])


def _signs(outline: Outline, start: int, summary: str, ordered: list[Capability]) -> Iterable[Sign]:
    languages = Counter(block.language for block in outline.markdown.code_blocks)
    samples = sum(count for language, count in languages.items() if language not in _NOT_SOURCE)
    yield from _reference_signs(outline, summary, samples)
    yield from _procedure_signs(outline, start, ordered)
    yield from _service_signs(summary, ordered)
    yield from _coding_signs(summary, samples, ordered)
    yield from _set_up_signs(outline, summary, sum(languages[name] for name in _CONFIG_LANGUAGES), ordered)


def _reference_signs(outline: Outline, summary: str, samples: int) -> Iterable[Sign]:
    topics = sum(section.role not in ("steps", "setup") for section in outline.sections[2:])
    share = topics / max(len(outline.sections) - 2, 4)
    yield Sign(
        "documentation",
        0.6 + 1.5 * share,
        plural(topics, "topic section") if topics else "no steps to follow",
    )
    yield Sign("documentation", min(samples, 8) / 5, plural(samples, "code sample"))
    if word := _GUIDE.search(summary):
        yield Sign(
            "documentation", 2 if word.start() < summary.find("\n") else 1, f"“{word[0]}” in its description"
        )


def _procedure_signs(outline: Outline, start: int, ordered: list[Capability]) -> Iterable[Sign]:
    places = _in_prose(outline, _STEP, start)
    steps = sum(outline.section(place).role in ("steps", "plain", "usage") for place in places)
    stages = sum(section.own_role == "steps" for section in outline.sections)
    is_short = len(outline.sections) < 6
    directives = len(_in_prose(outline, _DIRECTIVE, start))
    yield Sign("agent_instructions", min(steps, 8) / (2 if is_short else 6), plural(steps, "numbered step"))
    yield Sign("agent_instructions", min(stages, 5) * 0.4, plural(stages, "procedure section"))
    yield Sign(
        "agent_instructions",
        min(directives, 8) * (1.5 if is_short else 0.12),
        plural(directives, "direct order"),
    )
    yield Sign(
        "agent_instructions",
        min(len(_in_prose(outline, _DIALOGUE, start)), 5) * 0.3,
        "dealings with the user",
    )
    yield Sign(
        "agent_instructions", 2 * bool(_in_prose(outline, _ROLE, max(0, start - 1))), "a role for the agent"
    )
    yield Sign("agent_instructions", 0.8 * bool(ordered and is_short), "actions to take")


def _service_signs(summary: str, ordered: list[Capability]) -> Iterable[Sign]:
    calls = [found for found in ordered if found.uses_service and found.detail != "git push"]
    if calls:
        names = list(dict.fromkeys(found.host or found.detail for found in calls))
        share = len(calls) / len(ordered)
        points = 1 + min(len(calls), 5) * 0.3 + 2 * share + 1.5 * any(found.host for found in calls)
        yield Sign("api_workflow", points, f"calls to {' and '.join(names[:2])}")
        if word := _SERVICE.search(summary):
            yield Sign("api_workflow", 1, f"“{word[0]}” in its description")
        yield Sign(
            "api_workflow", 0.8 * any(found.kind == "credential-read" for found in ordered), "a credential"
        )


def _coding_signs(summary: str, samples: int, ordered: list[Capability]) -> Iterable[Sign]:
    writes_code = any(
        found.kind == "file-write" and (found.detail == SOURCE_CODE or found.detail.endswith(_SOURCE_ENDINGS))
        for found in ordered
    )
    yield Sign("code_generation", writes_code * (1.5 + min(samples, 3) * 0.7), "orders to write code")
    if _CODING.search(summary):
        yield Sign("code_generation", 1.8 + 0.7 * bool(samples), "a description that promises code")


def _set_up_signs(outline: Outline, summary: str, files: int, ordered: list[Capability]) -> Iterable[Sign]:
    sections = sum(bool(_SETTING_UP.search(section.title)) for section in outline.sections)
    changes = sum(
        found.kind in ("install", "privilege", "remote-code", "credential-store") for found in ordered
    )
    if word := _SETTING_UP.search(summary):
        is_early = word.start() < summary.find("\n") + 30
        yield Sign("tool_config", 2.5 if is_early else 1, f"“{word[0]}” in its description")
    yield Sign("tool_config", min(files, 5) * 0.4, plural(files, "configuration block"))
    yield Sign("tool_config", min(sections, 4) * 0.4, plural(sections, "set-up section"))
    yield Sign("tool_config", min(changes, 4) * 0.25, plural(changes, "set-up command"))


def _in_prose(outline: Outline, pattern: Regex, start: int) -> list[int]:
    """The first few places of a pattern outside code blocks."""
    places = (match.end() - 1 for match in pattern.finditer(outline.data, start))
    return list(islice((place for place in places if not outline.markdown.code_block_at(place)), 30))


_SOURCE_ENDINGS = (".py", ".js", ".ts", ".tsx", ".jsx", ".html", ".sql")
