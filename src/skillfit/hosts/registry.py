"""The record behind each host's key. A host's module is imported when it is first asked for."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from skillfit.hosts.host import Host
from skillfit.hosts.names import AGENTS


@cache
def host_named(key: str) -> Host:
    host: Host = import_module(f"skillfit.hosts.loaders.{key.replace('-', '_')}").HOST
    return host


def hosts_named(keys: Iterable[str] = ()) -> list[Host]:
    """No key means the six agents."""
    return [host_named(key) for key in tuple(keys) or AGENTS]
