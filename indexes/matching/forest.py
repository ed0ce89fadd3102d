"""Boosted trees as arrays."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from encoder.compiled import Array, kernel, step

SHIPPED = Path(__file__).with_name("forests.npz")

_ROWS_AT_ONCE = 128


class Forest(NamedTuple):
    """Complete binary trees of two levels or more, one a row.

    Node n has the children 2n + 1 and, at or above its threshold, 2n + 2.
    """

    features: Array
    thresholds: Array
    leaves: Array

    def log_odds(self, records: Array) -> Array:
        """The sum of the leaves that each record reaches."""
        return _sum_leaves(as_matrix(records), *self)


def as_matrix(records: Array) -> Array:
    return records.view(np.float32).reshape(len(records), records.itemsize // 4)


@cache
def shipped_forest(name: str, features: np.dtype[np.void]) -> Forest:
    with np.load(SHIPPED) as arrays:
        if tuple(arrays[f"{name}_names"]) != features.names:
            raise RuntimeError(f"the {name} was fitted to other features: run `wiresieve fit score`")
        return Forest._make(arrays[f"{name}_{field}"] for field in Forest._fields)


@cache
def forests_version() -> str:
    return hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:8]


@kernel
def _sum_leaves(matrix: Array, features: Array, thresholds: Array, leaves: Array) -> Array:
    """Answers every node for a block of rows, from the leaves up. Vector instructions do that faster than they could
    follow each row's own path.
    """
    sums, inner = np.zeros(len(matrix), np.float32), features.shape[1]
    columns = np.empty((matrix.shape[1], _ROWS_AT_ONCE), np.float32)
    # For the nodes of one level, and of the level below: the leaf that each row would reach from there.
    reached = np.empty((inner // 4 + 1, _ROWS_AT_ONCE), np.float32)
    below = np.empty_like(reached)
    for start in range(0, len(matrix), _ROWS_AT_ONCE):
        rows = min(_ROWS_AT_ONCE, len(matrix) - start)
        for row in range(rows):
            for column in range(matrix.shape[1]):
                columns[column, row] = matrix[start + row, column]
        for tree in range(len(leaves)):
            _last_two_levels(columns, rows, features[tree], thresholds[tree], leaves[tree], reached)
            nodes = len(reached) // 2
            while nodes:
                reached, below = below, reached
                _level(columns, rows, features[tree, nodes - 1 :], thresholds[tree, nodes - 1 :], nodes, below, reached)
                nodes //= 2
            for row in range(rows):
                sums[np.uint64(start + row)] += reached[0, row]
    return sums


@step
def _last_two_levels(columns: Array, rows: int, features: Array, limits: Array, leaves: Array, reached: Array) -> None:
    for place in range(len(reached)):
        node = len(reached) - 1 + place
        own, lower, higher = columns[features[node]], columns[features[2 * node + 1]], columns[features[2 * node + 2]]
        at, at_lower, at_higher = limits[node], limits[2 * node + 1], limits[2 * node + 2]
        first, second, third, fourth = leaves[4 * place : 4 * place + 4]
        for row in range(rows):
            low, high = second if lower[row] >= at_lower else first, fourth if higher[row] >= at_higher else third
            reached[place, row] = high if own[row] >= at else low


@step
def _level(columns: Array, rows: int, features: Array, limits: Array, nodes: int, below: Array, reached: Array) -> None:
    for node in range(nodes):
        own, at = columns[features[node]], limits[node]
        for row in range(rows):
            low, high = below[2 * node, row], below[2 * node + 1, row]
            reached[node, row] = high if own[row] >= at else low
