"""What an operator can set, and the limits that hold on every server."""

from typing import NamedTuple

from skillfit.core.limits import MIB, Limits

LIMITS = Limits(archive_bytes=50 * MIB, archive_entries=10_000)
MAX_TEXT_BYTES = 2 * MIB  # of a paste; the request loop decodes it, so it is smaller than an upload
MAX_REPORT_BYTES = 32 * MIB  # of a report's JSON


class Settings(NamedTuple):
    """Sizes are in bytes, and times in seconds."""

    store: str = ""
    max_store: int = 2048 * MIB
    keep_days: int | None = None  # None: reports never expire
    forges: tuple[str, ...] = ("github.com", "gitlab.com", "codeberg.org")
    public_url: str | None = None  # without a final slash
    trusted_proxies: tuple[str, ...] = ()
    max_body: int = 20 * MIB
    rate: int = 60  # submissions a minute, from one client
    workers: int = 2
    queue: int = 32  # submissions that may wait for a worker
    time_limit: int = 60  # for each of these: sending a body, waiting in the queue, and the analysis
    memory_limit: int = 1024 * MIB
