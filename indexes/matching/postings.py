"""Files each listed name under its anchors, beside each word that could bear an anchor out."""

import numpy as np

from encoder.compiled import Array, kernel
from encoder.errors import InputError
from encoder.text.hashing import offsets
from indexes.matching.listed import GAIN_STEPS, NEEDED_BITS

# What linked words must gain, in nats. Less will do if it is this share of the whole name.
_FROM_TWO = 9.0
_FROM_ONE = 11.0
_SHARE_FROM_TWO = 0.5
_SHARE_FROM_ONE = 0.55
_MOST_TERMS = 1 << 31 - NEEDED_BITS


def postings(names: Array, parts: Array, weights: Array, is_anchor: Array, terms: int) -> tuple[Array, Array, Array]:
    """The `posting_starts`, `postings` and `posting_names` of Listed."""
    if terms > _MOST_TERMS:
        raise InputError(f"the lists have more than {_MOST_TERMS:,} different words")
    anchors, found, numbers = _pairs(names, parts, weights, is_anchor)
    order = np.lexsort((found >> NEEDED_BITS, anchors))
    return offsets(np.bincount(anchors, minlength=terms)), found[order], numbers[order]


@kernel
def _pairs(names: Array, parts: Array, weights: Array, is_anchor: Array) -> tuple[Array, Array, Array]:
    """The postings in the names' order, between the anchor term and the name of each."""
    most = 0
    for name in names:
        most += is_anchor[name.start : name.start + name.parts].sum() * (name.parts + 1)
    anchors, found, numbers = np.empty(most, np.int32), np.empty(most, np.uint32), np.empty(most, np.int32)
    count = 0
    for number in range(len(names)):
        name = names[number]
        stop, compounds = name.start + name.parts, name.start + name.words
        for anchor in range(name.start, stop):
            for other in range(name.start, stop if is_anchor[anchor] else 0):
                needed = min(_FROM_TWO, _SHARE_FROM_TWO * name.weight)
                if other == anchor:
                    needed = min(_FROM_ONE, _SHARE_FROM_ONE * name.weight)
                elif parts[other] == parts[anchor] or (other < compounds and not weights[other]):
                    continue
                elif max(anchor, other) < compounds:
                    if is_anchor[other] and (weights[other], other) > (weights[anchor], anchor):
                        continue  # the rarer of two anchors has the shorter postings, and one is enough
                    if name.words > 3:
                        needed = min(needed, max((weights[anchor] + weights[other]) / GAIN_STEPS, 0.7 * needed))
                partner = 2 * parts[other] * (other != anchor) + name.person
                anchors[count], numbers[count] = parts[anchor], number
                found[count] = partner << NEEDED_BITS | int(needed * GAIN_STEPS)
                count += 1
    return anchors[:count], found[:count], numbers[:count]
