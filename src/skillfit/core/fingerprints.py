"""What makes a finding the same one after its file has been edited, or its message reworded."""

from hashlib import sha256

from skillfit.core.findings import Finding


def digest(*parts: str, length: int = 12) -> str:
    """A short hash of texts, blind to how they are spaced. Users store these, so it must never change."""
    joined = "\0".join(" ".join(part.split()) for part in parts)
    return sha256(joined.encode(errors="surrogatepass")).hexdigest()[:length]


def text_at_fault(finding: Finding) -> str:
    """The finding's subject, or else the text that it marks. A size is the same fault wherever it is marked."""
    excerpt = finding.location.excerpt
    return finding.subject or (excerpt.marked if excerpt and finding.measure is None else "")


def source_line(finding: Finding) -> str:
    """The line that it stands on, with secrets masked."""
    excerpt = finding.location.excerpt
    return excerpt.text if excerpt else ""
