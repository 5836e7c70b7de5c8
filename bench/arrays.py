"""CuPy's times for the work in arrays.R. Prints a name and median seconds on each line."""

import sys

import cupy as cp
from timing import report


def main(n: int, times: int) -> None:
    x = cp.random.standard_normal(n)
    y = cp.random.random(n)
    report("map", lambda: cp.exp(-(x**2) / 2) * y + 1, times)
    report("summed", lambda: cp.sum(cp.exp(-(x**2) / 2) * y), times)
    report("sum", lambda: cp.sum(x), times)
    side = int(n**0.5)
    shapes = ("square", side, side), ("tall", n // 100, 100), ("wide", 100, n // 100)
    for shape, rows, columns in shapes:
        for order in "FC":
            m = x[: rows * columns].reshape((rows, columns), order=order)
            report(f"colSums_{shape}_{order}", lambda: m.sum(axis=0), times)
            report(f"rowSums_{shape}_{order}", lambda: m.sum(axis=1), times)


main(int(sys.argv[1]), int(sys.argv[2]))
