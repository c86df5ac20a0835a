"""Measure how many visible findings are true and worth fixing.

uv run python -m tools.precision draw TREE --seed 1 > sample.jsonl
uv run python -m tools.precision score judgements.jsonl

`draw` prints a random sample of errors and warnings, each with the lines around it. A judge who has not seen the
rules' code adds `"true"` and `"worth_fixing"` to each. `score` counts them.
"""

import argparse
import contextlib
import json
import random
from collections import defaultdict
from pathlib import Path

import skillfit

CONTEXT_LINES = 3


def draw(tree: Path, seed: int, count: int) -> None:
    with contextlib.chdir(tree):
        visible = [finding for finding in skillfit.check().findings if finding.severity != "note"]
    for finding in random.Random(seed).sample(visible, min(count, len(visible))):
        file = tree / finding.path
        lines = file.read_text(encoding="utf-8", errors="replace").split("\n") if file.is_file() else []
        around = lines[max(0, finding.line - 1 - CONTEXT_LINES) : finding.line + CONTEXT_LINES]
        keys = ("rule", "severity", "path", "line", "message", "help")
        record = {key: getattr(finding, key) for key in keys} | {"context": [line[:300] for line in around]}
        print(json.dumps(record, ensure_ascii=False))


def score(judgements: Path) -> None:
    groups = defaultdict(list)
    for row in map(json.loads, judgements.read_text(encoding="utf-8").splitlines()):
        groups[row["severity"], "all"].append(row)
        groups[row["severity"], row["rule"]].append(row)
    print("| Severity | Rule | Judged | True | Worth fixing |\n|---|---|---|---|---|")
    for (severity, rule), rows in sorted(groups.items()):
        counts = (sum(row[key] for row in rows) for key in ("true", "worth_fixing"))
        shares = " | ".join(f"{count} ({count / len(rows):.1%})" for count in counts)
        print(f"| {severity} | {rule} | {len(rows)} | {shares} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=("draw", "score"))
    parser.add_argument("path", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)
    arguments = parser.parse_args()
    if arguments.action == "draw":
        draw(arguments.path.resolve(), arguments.seed, arguments.count)
    else:
        score(arguments.path)


if __name__ == "__main__":
    main()
