"""Solve Laplace's equation on pixels, for several right-hand sides at once.

This is conjugate gradients, preconditioned by smoothed-aggregation multigrid (Vaněk, Mandel and Brezina): a coarser
level joins the connected pixels of each small block, and the coarsest is factorised. It takes about seven steps
whatever the size, where factorising the whole grows faster than the pixels do.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from halfword.compiler.arrays import Floats, Ints

_DIRECT = 3000  # unknowns that are quicker to factorise
_MOST_STEPS = 25
_SETTLED = 2e-6  # the largest correction at which to stop

_Cycle = Callable[[NDArray[Any]], NDArray[Any]]


def solve(matrix: Any, places: Ints, wanted: Floats) -> Floats:
    """`matrix` is sparse, symmetric and positive definite; `places` (2, n) are its unknowns' rows and columns."""
    cycle = _cycle(matrix.astype(np.float32), places, 4, wanted.shape[1])
    solution, residual = np.zeros_like(wanted), wanted.copy()
    direction, before = np.zeros_like(wanted), 1.0
    for taken in range(_MOST_STEPS):
        correction = cycle(residual.astype(np.float32)).astype(float)
        # The slower it settles, the more error a correction leaves unseen.
        if np.abs(correction).max() < _SETTLED * min(0.5 ** (taken - 6), 1):
            return np.asarray(solution + correction)
        now = float(np.vdot(residual, correction))
        direction *= now / before
        direction += correction
        pushed = matrix @ direction
        step, before = now / np.vdot(direction, pushed), now
        solution += np.multiply(direction, step, out=correction)
        residual -= np.multiply(pushed, step, out=pushed)
    # Only a very long, thin path is too much for single precision, and that is what factorises most quickly.
    return np.asarray(_factorised(matrix)(wanted))


def _factorised(matrix: Any) -> _Cycle:
    factors = splu(matrix.tocsc(), "MMD_AT_PLUS_A", 0, relax=1, panel_size=1, options={"SymmetricMode": True})
    return lambda residual: np.ascontiguousarray(factors.solve(residual))


def _cycle(matrix: Any, places: Ints, block: int, columns: int) -> _Cycle:
    """An approximate inverse, in single precision: smooth, correct on the coarser level, and smooth again."""
    size, blocks = matrix.shape[0], places // block
    if size <= _DIRECT or not places.any():
        return _factorised(matrix)
    # Pixels on two sides of a gap must not be joined, though they are in one block.
    key = (blocks[0] << 16 | blocks[1]).astype(np.int32)
    within = matrix.copy()
    within.data *= key.repeat(np.diff(matrix.indptr)) == key.take(matrix.indices)
    within.eliminate_zeros()
    count, group = connected_components(within, connection="strong")
    coarse_places = np.empty((2, count), int)
    coarse_places[:, group] = blocks

    joined = sparse.csr_array((np.ones(size, np.float32), group, np.arange(size + 1, dtype=group.dtype)))
    damping = 2 / abs(matrix).sum(axis=1) * np.float32(0.95)  # Jacobi's, within Gershgorin's bound
    up = matrix @ joined
    up.data *= -damping.repeat(np.diff(up.indptr))
    up += joined
    down = up.T.tocsr()
    coarser, damping = _cycle(down @ (matrix @ up), coarse_places, 3, columns), damping[:, None].repeat(columns, 1)

    def cycle(residual: NDArray[Any]) -> NDArray[Any]:
        guess = damping * residual
        guess += up @ coarser(down @ (residual - matrix @ guess))
        guess += damping * (residual - matrix @ guess)
        return np.asarray(guess)

    return cycle
