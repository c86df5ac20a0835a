"""What is wrong with a skill's name. These take plain text, so any system can ask."""

import re

MAX_NAME_LENGTH = 64
RESERVED_WORDS = ("anthropic", "claude")

_WELL_FORMED = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


def format_faults(name: str) -> list[str]:
    """Each way in which a name breaks the format, as a phrase to follow "has". Length is not one."""
    if _WELL_FORMED.fullmatch(name):
        return []
    others = dict.fromkeys(re.findall(r"[^a-zA-Z0-9 -]", name))
    faults = {
        "capital letters": re.search("[A-Z]", name),
        "spaces": " " in name,
        " ".join(f"`{character}`" for character in list(others)[:5]): others,
        "two hyphens in a row": "--" in name,
        "a hyphen at its start or end": name != name.strip("-"),
        "no characters": not name,
    }
    return [fault for fault, present in faults.items() if present]


def is_legal_name(name: str) -> bool:
    return len(name) <= MAX_NAME_LENGTH and _WELL_FORMED.fullmatch(name) is not None


def reserved_word(name: str) -> str | None:
    """The word in a name that Anthropic's upload services refuse."""
    return next((word for word in RESERVED_WORDS if word in name.lower()), None)


def slug(text: str) -> str:
    """Lower-case ASCII letters and digits, with one hyphen for every other run. May be empty."""
    return "-".join(re.findall("[a-z0-9]+", text.lower()))
