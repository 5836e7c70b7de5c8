"""CuPy's times for the work in analysis.R. Prints a name and median seconds on each line."""

import sys

import cupy as cp
from timing import report


def main(n: int, times: int) -> None:
    x = cp.random.random(n)
    probs = cp.array([0, 0.25, 0.5, 0.75, 1])
    report("cumsum", lambda: cp.cumsum(x), times)
    report("mask", lambda: x[x > 0.5], times)
    report("sort", lambda: cp.sort(x), times)
    report("order", lambda: cp.argsort(x), times)
    report("median", lambda: cp.median(x), times)
    report("quantile", lambda: cp.quantile(x, probs), times)
    # CuPy has two generators, and the faster one counts.
    for source in cp.random, cp.random.default_rng():
        report("rnorm", lambda: source.standard_normal(n), times)
        uniform = source.random
        report("pi", lambda: cp.mean(uniform(10 * n) ** 2 + uniform(10 * n) ** 2 < 1), times)


main(int(sys.argv[1]), int(sys.argv[2]))
