"""A quick seeded run of the fuzzer's targets."""

import random

import pytest

from tools.fuzz import feed, mutated
from tools.fuzz_readers import READERS


@pytest.mark.parametrize("name", READERS)
def test_seeds_are_read_and_their_mutants_end_in_an_exit_code(name):
    reader, chance = READERS[name], random.Random(name)
    for path, seed in reader.seeds:
        assert set(feed(reader, path, seed)) <= {0, 1}
    for _ in range(25):
        path, seed = chance.choice(reader.seeds)
        assert set(feed(reader, path, mutated(seed, chance))) <= {0, 1, 2}
