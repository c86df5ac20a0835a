"""Joins the hosts' verdicts to a skill's problems."""

from collections.abc import Callable, Iterable

from skillfit.engine.config import Config
from skillfit.engine.policy import Hit
from skillfit.model.skill import Skill


def with_hosts(
    skill: Skill, config: Config, hits: Iterable[Hit], counts: Callable[[Hit], bool]
) -> Iterable[Hit]:
    """Name the hosts that each problem breaks. `counts` says whether a new hit is not silenced."""
    return hits
