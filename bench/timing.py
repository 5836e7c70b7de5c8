"""Times work on the GPU as timing.R does: in a loop of its own, after as many rounds again."""

import statistics
import time
from typing import Callable

import cupy as cp


def report(name: str, run: Callable[[], object], times: int) -> None:
    seconds = []
    for _ in range(2 * times):
        cp.cuda.Device().synchronize()
        start = time.perf_counter()
        run()
        cp.cuda.Device().synchronize()
        seconds.append(time.perf_counter() - start)
    print(name, statistics.median(seconds[times:]))
