"""A classification as JSON, in the SkillSlap classifier's schema."""

from collections.abc import Sequence
from typing import Any

from skillfit.classify.schema import Capability, Classification
from skillfit.core.results import Origin


def classification_record(verdict: Classification, origins: Sequence[Origin] = ()) -> dict[str, Any]:
    needs = verdict.requirements
    record: dict[str, Any] = {
        "type": verdict.type,
        "requirements": {**needs._asdict(), "specific_tools": list(needs.specific_tools)},
        "risk_level": str(verdict.level),
        "reasoning": verdict.reasoning,
        "invocation_type": verdict.invocation_type,
        "render_mode": verdict.render_mode,
        "capabilities": [capability_record(found) for found in verdict.capabilities],
        "verification": verdict.verification,
    }
    if verdict.unread:
        record["unread"] = [unread._asdict() for unread in verdict.unread]
    if origins:
        record["origins"] = [origin._asdict() for origin in origins]
    return record


def capability_record(found: Capability) -> dict[str, Any]:
    return {
        "kind": found.kind,
        "detail": found.detail,
        "path": found.path,
        "line": found.line,
        "illustrative": found.illustrative,
        "level": str(found.level),
    }
