"""CuPy's and torch's times for the work in algebra.R, as lines of a name and median seconds."""

import sys

import cupy as cp
import torch
from timing import report


def normal(rows: int, columns: int, dtype: type = cp.float64) -> cp.ndarray:
    return cp.random.standard_normal((columns, rows), dtype=dtype).T


def main(n: int, times: int) -> None:
    products = ("product", n, cp.float64), ("odd", n - 95, cp.float64), ("float", n, cp.float32)
    for name, size, dtype in products:
        # By row, which CuPy multiplies without a copy.
        a, b = normal(size, size, dtype).T, normal(size, size, dtype).T
        report(name, lambda: a @ b, times)
    wide, v = normal(4 * n, 4 * n), cp.random.standard_normal(4 * n)
    report("gemv", lambda: wide @ v, times)
    report("gevm", lambda: v @ wide, times)
    tall = normal(250 * n, 100)
    report("tall", lambda: tall.T @ tall, times)
    report("qr", lambda: cp.linalg.qr(tall, "r"), times)
    table = normal(round(n / 4096 * 10000), round(n / 4096 * 5000))
    report("cor", lambda: cp.corrcoef(table, rowvar=False), times)
    square, rhs = normal(2 * n, 2 * n), cp.random.standard_normal(2 * n)
    positive = square.T @ square + 2 * n * cp.eye(2 * n)
    report("chol", lambda: cp.linalg.cholesky(positive), times)
    report("solve", lambda: cp.linalg.solve(square, rhs), times)
    points = torch.randn(round(n / 4096 * 20000), 100, dtype=torch.float64, device="cuda")
    report("dist", lambda: torch.pdist(points), min(times, 3))


main(int(sys.argv[1]), int(sys.argv[2]))
