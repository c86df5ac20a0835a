"""The ways in which hosts and guides measure text."""


def line_count(data: bytes) -> int:
    """Lines as an editor numbers them; a final line break starts none."""
    return data.count(b"\n") + (bool(data) and not data.endswith(b"\n"))


def utf16_length(text: str) -> int:
    """The length that JavaScript gives a text."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def word_count(text: str) -> int:
    return len(text.split())


def tokens_of(size: int, words: int) -> int:
    """A token for every four UTF-8 bytes, and at least one a word."""
    return max(-(-size // 4), words)
