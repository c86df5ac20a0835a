"""Finds the skills that have changed since a git ref."""

import os
from collections.abc import Iterator, Sequence

from skillfit.core.errors import SkillfitError
from skillfit.engine.discovery import Discovery, Found
from skillfit.source.disk import repository_root, upwards
from skillfit.source.folders import Target
from skillfit.source.history import Checkout


def changed_paths(targets: Sequence[Target], ref: str) -> set[str]:
    """What differs, committed or not, from where each target's checkout branched off `ref`. Absolute paths."""
    checkouts: dict[str, Checkout] = {}
    for target in targets:
        if target.kind != "local":
            raise SkillfitError(f"{target.label}: --since needs a git checkout on disk; clone it first")
        root = repository_root(os.path.realpath(target.location)) or target.location
        if root not in checkouts:
            checkouts[root] = Checkout(target.location)
    return {path for one in checkouts.values() for path in one.changed_since(one.fork_point(ref))}


def changed_skills(discovery: Discovery, changed: set[str]) -> frozenset[str]:
    """The shown paths of the skills that the changes touch, in their own files or in those they link to."""
    reals = {found.folder.path: os.path.realpath(found.folder.location) for found in discovery.skills}
    folders = set(reals.values())
    owners = {next((up for up in upwards(path) if up in folders), None) for path in changed}
    touched = {up for path in changed for up in upwards(path)}

    def has_changed(found: Found) -> bool:
        real = reals[found.folder.path]
        return (
            real in owners
            or any(up in changed for place in _names(found, real) for up in upwards(place))
            or not touched.isdisjoint(_symlinked(found))
        )

    return frozenset(found.folder.path for found in discovery.skills if has_changed(found))


def _names(found: Found, real: str) -> set[str]:
    """Git reports a submodule or a link above a skill as one path."""
    return {real, found.folder.location, *map(os.path.abspath, found.folder.aliases)}


def _symlinked(found: Found) -> Iterator[str]:
    folder = found.folder
    files = [folder.entry, *(link.path for link in folder.symlinks), *(fault.path for fault in folder.faults)]
    return (os.path.realpath(os.path.join(folder.location, file)) for file in files)
