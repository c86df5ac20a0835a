"""A report's SVG badge. It is made of counts alone, so no skill text can reach it."""

from collections.abc import Mapping

from skillfit.core.text import plural

_LABEL = "skillfit"
_PIXELS_PER_CHARACTER = 6.7  # of 11 px Verdana, on average; `textLength` fits any other font to it
_PADDING = 12


def badge(summary: Mapping[str, int]) -> str:
    message, colour = _standing(summary)
    left, right = _width(_LABEL), _width(message)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img"'
        f' aria-label="{_LABEL}: {message}"><title>{_LABEL}: {message}</title>'
        f'<clipPath id="r"><rect width="{left + right}" height="20" rx="3"/></clipPath>'
        f'<g clip-path="url(#r)"><rect width="{left}" height="20" fill="#454b54"/>'
        f'<rect x="{left}" width="{right}" height="20" fill="{colour}"/></g>'
        '<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">'
        f"{_text(_LABEL, 0)}{_text(message, left)}</g></svg>"
    )


def _standing(summary: Mapping[str, int]) -> tuple[str, str]:
    if summary["errors"]:
        return plural(summary["errors"], "error"), "#c4302b"
    if summary["warnings"]:
        return plural(summary["warnings"], "warning"), "#9a6700"
    return "passing", "#1a7f46"


def _width(text: str) -> int:
    narrow = sum(character in "fijlrt ," for character in text)
    return round((len(text) - narrow * 0.4) * _PIXELS_PER_CHARACTER) + _PADDING


def _text(text: str, left: int) -> str:
    return f'<text x="{left + _PADDING // 2}" y="14" textLength="{_width(text) - _PADDING}">{text}</text>'
