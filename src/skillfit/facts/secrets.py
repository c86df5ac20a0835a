"""Credentials, by the shapes that their providers give them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillfit.core.spans import Span
from skillfit.facts.scan import Pattern, patterns_in
from skillfit.model.document import Document


class Secret(NamedTuple):
    span: Span
    kind: str  # with its article: "a GitHub token"
    placeholder: bool  # it has the shape, but is plainly made up or a provider's own example


_WORD = "[A-Za-z0-9]"
_URL_SAFE = "[A-Za-z0-9_-]"
# What it is, its prefix, and the rest.
_TOKENS = (
    ("a GitHub token", "gh[pousr]_", _WORD + "{36,}"),
    ("a GitHub token", "github_pat_", r"\w{60,}"),
    ("a GitLab token", "gl(?:pat|ptt|rt|dt)-", _URL_SAFE + "{20,}"),
    ("an AWS access key", "(?:AKIA|ASIA)", r"[A-Z0-9]{16}\b"),
    ("an Anthropic API key", "sk-ant-", _URL_SAFE + "{40,}"),
    ("an OpenAI API key", "sk-(?:proj|svcacct|admin)-", _URL_SAFE + "{40,}"),
    ("an OpenRouter API key", "sk-or-v1-", "[0-9a-f]{64}"),
    ("an OpenAI API key", "sk-", _WORD + r"{48}\b"),
    ("a Slack token", "(?:xox[abeprs]|xapp)-", "[0-9]+-[A-Za-z0-9-]{20,}"),
    ("a Slack webhook", r"hooks\.slack\.com/services/", f"T{_WORD}{{8,}}/B{_WORD}{{8,}}/{_WORD}{{20,}}"),
    ("a Discord webhook", r"discord\.com/api/webhooks/", f"[0-9]{{17,}}/{_URL_SAFE}{{60,}}"),
    ("a Google API key", "AIza", _URL_SAFE + "{35,}"),
    ("a Google OAuth secret", "GOCSPX-", _URL_SAFE + "{28,}"),
    ("a Google access token", r"ya29\.", _URL_SAFE + "{50,}"),
    ("a Stripe key", "[sr]k_(?:live|test)_", _WORD + "{24,}"),
    ("a Stripe webhook secret", "whsec_", _WORD + "{32,}"),
    ("an npm token", "npm_", _WORD + r"{36}\b"),
    ("a PyPI token", "pypi-AgE", _URL_SAFE + "{50,}"),
    ("a Hugging Face token", "hf_", _WORD + r"{34}\b"),
    ("a Groq API key", "gsk_", _WORD + "{48,}"),
    ("an xAI API key", "xai-", _WORD + "{70,}"),
    ("a Perplexity API key", "pplx-", _WORD + "{48,}"),
    ("a SendGrid key", r"SG\.", rf"{_URL_SAFE}{{22}}\.{_URL_SAFE}{{43}}"),
    ("a Shopify token", "shp(?:at|ca|pa|ss)_", "[0-9a-fA-F]{32}"),
    ("a DigitalOcean token", "do[opr]_v1_", "[0-9a-f]{64}"),
    ("a Databricks token", "dapi", r"[0-9a-f]{32}\b"),
    ("a Docker Hub token", "dckr_pat_", _URL_SAFE + "{27,}"),
    ("a Linear API key", "lin_api_", _WORD + "{40}"),
    ("a Notion token", "ntn_", _WORD + "{40,}"),
    ("an Azure storage key", "AccountKey=", "[A-Za-z0-9+/]{86}=="),
    ("a signed JWT", "eyJ", rf"{_URL_SAFE}{{10,}}\.eyJ{_URL_SAFE}{{4,}}\.{_URL_SAFE}{{20,}}"),
)
_SHAPES = {Pattern(f"{prefix}({rest})", gate=prefix + r"[\w+/-]"): kind for kind, prefix, rest in _TOKENS}
# The body may be indented, commented out, or inside a string with `\n` for its line breaks.
_PRIVATE_KEY = Pattern(
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"
    r"""((?:[\s"',#>+]|\\[rn]|[A-Za-z-]+: [^\n]*\n)*"""
    r"""[A-Za-z0-9+/=]{40,}(?:(?:[\s"',#>+]|\\[rn])+[A-Za-z0-9+/=]{16,})*)""",
    gate="PRIVATE KEY",
)
_MADE_UP = (
    rb"(?i)example|placeholder|redacted|changeme|your[_-]|[_-]here|dummy|sample|[_-]fake|fake[_-]"
    rb"|x{5}|0{8}|1234567|abcdefg|a1b2c3d4"
)
# CRC-32 of values that providers print in their own documentation.
_DOCUMENTED = frozenset(
    (
        0x776DE070,  # Stripe
        0x396D8142,  # Stripe
        0x908891F9,  # GitHub
        0x8403652E,  # GitHub
        0x46B09150,  # GitHub
        0xDD60919E,  # GitHub
        0xB4A1FFD1,  # Google
        0x5C8810AC,  # the Azure storage emulator
        0x6F33B64A,  # the Cosmos DB emulator
    )
)
_VISIBLE = 8  # characters of a masked value that stay, so that its kind can be recognised


def secrets(document: Document) -> list[Secret]:
    """Everything in a file that has a credential's shape, in order."""
    found = sorted(
        [*_tokens(document), *_private_keys(document)], key=lambda s: (s.span.start, -s.span.end, s.kind)
    )
    distinct: list[Secret] = []
    for secret in found:
        if not distinct or secret.span.end > distinct[-1].span.end:
            distinct.append(secret)
    return distinct


def _tokens(document: Document) -> Iterator[Secret]:
    data = document.data
    for pattern in _SHAPES.keys() & patterns_in(document):
        for match in pattern.finditer(data):
            start, end = match.span()
            before = data[max(0, start - 3) : start]
            # Inside a longer word it is a chance run of encoded data; after `\n` or `%20` it is not.
            if before[-1:].isalnum() and not re.search(rb"(?:\\[nrt]|%[0-9A-Fa-f]{2})$", before):
                continue
            is_cut = data.startswith((b"...", "…".encode()), end)
            yield Secret(Span(start, end), _SHAPES[pattern], is_cut or _is_made_up(match[0], match[1]))


def _private_keys(document: Document) -> Iterator[Secret]:
    for match in _PRIVATE_KEY.find(document):
        is_cut = document.data[match.end() : match.end() + 12].lstrip().startswith((b"...", "…".encode()))
        body = b"".join(re.findall(rb"[A-Za-z0-9+/=]{16,}", match[1]))
        yield Secret(Span(*match.span()), "a private key", is_cut or len(set(body)) < 16)


def _is_made_up(value: bytes, random_part: bytes) -> bool:
    from zlib import crc32

    if value.startswith(b"eyJ"):
        return _is_sample_jwt(value)
    is_words = re.fullmatch(
        rb"[a-z]+[0-9]{0,4}(?:[_-][a-z]*[0-9]{0,4}){2,}|[A-Z]+(?:[_-][A-Z]+)+", random_part
    )
    is_dull = len(set(random_part)) < min(10, len(random_part) // 2)
    return bool(is_words or is_dull or re.search(_MADE_UP, random_part) or crc32(value) in _DOCUMENTED)


def _is_sample_jwt(token: bytes) -> bool:
    from base64 import urlsafe_b64decode

    _, payload, signature = token.split(b".")
    claims = urlsafe_b64decode(payload[: len(payload) // 4 * 4])
    is_sample = re.search(rb'"1234567890"|John Doe|"joe"|supabase-demo', claims)
    return bool(is_sample or len(set(signature)) < 10 or re.search(_MADE_UP, signature))


def masked_data(document: Document) -> bytes:
    """A document's `data` with its secrets starred out. Every offset stays the same."""
    found = document.fact(secrets)
    if not found:
        return document.data
    data = bytearray(document.data)
    for (start, end), kind, _ in found:
        start = data.index(b"-----", start + 5) + 5 if kind == "a private key" else start + _VISIBLE
        data[start:end] = re.sub(rb"[!-~]", b"*", data[start:end])
    return bytes(data)


def mask(text: str) -> str:
    """Any text, such as a message or a name, with its secrets starred out."""
    if len(text) < 20:
        return text
    document = Document("", text.encode(errors="replace"))
    return document.fact(masked_data).decode() if document.fact(secrets) else text
