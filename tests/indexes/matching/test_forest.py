import numpy as np
import pytest

from indexes.matching.forest import Forest


@pytest.mark.parametrize("depth", [2, 3, 6])
@pytest.mark.parametrize("rows", [0, 1, 300])
def test_each_row_gets_the_leaves_at_the_end_of_its_paths(depth, rows):
    rng, inner = np.random.default_rng(depth), 2**depth - 1
    thresholds, leaves = (rng.integers(0, 9, (5, size)).astype("f4") for size in (inner, inner + 1))
    forest = Forest(rng.integers(0, 4, (5, inner), "u1"), thresholds, leaves)
    matrix = rng.integers(0, 9, (rows, 4)).astype("f4")
    expected = np.zeros(rows)
    for features, limits, ends in zip(*forest, strict=True):
        nodes = np.zeros(rows, int)
        for _ in range(depth):
            nodes = 2 * nodes + 1 + (matrix[np.arange(rows), features[nodes]] >= limits[nodes])
        expected += ends[nodes - inner]
    assert forest.log_odds(matrix.view("f4,f4,f4,f4")[:, 0]).tolist() == expected.tolist()
