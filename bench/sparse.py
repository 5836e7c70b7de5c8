"""CuPy's times for the work in sparse.R. Prints a name and median seconds on each line."""

import inspect
import sys

import cupy as cp
import cupyx.scipy.sparse as sparse
from cupyx.scipy.sparse.linalg import cg
from timing import report


def from_rows(lengths: cp.ndarray, columns: cp.ndarray, values: cp.ndarray) -> sparse.csr_matrix:
    starts = cp.concatenate([cp.zeros(1, cp.int32), cp.cumsum(lengths, dtype=cp.int32)])
    return sparse.csr_matrix((values, columns.astype(cp.int32), starts), shape=(len(lengths),) * 2)


def make_grid(side: int) -> sparse.csr_matrix:
    point = cp.arange(side * side)
    across = point % side
    last_line = side * (side - 1)
    neighbours = [point >= side, across > 0, point >= 0, across < side - 1, point < last_line]
    inside = cp.stack(neighbours, 1)
    rows, places = cp.nonzero(inside)
    steps = cp.array([-side, -1, 0, 1, side])[places]
    return from_rows(inside.sum(1), rows + steps, cp.where(steps == 0, 4.0, -1.0))


def make_skewed(m: int) -> sparse.csr_matrix:
    lengths = cp.minimum(8.5 * cp.random.random(m) ** (-1 / 1.5), m).astype(cp.int64)
    ends = cp.cumsum(lengths)
    entries = cp.arange(int(ends[-1]))
    rows = cp.searchsorted(ends, entries, side="right")
    width = m // lengths[rows]
    within = (cp.random.random(len(rows)) * width).astype(cp.int64)
    columns = (entries - (ends - lengths)[rows]) * width + within
    return from_rows(lengths, columns, cp.random.standard_normal(len(rows)))


def make_even(rows: int, columns: int, each: int) -> sparse.csr_matrix:
    width = columns // each
    places = cp.arange(rows * each) % each * width + (cp.random.random(rows * each) * width).astype(cp.int64)
    starts = (cp.arange(rows + 1) * each).astype(cp.int32)
    return sparse.csr_matrix((cp.random.standard_normal(rows * each), places.astype(cp.int32), starts), shape=(rows, columns))


def main(side: int, times: int) -> None:
    grid = make_grid(side)
    for name, a in ("grid", grid), ("skewed", make_skewed(round(side * side * 2 / 9))):
        v = cp.random.standard_normal(a.shape[1])
        block = cp.random.standard_normal((32, a.shape[1])).T
        report(name, lambda: a @ v, times)
        report(name + "_32", lambda: a @ block, times)
    report("grid_grid", lambda: grid @ grid, times)
    size = round(side * side * 2 / 9) // 10
    random = make_even(size, size, 20)
    report("random_random", lambda: random @ random, times)
    for name, a in ("design", make_even(side * side // 9, 100, 5)), ("full", make_even(2500, 300, 60)):
        # ropencl keeps a transpose too.
        turned = a.T.tocsr()
        report(name + "_gram", lambda: turned @ a, times)
    v = cp.random.standard_normal(side * side)
    exact = {"rtol" if "rtol" in inspect.signature(cg).parameters else "tol": 0}
    report("cg", lambda: cg(grid, v, maxiter=200, **exact), 3)
    jacobi = sparse.diags(1 / grid.diagonal(), format="csr")
    report("cg_jacobi", lambda: cg(grid, v, maxiter=200, M=jacobi, **exact), 3)


main(int(sys.argv[1]), int(sys.argv[2]))
