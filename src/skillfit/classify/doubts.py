"""Settles, from the whole of a file, the acts whose own surroundings leave it open whether they are orders."""

import re
from collections.abc import Callable, Iterator

from skillfit.classify.code import Act
from skillfit.classify.effects import is_sample_host
from skillfit.classify.manner import Manner
from skillfit.classify.pages import Sighting
from skillfit.classify.schema import Level, Stance
from skillfit.facts import programs


def settled(
    sightings: list[Sighting], manner: Manner, is_bundled: Callable[[Act], bool]
) -> Iterator[tuple[Act, Stance, bool]]:
    """Each act, its stance and whether it is code. Vague words that prove to be no order are dropped."""
    ordered = [sighting.act for sighting in sightings if sighting.stance == "ordered"]
    is_set_up = any(e.kind in ("install", "credential-read") for act in ordered for e in act.effects)
    is_guide, is_procedure = manner.is_guide, manner.is_procedure
    own_tools = {tool for act in ordered for tool in act.tools}
    own_tools.update(() if is_guide else re.findall(r"\w+", manner.summary))

    def is_borne_out(act: Act, is_code: bool) -> bool:
        if is_bundled(act):
            return True
        if any(found.level is Level.CRITICAL for found in act.effects):
            return False
        has_real_host = any(e.host and not is_sample_host(e.host) for e in act.effects)
        if act.program is None:
            return is_set_up or (has_real_host and not (is_code and is_guide))
        is_own = act.program in own_tools and act.program not in programs.CORE_UTILITIES
        only_looks = all(found.level < Level.HIGH for found in act.effects)
        return is_own or (is_procedure and only_looks) or (has_real_host and not is_guide)

    for act, stance, is_code in sightings:
        if stance == "likely":
            yield act, "ordered" if is_borne_out(act, is_code) else "shown", is_code
        elif stance != "probable" and stance != "implied":
            yield act, stance, is_code
        elif is_procedure or (stance == "probable" and (not is_guide or (is_code and is_set_up))):
            yield act, "ordered", is_code
        elif is_code:
            yield act, "shown", is_code
