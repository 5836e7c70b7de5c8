"""CuPy's times for the work in sizes.R. Prints a name and median seconds on each line."""

import sys

import cupy as cp
from timing import report


def main(largest: int, times: int) -> None:
    sizes = {n for k in range(5, 14) for n in (2**k, 2**k + 1, 3 * 2 ** (k - 1) - 1)}
    for n in sorted(n for n in sizes if n <= largest):
        a, b = cp.random.standard_normal((n, n)), cp.random.standard_normal(n)
        gram = a.T @ a
        rounds = times if n < 1000 else 1
        report(f"solve{n}", lambda: cp.linalg.solve(a, b), times)
        report(f"chol{n}", lambda: cp.linalg.cholesky(gram), times)
        report(f"qr{n}", lambda: cp.linalg.qr(a, mode="raw"), rounds)
        report(f"eigen{n}", lambda: cp.linalg.eigh(gram), rounds)
        # Larger ones take it many seconds.
        if n < 3000:
            report(f"svd{n}", lambda: cp.linalg.svd(a), rounds)


main(int(sys.argv[1]), int(sys.argv[2]))
