"""The classic segment tree over x.

The format pairs nodes from the left, row by row, and moves an odd one up unchanged. That is a perfect
binary tree cut off after the last leaf, so a node at height k covers the leaves from j * 2**k, and the
nodes that list a line follow from the bits of its first and last leaf, with no descent.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from halfword.compiler.arrays import Ints
from halfword.compiler.lines.model import Bank


@dataclass(frozen=True)
class Tree:
    """Nodes in pre-order, so a node's left child is the node after it."""

    spans: Ints  # (n, 2), first and last x, inclusive
    right: Ints  # (n,), the right child's row; 0 for a leaf
    counts: Ints  # (n,), lines listed at each node
    listed: Ints  # (counts.sum(),), bank indices, node by node, descending within a node

    def lists(self) -> list[list[int]]:
        listed, ends = self.listed.tolist(), np.cumsum(self.counts).tolist()
        return [listed[start:end] for start, end in pairwise([0, *ends])]


def build_tree(bank: Bank, world: int) -> Tree:
    """One world's tree. An empty world gets a single leaf that lists nothing."""
    indices, boxes = bank.indices(world), bank.boxes(world)
    xs = boxes[:, ::2].ravel() if len(boxes) else np.zeros(1, int)
    # A leaf starts at each x and just after it; the last of these edges only closes the row.
    edges = np.sort(np.concatenate([xs, xs + 1]))
    edges = edges[np.diff(edges, prepend=-1) > 0]
    leaves = len(edges) - 1
    height = (leaves - 1).bit_length()

    def key(first: Ints, size: Ints) -> Ints:
        """Sorts nodes into pre-order: by first leaf, and the wider first."""
        return np.asarray(first * (leaves + 1) + leaves - np.minimum(first + size, leaves))

    # Each leaf but the first begins the right half of exactly one inner node.
    middle = np.arange(1, leaves)
    half = middle & -middle
    inner = key(middle - half, 2 * half)
    nodes = np.sort(np.concatenate([inner, key(np.arange(leaves), np.ones(leaves, int))]))
    right = np.zeros_like(nodes)
    right[nodes.searchsorted(inner)] = nodes.searchsorted(key(middle, half))

    start, stop = edges.searchsorted(boxes[:, 0]), edges.searchsorted(boxes[:, 2] + 1)
    line, first, size = _cover(start, np.where(stop == leaves, 1 << height, stop), height)
    real = first < leaves
    node, index = nodes.searchsorted(key(first[real], size[real])), indices[line[real]]

    first_leaf, after_last = np.divmod(nodes, leaves + 1)
    spans = np.stack([edges[first_leaf], edges[leaves - after_last] - 1], axis=1)
    return Tree(spans, right, np.bincount(node, minlength=len(nodes)), index[np.lexsort((-index, node))])


def _cover(start: Ints, stop: Ints, height: int) -> tuple[Ints, Ints, Ints]:
    """The highest nodes of a perfect tree that tile each range of leaves, as (range, first leaf, size)."""
    levels = np.arange(height + 1)[:, None]
    low, high = -(-start >> levels), stop >> levels
    # An end's node is taken when its sibling is outside the range, and is otherwise left to its parent.
    side, level, line = np.nonzero((low < high) & (np.stack([low, high]) & 1 == 1))
    position = np.where(side, high[level, line] - 1, low[level, line])
    return line, position << level, 1 << level
