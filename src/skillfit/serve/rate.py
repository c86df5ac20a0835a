"""Counts each client's submissions over the last minute."""

import math
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Network, ip_address

from skillfit.core.text import plural
from skillfit.serve.refusal import RefusalError

_WINDOW_SECONDS = 60


class RateLimit:
    """Remembers only the clients of the last minute, and only in memory."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._times: OrderedDict[str, deque[float]] = OrderedDict()  # the longest idle client first

    def admit(self, address: str) -> None:
        """Count a submission, or refuse it. One that is refused does not count."""
        now, client = self._clock(), _client_at(address)
        horizon = now - _WINDOW_SECONDS
        while self._times and next(iter(self._times.values()))[-1] <= horizon:
            self._times.popitem(last=False)
        times = self._times.setdefault(client, deque(maxlen=self._per_minute))
        if len(times) == self._per_minute and times[0] > horizon:
            wait = math.ceil(times[0] - horizon)
            limit = plural(self._per_minute, "submission")
            message = f"this server takes {limit} a minute from one address; try again in {wait} s"
            raise RefusalError("rate-limit", message, wait)
        times.append(now)
        self._times.move_to_end(client)


def _client_at(address: str) -> str:
    """One IPv6 subscriber holds a whole /64."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv4Address):
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
