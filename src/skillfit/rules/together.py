"""Which skills a host would load together."""

import os
from collections import defaultdict
from collections.abc import Iterable

from skillfit.rules.base import Summary


def loaded_together(skills: Iterable[Summary]) -> list[list[Summary]]:
    """Each distinct group of two or more that one host finds in one project, or that would be installed as a set."""
    groups: defaultdict[tuple[str, str], list[Summary]] = defaultdict(list)
    for skill in skills:
        projects = {(host, place.project) for host, places in skill.judged.places.items() for place in places}
        for key in sorted(projects) or [("", _set_of(skill))]:
            groups[key].append(skill)
    distinct = {tuple(map(id, group)): group for group in groups.values() if len(group) > 1}
    return list(distinct.values())


def _set_of(skill: Summary) -> str:
    """The folder that a skill lies in; or, where that is a category in a folder named `skills`, the latter."""
    parent = os.path.dirname(skill.folder.location or skill.folder.path)
    above = os.path.dirname(parent)
    return above if os.path.basename(above) == "skills" and os.path.basename(parent) != "skills" else parent
