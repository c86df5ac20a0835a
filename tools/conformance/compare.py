"""Ask skillfit about the same cases, and say where it differs from a host."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.conformance.cases import Answer, Case, lay_out
from tools.conformance.install import ConformanceError


def predict(cases: list[Case]) -> dict[str, dict[str, Answer]]:
    """The verdicts of `skillfit hosts --json`, by case and host."""
    with tempfile.TemporaryDirectory(prefix="conformance-") as scratch:
        roots = [f"{number}/skills" for number in range(len(cases))]
        for root, case in zip(roots, cases, strict=True):
            lay_out(Path(scratch, root), case.files)
        # A folder such as node_modules is searched only when it is named.
        named = [f"{root}/{case.folder}" for root, case in zip(roots, cases, strict=True)]
        options = [word for root in roots for word in ("--root", root)]
        command = [sys.executable, "-m", "skillfit", "hosts", *roots, *named, *options]
        done = subprocess.run(
            [*command, "--json", "--host", "all"], cwd=scratch, capture_output=True, check=False
        )
    if not done.stdout:
        raise ConformanceError(f"skillfit failed: {done.stderr.decode(errors='replace')}")
    verdicts = {skill["path"]: skill["hosts"] for skill in json.loads(done.stdout)["skills"]}
    return {
        case.id: verdicts.get(f"{root}/{case.folder}", {}) for root, case in zip(roots, cases, strict=True)
    }


def difference(seen: Answer, said: Answer | None) -> str | None:
    """How skillfit's verdict departs from the host's answer, white space aside."""
    if said is None:
        return "skillfit did not find the skill" if seen["loads"] else None
    if any(effect["kind"] == "shadowed" for effect in said["effects"]):
        return "keeps this copy" if seen["loads"] else None  # hosts are silent about the loser
    if any(effect["kind"] == "contested" for effect in said["effects"]) and not seen["loads"]:
        return None  # the winner is left to chance
    if said["loads"] != seen["loads"]:
        return f"loads it, but skillfit says: {said['reason']}" if seen["loads"] else "drops it"
    if not seen["loads"]:
        return None
    if said["listed"] != seen.get("listed", said["listed"]):
        return "lists it" if seen["listed"] else "hides it"
    for key in ("name", "description"):
        if (said[key] or "").split() != (seen[key] or "").split():
            return f"{key} is {_short(seen[key])}, not {_short(said[key])}"
    return None


def _short(text: str | None) -> str:
    return repr(text if text is None or len(text) <= 90 else f"{text[:45]}[...]{text[-40:]}")
