"""Findings about a workspace as a whole."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from skillfit.core.text import plural, quoted
from skillfit.risk.bands import Level
from skillfit.risk.records import Condition, Evidence, Package, Shape

_MARKERS = {
    "plugin_workspace": "plugin_workspace_shape",
    "entry_skill_with_subskills": "workspace_shape_entry_with_subskills",
    "multi_skill_workspace": "multi_skill_workspace_shape",
}


def shape_issues(
    shape: Shape, packages: Sequence[Package], references: Sequence[Evidence]
) -> Iterator[Condition]:
    if not packages:
        yield _no_skill(shape)
        return
    if references:
        yield Condition(
            "workspace_cross_skill_reference_risk",
            "high",
            16,
            f"the root SKILL.md refers to {plural(len(references), 'nested skill')}",
            {"referenced_skills": len(references), "threshold_count": 1},
            tuple(references),
            "Install these skills together, or say in the root skill what to do when one of them is missing.",
            "workspace",
        )
    yield from _clashes(packages)
    yield Condition(
        _MARKERS[shape.kind],
        "medium",
        0,
        f"{plural(len(packages), 'package')}, each scored by itself",
        {"packages": len(packages), "plugin_roots": len(shape.plugin_roots)},
        (Evidence(shape.root, None, shape.summary),),
        "Run `skillfit doctor` on one package's folder for its full report.",
        None,
    )


def _no_skill(shape: Shape) -> Condition:
    return Condition(
        "no_skill_entrypoint",
        "high",
        0,
        "0 skills were found, so nothing was scored",
        {"skill_files": 0, "required_count": 1},
        (Evidence(shape.root, None, shape.summary),),
        "Name a folder that holds a SKILL.md. The search skips .git, node_modules, virtual environments, "
        "and what .gitignore or the config's `exclude` names.",
        None,
    )


def _clashes(packages: Sequence[Package]) -> Iterator[Condition]:
    def clash(
        name: str, level: Level, points: int, shared: str, key: Callable[[Package], str | None], advice: str
    ) -> Iterator[Condition]:
        groups = _groups(packages, key)
        evidence = tuple(
            Evidence(package.assessment.entry, 1, f"{shared} {quoted(value, 48)}")
            for value, group in groups.items()
            for package in group
        )
        if groups:
            summary = f"{len(evidence):,} packages share {plural(len(groups), shared)}"
            measurement = {"groups": len(groups), "packages": len(evidence), "threshold_packages": 2}
            yield Condition(name, level, points, summary, measurement, evidence, advice, "workspace")

    yield from clash(
        "workspace_name_collision_risk",
        "high",
        14,
        "install name",
        lambda package: package.install_slug,
        "Rename all but one of each group, or put them in plugins with different names.",
    )
    yield from clash(
        "workspace_repeated_skill_content",
        "medium",
        8,
        "SKILL.md checksum",
        lambda package: package.assessment.sha256,
        "Keep one copy of each, and link to it or build the others from it.",
    )
    yield from clash(
        "workspace_reused_frontmatter_names",
        "medium",
        6,
        "name",
        lambda package: package.assessment.public_name,
        "Give each skill a `name` of its own.",
    )


def _groups(packages: Sequence[Package], key: Callable[[Package], str | None]) -> dict[str, list[Package]]:
    """The values that two or more packages have, with those packages."""
    groups = defaultdict(list)
    for package in packages:
        if value := key(package):
            groups[value].append(package)
    return {value: group for value, group in groups.items() if len(group) > 1}
