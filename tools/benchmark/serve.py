"""Load a fresh `skillfit serve` on loopback, kill it, and see that every accepted report is still there.

Exits 1 if a submission gets neither a report nor a clear refusal, or if a report is lost or changed.
Options that are not listed here go to the server.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from skillfit.core.limits import MIB
from skillfit.serve.refusal import CODES
from tests.serve.harness import SecureForge, Server
from tests.support import skill_md
from tests.targets.forge import commit
from tests.targets.packing import tarred, zipped

EXAMPLE = "example: python -m tools.benchmark.serve --queue 8 --rate 30"
# Each kind of submission, and how many in a hundred are of it. The last four must be refused.
MIX = {"paste": 55, "zip": 20, "collection": 5, "url": 10, "damaged": 3, "empty": 3, "unlisted": 3, "huge": 1}
BAD = tuple(MIX)[-4:]
STEP = "{0}. Run `git status`, and never commit [the draft](references/draft.md) before check {0} passes.\n"


class Answer(NamedTuple):
    kind: str
    seconds: float
    outcome: str  # "report", an error's code, or what went wrong, in capitals
    body: bytes = b""
    link: str = ""


def skill_files(name: str) -> dict[str, str]:
    """About 10 KB, the size of a median public skill."""
    body = "".join(STEP.format(number) for number in range(1, 100))
    return {f"{name}/SKILL.md": skill_md(name, body), f"{name}/references/draft.md": "# Draft\n"}


def request_for(kind: str, name: str, forge: SecureForge) -> dict[str, Any]:
    files = skill_files(name)
    match kind:
        case "paste":
            return {"json": {"text": files[f"{name}/SKILL.md"]}}
        case "zip":
            return {"files": {"file": (f"{name}.zip", zipped(files))}}
        case "collection":
            many = {path: text for n in range(20) for path, text in skill_files(f"{name}-{n}").items()}
            return {"files": {"file": (f"{name}.tar.gz", tarred(many))}}
        case "url":
            return {"json": {"url": f"{forge.url}/team/skills"}}
        case "damaged":
            return {"files": {"file": (f"{name}.zip", zipped(files)[:200])}}
        case "empty":
            return {"json": {"text": ""}}
        case "unlisted":
            return {"json": {"url": f"http://{forge.host}/team/skills"}}
        case _:
            return {"files": {"file": (f"{name}.zip", bytes(21 * MIB))}}


def submit(client: httpx.Client, kind: str, request: dict[str, Any]) -> Answer:
    start = time.monotonic()
    try:
        response = client.post("/api/reports", **request)
    except httpx.HTTPError as error:
        return Answer(kind, time.monotonic() - start, f"NO ANSWER ({type(error).__name__})")
    seconds = time.monotonic() - start
    if response.status_code == 201:
        outcome = "WRONGLY ACCEPTED" if kind in BAD else "report"
        return Answer(kind, seconds, outcome, response.content, response.headers["location"])
    is_json = response.headers.get("content-type") == "application/json"
    error = response.json().get("error", {}) if is_json else {}
    is_clear = error.get("message") and CODES[error["code"]][0] == response.status_code
    is_deserved = kind in BAD or response.status_code in (429, 503)
    return Answer(
        kind, seconds, error["code"] if is_clear and is_deserved else f"FAULT {response.status_code}"
    )


def run_client(number: int, count: int, server: Server, forge: SecureForge) -> list[Answer]:
    """Each client has an address of its own, as it would behind a proxy, and never pauses."""
    kinds = random.Random(number).choices(list(MIX), list(MIX.values()), k=count)
    with server.new_client() as client:
        client.headers["X-Forwarded-For"] = f"2001:db8:{number:x}::1"
        return [
            submit(client, kind, request_for(kind, f"s{number}-{n}", forge)) for n, kind in enumerate(kinds)
        ]


def load(
    server: Server, forge: SecureForge, clients: int, submissions: int
) -> tuple[list[Answer], list[float]]:
    """Every answer, and how long `/health` took meanwhile."""
    health = []
    with ThreadPoolExecutor(clients) as threads:
        shares = [len(range(number, submissions, clients)) for number in range(clients)]
        running = [threads.submit(run_client, n, share, server, forge) for n, share in enumerate(shares)]
        while not health or wait(running, 0.25).not_done:
            health.append(server.client.get("/health").raise_for_status().elapsed.total_seconds())
    return [answer for client in running for answer in client.result()], health


def count_lost(server: Server, reports: list[Answer]) -> int:
    server.crash_and_restart()
    return sum(
        server.client.get(report.link).content != report.body
        or server.client.get(report.link.replace("/api", "")).status_code != 200
        for report in reports
    )


def spread(seconds: list[float]) -> str:
    p95 = sorted(seconds)[len(seconds) * 95 // 100]
    return f"median {statistics.median(seconds):.3f} s, p95 {p95:.3f} s, most {max(seconds):.3f} s"


def main() -> int:
    parser = argparse.ArgumentParser("python -m tools.benchmark.serve", description=__doc__, epilog=EXAMPLE)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--submissions", type=int, default=1000)
    arguments, server_options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder, SecureForge(Path(folder)) as forge:
        commit(forge.root / "team/skills", skill_files("published"))
        with Server(Path(folder), "--trusted-proxy", "127.0.0.1", *server_options, forge=forge) as server:
            start = time.monotonic()
            answers, health = load(server, forge, arguments.clients, arguments.submissions)
            print(
                f"{len(answers):,} submissions from {arguments.clients} clients in {time.monotonic() - start:.0f} s"
            )
            reports = [answer for answer in answers if answer.link]
            lost = count_lost(server, reports)
    outcomes = Counter(answer.outcome for answer in answers)
    for outcome, count in outcomes.most_common():
        print(f"{count:>6,}  {outcome:<18}{spread([a.seconds for a in answers if a.outcome == outcome])}")
    print(f"/health under load: {spread(health)}")
    print(f"lost or changed after a kill and a restart: {lost} of {len(reports):,}")
    return int(lost > 0 or not all(outcome.islower() for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
