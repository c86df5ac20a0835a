"""Which of the six types a skill is: each type collects points from its signs, and the most points win."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from skillfit.classify.cues import cue
from skillfit.classify.orders import SOURCE_CODE
from skillfit.classify.outline import CONFIG_LANGUAGES, Outline
from skillfit.classify.schema import Capability, SkillType, is_service_key
from skillfit.core.text import plural
from skillfit.facts.scan import Pattern, Regex

_STRONG = 3.5  # points from which a type has a real share in a skill
_CLOSE = 0.7  # two strong types that are nearer than this make a skill mixed
_PLAINLY_REFERENCE = -1.5  # the points of instructions, less those of documentation
_FEW_SECTIONS = 6
_FEW_SAMPLES = 3

_GUIDE = cue(
    r"patterns|guides?|guidelines|reference|best practices|conventions|standards|principles|idioms|overview|library"
    r"|toolkit|framework|cheat ?sheet|concepts|knowledge|guidance|background",
    "模式|指南|最佳|规范|标准|パターン|ガイド|ベストプラクティス|規約|標準|패턴|patrones|padrões|kalıp|desen",
)
_OFFERS_ADVICE = re.compile(r"(?:\S+ ){0,3}(?:best practices|conventions|idioms|cheat ?sheet)\b")
_CODING = cue(
    r"(?:generat|build|creat|scaffold|implement|writ|develop|refactor|migrat)(?:e?s?|ing) [^.]{0,50}?\b"
    r"(?:code|components?|app(?:lication)?s?|class(?:es)?|functions?|modules?|tests|servers?|projects?|plugins?"
    r"|apis?|endpoints|boilerplate|html|ui)"
)
_CHANGING = re.compile(
    r"(?:^|\band )(?:implement|scaffold|refactor|instrument|migrate|fix|upgrade|edit|modif[yie]+|add|update)s? "
)
_WHILE_IMPLEMENTING = re.compile(r"use (?:this skill )?when (?:implement|refactor|scaffold)ing ")
_ASKING_A_SERVICE = cue(
    r"(?:search(?:es)?|quer(?:y|ies)|fetch(?:es)?|retrieves?|downloads?|look(?:s )? ?up)\b.{0,120}\b"
    r"(?:(?:via|through|using|from) (?:\S+ ){0,4}(?:apis?|mcp)|the web|online"
    r"|(?:public|official|remote|\d+\+?) (?:\S+ ){0,3}(?:databases|datasets|documentation|data))"
    r"|mcp(?: server)? to (?:query|search|fetch)"
)
_SERVICE = cue(r"apis?|mcp|webhooks?|rest|graphql|endpoints?|github|slack|jira|cloud|query|search|fetch")
_EXCHANGING = re.compile(
    r"(?:\w+ )?(?:search|quer[yi]|fetch|retrieve|download|looks? up|publish|send|post|upload)(?:e?s)?\b"
)
_JUDGING = cue(
    r"(?:audit|review|analy[sz]|verif|assess|evaluat|detect|plan|debug|investigat|workflow|convert)\w*"
)
_SETTING_UP = cue(
    r"set(?:s|ting)? ?-?up|configur\w+|config|install\w*|provision\w*", "配置|设置|安装|設定|セットアップ"
)
_SOURCE_ENDINGS = (".py", ".js", ".ts", ".tsx", ".jsx", ".html", ".sql")
_STEP = Regex(r"(?m)^ {0,3}\d+[.)] ")
_ROLE = Pattern(
    r"(?i)(?m:^|\. )(?:you are (?:an?|the) |act as |your (?:task|job|goal|role|mission) is|あなたは|你是)",
    gate="(?i)you are |act as |your (?:task|job|goal|role|mission) is|あなたは|你是",
)
_DIALOGUE = Regex(r"(?i)\b(?:the user|ask|you must|you will|your task|subagents?|stop)\b|用户|ユーザー")
_DIRECTIVE = Regex(
    r"(?im)(?:^(?:[-*] |\d+\. )?\**|\. )(?:ask|read|review|check|answer|reply|respond|return|summari[sz]e|explain|turn"
    r"|convert|translate|given|when (?:the user|asked|given)|write|generate|produce|analy[sz]e|identify|list|report"
    r"|output|take|run|if|present|confirm|verify|follow)\b"
)


class Sign(NamedTuple):
    type: SkillType
    points: float
    evidence: str  # a noun phrase, for the reasoning


class Typing(NamedTuple):
    type: SkillType
    evidence: list[str]  # the strongest first


class Manner(NamedTuple):
    """How a skill is written, whatever it goes on to order."""

    summary: str  # its name on one line and its description on the next, in lower case
    signs: list[Sign]
    is_procedure: bool  # it has more signs of instructions than of documentation
    is_guide: bool  # its description offers advice, or its name calls it a guide and its text agrees
    promises_code: bool  # its description says that it makes or changes software
    promises_service: bool  # its description says that it asks an outside service


def manner_of(outline: Outline, summary: str) -> Manner:
    name, _, description = summary.partition("\n")
    signs = [*_reference_signs(outline, name, description), *_procedure_signs(outline)]
    points = _points(signs)
    lean = points["agent_instructions"] - points["documentation"]
    is_advice = bool(_OFFERS_ADVICE.match(description))
    is_guide = (lean <= 0 and bool(_GUIDE.search(name))) or is_advice
    offer = re.sub(r'"[^"]*"', "", description).partition(". ")[0]  # a quoted request is no offer
    is_maker = lean > _PLAINLY_REFERENCE or offer.startswith(("generate", "scaffold"))
    promises_code = is_maker and not is_guide and _offers_code(offer)
    promises_service = not is_guide and bool(_ASKING_A_SERVICE.search(offer))
    promises_code = promises_code or (not is_guide and bool(_WHILE_IMPLEMENTING.match(offer)))
    return Manner(summary, signs, lean > 0 and not is_advice, is_guide, promises_code, promises_service)


def _offers_code(sentence: str) -> bool:
    is_offer = _CHANGING.search(sentence) or (_CODING.search(sentence) and not sentence.startswith("use "))
    return bool(is_offer) and not _GUIDE.search(sentence[:40])


def type_of(outline: Outline, manner: Manner, ordered: list[Capability]) -> Typing:
    """`ordered` is what the skill tells an agent to do."""
    signs = [
        *manner.signs,
        *_service_signs(manner.summary, ordered),
        *_coding_signs(outline, manner.summary, ordered),
        *_set_up_signs(outline, manner.summary, ordered),
        *_purpose_signs(manner),
        *_means_signs(outline, manner, ordered),
    ]
    (first, most), (second, next_most) = sorted(_points(signs).items(), key=lambda total: -total[1])[:2]
    strongest = sorted((sign for sign in signs if sign.points), key=lambda sign: -sign.points)
    own, rival = (
        list(dict.fromkeys(s.evidence for s in strongest if s.type == one)) for one in (first, second)
    )
    if next_most >= _STRONG and most - next_most <= _CLOSE and "documentation" not in (first, second):
        return Typing("mixed", [own[0], rival[0]])
    return Typing(first, own[:2])


def _points(signs: Sequence[Sign]) -> dict[SkillType, float]:
    totals: dict[SkillType, float] = {}
    for sign in signs:
        totals[sign.type] = totals.get(sign.type, 0) + sign.points
    return totals


def _counted(type_: SkillType, weight: float, count: int, enough: int, noun: str) -> Sign:
    """A sign that grows with a count, and earns its whole weight at `enough`."""
    return Sign(type_, weight * min(count / enough, 1), plural(count, noun))


def _worded(type_: SkillType, weight: float, word: re.Match[str] | None) -> Sign:
    return Sign(type_, weight, f"“{word[0]}” in its summary") if word else Sign(type_, 0, "")


def _reference_signs(outline: Outline, name: str, description: str) -> Iterator[Sign]:
    topics = sum(section.role not in ("steps", "setup") for section in outline.sections[2:])
    advice = sum(section.own_role in ("advice", "example") for section in outline.sections)
    yield Sign("documentation", 0.4, "its lack of a procedure")
    yield _counted("documentation", 0.7, topics, max(len(outline.sections) - 2, 4), "topic section")
    yield _counted("documentation", 1.2, advice, 5, "reference heading")
    yield _counted("documentation", 1.5, outline.samples, 6, "code sample")
    yield _worded("documentation", 1.5, _GUIDE.search(name))
    yield _worded("documentation", 1, _GUIDE.search(description))


def _procedure_signs(outline: Outline) -> Iterator[Sign]:
    steps = sum(
        outline.section(place).role in ("steps", "plain", "usage") for place in _in_prose(outline, _STEP)
    )
    stages = sum(section.own_role == "steps" for section in outline.sections)
    orders = len(_in_prose(outline, _DIRECTIVE))
    yield _counted("agent_instructions", 1.2, steps, 8, "numbered step")
    yield _counted("agent_instructions", 2.4, stages, 5, "procedure section")
    yield _counted("agent_instructions", 2, orders, 25, "direct order")
    yield _counted("agent_instructions", 2, len(_in_prose(outline, _DIALOGUE)), 6, "conversational cue")
    if _in_prose(outline, _ROLE):
        yield Sign("agent_instructions", 2.2, "a role for the agent")
    if len(outline.sections) < _FEW_SECTIONS and steps + orders:
        yield Sign("agent_instructions", 2, "a short text of orders")


def _service_signs(summary: str, ordered: list[Capability]) -> Iterator[Sign]:
    calls = [found for found in ordered if found.uses_service and found.detail != "git push"]
    if not calls:
        return
    name = next((found.host for found in calls if found.host), calls[0].detail)
    yield Sign("api_workflow", 1.3 + 1.5 * len(calls) / len(ordered), f"its use of {name}")
    yield _worded("api_workflow", 1.2, _SERVICE.search(summary))
    if any(found.host for found in calls):
        yield Sign("api_workflow", 1, "a named endpoint")
    if any(found.kind.startswith("credential") for found in ordered):
        yield Sign("api_workflow", 1, "a credential")


def _coding_signs(outline: Outline, summary: str, ordered: list[Capability]) -> Iterator[Sign]:
    written = [found.detail for found in ordered if found.kind == "file-write"]
    if any(path == SOURCE_CODE or path.endswith(_SOURCE_ENDINGS) for path in written):
        yield Sign("code_generation", 1.3, "an order to write code")
        yield _counted("code_generation", 2, outline.samples, 2, "code block")
    if _CODING.search(summary):
        yield Sign("code_generation", 1.8, "a description that promises code")


def _set_up_signs(outline: Outline, summary: str, ordered: list[Capability]) -> Iterator[Sign]:
    files = sum(outline.languages[name] for name in CONFIG_LANGUAGES)
    sections = len(_SETTING_UP.findall("\n".join(section.title for section in outline.sections)))
    changes = sum(found.kind in ("privilege", "remote-code", "credential-store") for found in ordered)
    yield _worded("tool_config", 2, _SETTING_UP.search(summary, 0, summary.find("\n") + 30))
    yield _worded("tool_config", 1, _SETTING_UP.search(summary))
    yield _counted("tool_config", 2.5, files, 4, "configuration block")
    yield _counted("tool_config", 1.5, sections, 3, "set-up section")
    yield _counted("tool_config", 1, changes, 2, "system change")


def _purpose_signs(manner: Manner) -> Iterator[Sign]:
    """What the name and the opening of the description say that the skill is for."""
    name, _, description = manner.summary.partition("\n")
    offer = description.partition(". ")[0]
    yield _worded("api_workflow", 1.7, _EXCHANGING.match(offer))
    yield _worded("agent_instructions", 0.9, _JUDGING.search(f"{name} {offer[:60]}"))
    if manner.promises_service:
        yield Sign("api_workflow", 0.9, "a description that promises a service")
    if manner.promises_code:
        yield Sign("code_generation", 0.8, "a description that promises code")


def _means_signs(outline: Outline, manner: Manner, ordered: list[Capability]) -> Iterator[Sign]:
    """What the skill works with: a service's key, a library that it teaches, or words alone."""
    if any(map(is_service_key, ordered)):
        yield Sign("api_workflow", 1.3, "a credential")
    if outline.languages["python"] >= _FEW_SAMPLES and any(found.kind == "install" for found in ordered):
        yield Sign("documentation", 1.9, "a library with samples of its use")
    is_all_words = not outline.samples and not any(found.host for found in ordered)
    if is_all_words and any(sign.type == "agent_instructions" and sign.points for sign in manner.signs):
        yield Sign("agent_instructions", 0.5, "its lack of code samples")


def _in_prose(outline: Outline, pattern: Regex) -> list[int]:
    """The first places of a pattern outside code blocks."""
    places = (match.end() - 1 for match in islice(outline.find(pattern), 1000))
    return list(islice((place for place in places if not outline.markdown.code_block_at(place)), 25))
