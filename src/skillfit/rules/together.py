"""Which skills a host would load together."""

from collections import defaultdict
from collections.abc import Iterable

from skillfit.facts.roots import skills_root
from skillfit.rules.base import Summary


def loaded_together(skills: Iterable[Summary]) -> list[list[Summary]]:
    """Each distinct group of two or more that one host finds in one project, or that would be installed as a set."""
    groups: defaultdict[tuple[str, str], list[Summary]] = defaultdict(list)
    for skill in skills:
        projects = {(host, place.project) for host, places in skill.judged.places.items() for place in places}
        for key in sorted(projects) or [("", skills_root(skill.folder))]:
            groups[key].append(skill)
    distinct = {tuple(map(id, group)): group for group in groups.values() if len(group) > 1}
    return list(distinct.values())
