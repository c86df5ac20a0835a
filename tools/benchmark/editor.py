"""Measures the time from an edit to its finding, as an editor sees it over the standard streams.

    python -m tools.benchmark.editor REPOSITORY

Each skill is opened in turn in one server. A broken link is typed at the end of its SKILL.md, and the clock runs
until that finding arrives. No file is changed. The exit code is 1 if any skill misses the budget.
"""

import argparse
import asyncio
import statistics
import sys
import time
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from skillfit.source.search import find_skills
from skillfit.source.targets import local_target

BUDGET_MILLISECONDS = 100
PATIENCE_SECONDS = 30


class Typist:
    def __init__(self) -> None:
        self.client = LanguageClient("benchmark", "1")
        self._published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda one: self._published.put_nowait(one)
        )

    async def start(self, folder: str) -> None:
        await self.client.start_io(sys.executable, "-m", "skillfit", "lsp", cwd=folder)
        await self.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        self.client.initialized(types.InitializedParams())

    async def stop(self) -> None:
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    async def time_edits(self, file: Path, edits: int) -> list[float]:
        """Milliseconds for each edit; none if the link is no finding, as inside a fence that never closes."""
        uri, text, times = file.as_uri(), file.read_text(encoding="utf-8", errors="replace"), []
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 0, text))
        )
        await self._diagnostics(uri, 0)
        for version in range(1, edits + 1):
            target = f"lost-{version}.md"
            change = types.TextDocumentContentChangeWholeDocument(
                f"{text}\n\n# Notes\n\nSee [the notes]({target}).\n"
            )
            started = time.perf_counter()
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(version, uri), [change]
                )
            )
            if any(target in found.message for found in await self._diagnostics(uri, version)):
                times.append(1000 * (time.perf_counter() - started))
        self.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        )
        return times

    async def _diagnostics(self, uri: str, version: int) -> list[types.Diagnostic]:
        while True:
            published = await asyncio.wait_for(self._published.get(), PATIENCE_SECONDS)
            if (published.uri, published.version) == (uri, version):
                return list(published.diagnostics)


async def measure(repository: str, edits: int) -> dict[str, list[float]]:
    typist = Typist()
    await typist.start(repository)
    skills = find_skills([local_target(repository)]).skills
    times = {
        skill.path: await typist.time_edits(Path(skill.location, skill.entry), edits) for skill in skills
    }
    await typist.stop()
    return times


def report(times: dict[str, list[float]]) -> bool:
    """Print the figures, and say whether every skill's median is within the budget."""
    every = sorted(one for of_skill in times.values() for one in of_skill)
    medians = sorted((statistics.median(of_skill), path) for path, of_skill in times.items() if of_skill)
    if not every:
        sys.exit("no edit gave a finding; does the repository hold skills?")
    print(
        f"{len(every):,} edits in {len(medians):,} skills; {len(times) - len(medians)} more gave no finding"
    )
    print(f"median {statistics.median(every):.1f} ms, 99th percentile {every[len(every) * 99 // 100]:.1f} ms")
    print(
        f"slowest edit {every[-1]:.1f} ms; {sum(one >= BUDGET_MILLISECONDS for one in every)} over the budget"
    )
    for median, path in reversed(medians[-3:]):
        print(f"{median:7.1f} ms  {path}")
    return medians[-1][0] < BUDGET_MILLISECONDS


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m tools.benchmark.editor",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("repository", help="a folder with skills in it")
    parser.add_argument("--edits", type=int, default=3, help="for each skill (default: 3)")
    arguments = parser.parse_args()
    return int(not report(asyncio.run(measure(arguments.repository, arguments.edits))))


if __name__ == "__main__":
    sys.exit(main())
