"""The difference between two versions of a file."""

import os
from difflib import diff_bytes, unified_diff
from io import BytesIO

from skillfit.facts.secrets import masked_data, secrets
from skillfit.model.document import Document


def patch(path: str, before: Document, after: Document) -> bytes:
    """A unified diff that `git apply` takes, unless it shows a secret, which is masked."""
    is_masked = before.fact(secrets) or after.fact(secrets)
    old, new = (BytesIO(d.fact(masked_data) if is_masked else d.raw).readlines() for d in (before, after))
    name = os.fsencode(path)
    if before.encoding.is_wide or old == new:
        return b"Binary files a/%s and b/%s differ\n" % (name, name)
    name += b"\t" if b" " in name else b""
    lines = diff_bytes(unified_diff, old, new, b"a/" + name, b"b/" + name)
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )
