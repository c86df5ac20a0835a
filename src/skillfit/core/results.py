"""The outcome of a check, as reports and programs receive it."""

from typing import NamedTuple

from skillfit.core.findings import Finding, Severity


class CheckedSkill(NamedTuple):
    """A skill that was checked. `name` is None when the frontmatter gives none."""

    path: str
    name: str | None


class Origin(NamedTuple):
    """A fetched repository, and the commit that was read."""

    url: str
    commit: str


class Repair(NamedTuple):
    """A file that fixes changed, or would change."""

    path: str
    fixed: int
    patch: bytes


class BaselineUse(NamedTuple):
    """What one baseline did in a run."""

    path: str
    accepted: int  # findings that it took out of the result
    stale: int = 0  # entries left in it whose fault is gone
    pruned: int = 0  # such entries that this run removed
    written: bool = False


class CheckResult(NamedTuple):
    """Skills and findings, both sorted by path."""

    skills: tuple[CheckedSkill, ...]
    findings: tuple[Finding, ...]
    origins: tuple[Origin, ...] = ()
    repairs: tuple[Repair, ...] = ()
    baselines: tuple[BaselineUse, ...] = ()
    since: str | None = None  # the git ref, when only the skills that changed after it were checked
    is_on_disk: bool = True  # false with an archive or a URL, which take neither --fix nor a config

    def total(self, severity: Severity | str) -> int:
        """How many findings have this severity."""
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, on: Severity | str = Severity.ERROR) -> bool:
        """Whether any finding is as grave as `on`."""
        threshold = Severity(on)
        return any(finding.severity.reaches(threshold) for finding in self.findings)
