"""Files as people save them: bytes to UTF-8 with LF line ends, and edits back into the original form."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from skillfit.core.spans import Edit

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_ANY_MARK = tuple(mark for mark, _ in _MARKS)
_STRAY_BYTES = dict.fromkeys(range(0xDC80, 0xDD00), 0xFFFD)
SNIFF_BYTES = 8192
SAVE_AS_UTF8 = "save it as UTF-8 without a byte-order mark"


class Encoding(NamedTuple):
    """How a file was saved."""

    codec: str = "utf-8"
    bom: bytes = b""
    damaged: bool = False  # some bytes are not valid in the codec

    @property
    def is_plain_utf8(self) -> bool:
        return self == UTF8

    @property
    def is_certain(self) -> bool:
        """Whether the file can be converted with no risk of changing its text."""
        return not self.damaged and (bool(self.bom) or self.codec == "utf-8")

    @property
    def is_code_page(self) -> bool:
        """Whether the codec is a legacy one, which can only ever be a guess."""
        return not self.codec.startswith("utf")

    @property
    def is_wide(self) -> bool:
        """Whether it is UTF-16 or UTF-32."""
        return self.codec.startswith(("utf-16", "utf-32"))

    @property
    def label(self) -> str:
        return self.codec.upper().removesuffix("-LE").removesuffix("-BE")


UTF8 = Encoding()


def looks_binary(raw: bytes) -> bool:
    """Whether the start of a file holds NUL bytes that no byte-order mark explains."""
    return raw.find(b"\0", 0, SNIFF_BYTES) >= 0 and not raw.startswith(_ANY_MARK)


def decode(raw: bytes) -> tuple[bytes, Encoding]:
    """A file's text as valid UTF-8 with LF line ends, and how it was saved. Never fails."""
    encoding = _detect(raw)
    data = raw
    if encoding != UTF8:
        data = _original_text(raw, encoding).translate(_STRAY_BYTES).encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
    return data, encoding


def _detect(raw: bytes) -> Encoding:
    if raw.startswith(_ANY_MARK):
        mark, codec = next(pair for pair in _MARKS if raw.startswith(pair[0]))
        return Encoding(codec, mark, not _is_valid(raw, codec))
    is_wide = b"\0" in raw and raw.count(b"\0", 0, SNIFF_BYTES) * 8 > min(len(raw), SNIFF_BYTES)
    is_utf8 = raw.isascii() or _is_valid(raw, "utf-8")
    if not is_wide and is_utf8:
        return UTF8
    if not is_wide and _is_mostly_utf8(raw):
        return Encoding(damaged=True)
    import chardet

    codec = codecs.lookup(chardet.detect(raw)["encoding"] or "utf-8").name
    if codec in ("ascii", "utf-8") or not _is_valid(raw, codec):
        return Encoding(damaged=not is_utf8)
    return Encoding(codec)


def _is_valid(raw: bytes, codec: str) -> bool:
    try:
        raw.decode(codec)
    except UnicodeError:
        return False
    return True


def _is_mostly_utf8(raw: bytes) -> bool:
    """Whether this is UTF-8 with a few bytes pasted in from elsewhere."""
    text = raw.decode(errors="replace")
    return text.count("\ufffd") * 2 <= len(text) - len(text.encode("ascii", "ignore"))


def _original_text(raw: bytes, encoding: Encoding) -> str:
    errors = "surrogateescape" if encoding.codec == "utf-8" else "replace"
    return raw[len(encoding.bom) :].decode(encoding.codec, errors)


def to_utf8(raw: bytes, encoding: Encoding) -> bytes:
    """The file as UTF-8 without a byte-order mark, with its line ends kept."""
    return _original_text(raw, encoding).encode(errors="surrogateescape")


def edit_original(raw: bytes, data: bytes, encoding: Encoding, edits: Iterable[Edit]) -> bytes:
    """Apply edits of the decoded `data` to the file itself, keeping every other byte.

    Raises UnicodeError when the file's encoding cannot hold the result unharmed.
    """
    text = _original_text(raw, encoding)
    if encoding.bom + text.encode(encoding.codec, "surrogateescape") != raw:
        raise UnicodeError(f"the file is not valid {encoding.label}")
    first_break = re.search(r"\r?\n" if "\n" in text else "\r", text)
    newline = first_break[0] if first_break else "\n"
    dropped_returns = [match.start() - count for count, match in enumerate(re.finditer("\r\n", text))]
    pieces, copied = [], 0
    byte = character = 0
    for span, replacement in sorted(edits):
        bounds = []
        for offset in span:
            character += len(data[byte:offset].decode())
            byte = offset
            bounds.append(character + bisect_left(dropped_returns, character))
        pieces += [text[copied : bounds[0]], replacement.replace("\n", newline)]
        copied = bounds[1]
    return encoding.bom + "".join([*pieces, text[copied:]]).encode(encoding.codec, "surrogateescape")
