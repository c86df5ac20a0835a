"""Calls of the agent's own tools: those of an MCP server, of a plugin, and for the web."""

import re
from collections.abc import Iterator

from skillfit.classify.effects import Effect, effect, service_use
from skillfit.classify.outline import Outline
from skillfit.classify.stances import Said, hedge
from skillfit.facts.scan import Pattern, Regex

_MCP_USE = Pattern(
    r"\bmcp__[\w-]+__\w+|\b(?:[Vv]ia|[Tt]hrough|[Uu]s(?:e|es|ing)|[Cc]alls?) (?:the )?(?:[\w`*.-]+ ){1,2}MCP\b"
    r"|MCP ?(?:ツール(?:を|で)|工具|tool 协议)|\b[a-z]+_mcp\b",
    gate="mcp__|MCP|_mcp",
)
_LOCAL_SERVER = re.compile(
    r"(?i)devtools|playwright|puppeteer|filesystem|memory|sequential|serena|xcode|\blsp\b|__ide__|\blocal\b"
)
_WEB_TOOL = Pattern(
    r"(?i)\b(?:using|with|via|use|perform|run|do) (?:the |an? )?[`#*]*web[ _]?(?:search|fetch)",
    gate="(?i)web[ _]?(?:search|fetch)",
)
_SPEAKS_OF_TOOLS = Pattern(r"\b[Tt]ools?\b|MCP|工具|ツール")
_NAME = Regex(r"\b[a-z]+(?:_[a-z]+)+\b")
_CHANGING = re.compile(
    r"(?:^|[_-])(?:create|update|delete|remove|send|post|add|write|merge|upload|cancel|edit|save|move|rename|publish"
    r"|insert|replace|archive|apply)(?:[_A-Z-]|$)"
)
_LOOKING = re.compile(r"(?:^|_)(?:read|view|grep|glob|ask|file_search|list_dir|semantic_search|todo)")
_CALLED = re.compile(r"(?:\b(?:call|calls|calling|invoke)|调用) (?:the )?[`*]*$")
_USED = re.compile(r"(?:\b(?:use|using|with|via|run)|使用) (?:the )?[`*]*$")
_NAMED_A_TOOL = re.compile(rb"[`*]* (?:MCP )?tool\b")
_PURPOSE = re.compile(rb"[`*]+ (?:to|for|first|before|when|with|on)\b")
_MAX_NAMES = 300


def tool_effects(outline: Outline) -> Iterator[Said]:
    """Each call of a tool, with its place."""
    yield from _mcp_tools(outline)
    yield from _web_tools(outline)
    yield from _named_tools(outline)


def _mcp_tools(outline: Outline) -> Iterator[Said]:
    """Calls of an MCP server's tools, which are written in prose and in blocks alike."""
    for match in outline.find(_MCP_USE):
        offset, text = match.start(), match[0].decode(errors="ignore")
        is_quoted = outline.data[offset - 1 : offset] == b'"'
        is_sample = is_quoted or outline.section(offset).role in ("example", "advice")
        is_tool = text.startswith("mcp__")
        writes = is_tool and bool(_CHANGING.search(text))
        found = service_use(text if is_tool else "an MCP server", writes=writes)
        if _LOCAL_SERVER.search(text):
            found = found._replace(uses_service=False)
        if is_tool or not outline.markdown.code_block_at(offset):
            stance = hedge(outline, offset, outline.lead(offset), "")
            yield offset, found, stance or ("shown" if is_sample else "probable")


def _web_tools(outline: Outline) -> Iterator[Said]:
    """The agent's own tools for the web, whatever verb they go with."""
    for match in outline.find(_WEB_TOOL):
        offset = match.start()
        if not outline.markdown.code_block_at(offset) and outline.section(offset).role != "example":
            stance = hedge(outline, offset, outline.lead(offset), "")
            yield offset, service_use("the web", writes=False), stance or "probable"


def _named_tools(outline: Outline) -> Iterator[Said]:
    """Tools such as `task_create`. Beside samples of source code, such a name is more often a function's."""
    speaks_of_tools = next(outline.find(_SPEAKS_OF_TOOLS), None) is not None
    if outline.samples and not speaks_of_tools:
        return
    for count, match in enumerate(outline.find(_NAME)):
        if count == _MAX_NAMES:
            return
        (start, end), name = match.span(), match[0].decode()
        block = outline.markdown.code_block_at(start)
        if outline.data[start - 1 : start] in b"./$-\"'" or re.match(
            rb"[/-]|\.\w", outline.data[end : end + 2]
        ):
            continue
        is_tool = bool(_NAMED_A_TOOL.match(outline.data, end))
        if outline.samples and not is_tool:
            continue
        if block and outline.line_before(start).strip():
            continue
        lead = outline.caption(block.start) if block else outline.lead(start)
        found = _tool_effect(name, lead, outline.data[end : end + 12], is_tool)
        if not (speaks_of_tools or _CALLED.search(lead[-20:]) or _USED.search(lead[-20:])):
            continue
        if found and outline.section(start).role != "example":
            yield start, found, hedge(outline, start, lead, "") or "probable"


def _tool_effect(name: str, lead: str, after: bytes, is_tool: bool) -> Effect | None:
    if _LOOKING.search(name):
        return None
    if _CHANGING.search(name):
        return effect("file-write", f"the tool {name}")
    is_called = is_tool or _CALLED.search(lead[-20:]) or (_USED.search(lead[-20:]) and _PURPOSE.match(after))
    return effect("exec", f"the tool {name}") if is_called else None
