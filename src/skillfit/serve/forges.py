"""Which URLs the server will fetch."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from skillfit.core.text import quoted, series
from skillfit.serve.refusal import RefusalError

_MAX_LENGTH = 2000
_HOST = re.compile(r"(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::[0-9]{1,5})?")
_URL = re.compile(r"(?:(?P<scheme>[A-Za-z][A-Za-z0-9+.-]*)://)?(?P<host>[^/?#]*)(?P<path>[^?#]*)")


def forge_named(text: str) -> str | None:
    """A host and optional port, as the allowlist spells them; None for anything else."""
    host = text.lower().removesuffix(":443")
    return host if text.isascii() and _HOST.fullmatch(host) else None


def allowed_url(text: str, forges: Sequence[str]) -> str:
    """The URL to fetch. It is built anew from an allowed host and a plain path, so git cannot read it otherwise."""
    parts = _URL.match(text.strip())
    assert parts, "every part of the pattern is optional"
    scheme, path = (parts["scheme"] or "https").lower(), parts["path"].rstrip("/")
    if not forges:
        raise _refusal("this server fetches no URLs; upload an archive")
    accepted = f"this server fetches only https URLs on {series(forges, 'or')}"
    if scheme == "https" and parts["scheme"] and "@" in parts["host"]:
        raise _refusal("the URL holds a user name or a password; only public repositories are fetched")
    host = forge_named(parts["host"])
    if host not in forges and host:
        host = host.removeprefix("www.")
    if scheme != "https" or host not in forges:
        raise _refusal(f"{accepted}; upload anything else as an archive")
    if not _is_plain(path):
        raise _refusal(f"expected a repository's URL, such as {quoted(f'https://{host}/owner/name')}")
    return f"https://{host}{path}"


def _is_plain(path: str) -> bool:
    decoded = unquote(path)
    has_dots = any(segment in (".", "..") for segment in decoded.split("/"))
    return 0 < len(path) <= _MAX_LENGTH and decoded.isprintable() and "\\" not in decoded and not has_dots


def _refusal(message: str) -> RefusalError:
    return RefusalError("url-not-allowed", message)
