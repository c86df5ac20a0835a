"""The mechanical faults of a description. These take plain text, so any system can ask."""

import re

MAX_DESCRIPTION_LENGTH = 1024
MANUAL_KEY = "disable-model-invocation"  # with it on, no model chooses the skill by its description

_TAG = r"</?[A-Za-z][\w:.-]*(?:[ |/][^<>\n]{0,80})?>"


def markup_tag(description: str) -> str | None:
    """The first XML-like tag. A comparison such as `a <b and c> d` is none."""
    if "<" not in description:
        return None
    tags = (match[0] for match in re.finditer(_TAG, description))
    return next((tag for tag in tags if not re.search(r" (?:and|or|&&|\|\|) .*[\w ]>$| >$", tag)), None)


_STUBS = (
    r"^\W*(?:todo|tbd|tba|fixme|xxx+|wip|n/?a|none|placeholder|description|test|desc)\W*$"
    r"|^\W*(?:an? )?(?:placeholder|skill|sample|default|no) description\W*$"
    r"|^\W*(?:todo|tbd|fixme)(?: ?[:：\]]| [-–—] | (?:add|write|describe|fill|complete) (?:a |the |in |this|desc|what))"
    r"|^(?:<[^<>]*>|\{\{.*\}\}|\$?\{[^{}]*\}|\[[^\[\]]*\bdescri[^\[\]]*\]|[.…_-]+)$"
    r"|^\W*(?:replace (?:this |me )?with|(?:add|write|insert|enter|put) (?:an?|the|your))(?: \w+){0,2} description"
    r"(?: (?:here|of (?:the|this|your|what))\b|\W*$)"
    r"|^\W*(?:an? )?(?:(?:brief|short|clear|concise|one-line),? )*description of (?:what )?(?:the|this|your) skill"
    r"|^\W*(?:describe )?what (?:this|the|your) skill does|\bdescription (?:goes )?here\W*$|^lorem ipsum(?: dolor|\W*$)"
    r"|^skill (?:converted|generated|imported|migrated) from \S+$"
    r"|^\W*(?:needs? translation|translation (?:needed|pending|required)|to be translated)\b"
    r"|\bthis (?:file|skill|description) (?:needs|requires|awaits) (?:an? )?(?:\w+ )?translation"
    r"|翻訳が必要です。?$|^\W*(?:待翻译|待翻譯|未翻訳|待补充|번역 필요)|(?:此|本|该)文件.{0,60}需要.{0,6}翻译"
)
_STUB_HINTS = ("descri", "what ", "lorem", " from ", "translat", "翻", "번역", "待", "todo", "tbd", "fixme")


def is_placeholder(description: str) -> bool:
    """Whether this is a template's or a translator's stub."""
    start = description.lstrip()[:100].lower()
    if len(start) >= 20 and start[0].isalnum() and not any(map(start.__contains__, _STUB_HINTS)):
        return False
    return re.search(_STUBS, " ".join(description.lower().split())[:MAX_DESCRIPTION_LENGTH]) is not None
