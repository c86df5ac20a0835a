"""The rate limit, on a clock that the test turns."""

import pytest

from skillfit.serve.rate import RateLimit
from skillfit.serve.refusal import RefusalError


def wait_of(limit, address):
    """The seconds that a client is told to wait; 0 if it is admitted."""
    try:
        limit.admit(address)
    except RefusalError as refusal:
        return int(refusal.headers["Retry-After"])
    return 0


def test_a_client_is_admitted_again_exactly_when_it_was_told():
    times = [0, 10, 20, 59.5, 60, 61, 70, 500]
    limit = RateLimit(2, iter(times).__next__)
    assert [wait_of(limit, "192.0.2.1") for _ in times] == [0, 0, 40, 1, 0, 9, 0, 0]


@pytest.mark.parametrize(
    ("one", "other", "is_same_client"),
    [
        ("192.0.2.1", "192.0.2.2", False),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("2001:db8::1", "2001:db8::2:1", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("unknown", "unknown", True),
    ],
)
def test_who_counts_as_one_client(one, other, is_same_client):
    limit = RateLimit(1, lambda: 0)
    limit.admit(one)
    assert bool(wait_of(limit, other)) == is_same_client
