"""The format of a scan's lines."""

import json
from typing import Any, NamedTuple

from skillfit.facts.secrets import mask
from skillfit.report.json_report import to_json
from skillfit.scan.jobs import Failure, Source

SCHEMA = "skillfit.scan/1"
LINE_START = to_json({"schema": SCHEMA}).encode()[:-1]


class Entry(NamedTuple):
    """What a scan needs to know of a line that is written."""

    job: str  # the `path` of the job that gave it
    is_last: bool  # of its job
    has_failed: bool
    has_errors: bool


def skill_line(source: Source, record: dict[str, Any], remaining: int = 0) -> bytes:
    """`remaining` counts the job's further lines, so that a reader can tell whether it has them all."""
    return _line(source, record | {"error": None}, remaining)


def failure_line(failure: Failure, remaining: int = 0) -> bytes:
    return _line(failure.source, {"path": failure.path, "error": mask(failure.message)}, remaining)


def read_line(line: bytes) -> Entry | None:
    """None if it is no line of a scan."""
    try:
        record = json.loads(line)
        if record["schema"] != SCHEMA:
            return None
        has_failed = record["error"] is not None
        job = record["path" if record["kind"] == "local" else "target"]
        return Entry(
            str(job), not record["remaining"], has_failed, not has_failed and record["summary"]["errors"] > 0
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _line(source: Source, body: dict[str, Any], remaining: int) -> bytes:
    head = {"schema": SCHEMA, "target": source.label, "kind": source.kind, "commit": source.commit}
    return to_json(head | body | {"remaining": remaining}).encode() + b"\n"
