"""Hashes by which a finding is known again after its file has been edited."""

from hashlib import sha256


def digest(*parts: str, length: int = 12) -> str:
    """A short hash of texts, blind to how they are spaced. Users store these, so it must never change."""
    joined = "\0".join(" ".join(part.split()) for part in parts)
    return sha256(joined.encode(errors="surrogatepass")).hexdigest()[:length]
