"""Phase retrieval: the speed of the leave-one-out gaps.

python benchmarks/phase_retrieval.py speed [--n 128] [--steps 30] [--draws 3]
"""

import argparse
import math
import time
import tracemalloc

import numpy as np
from threadpoolctl import threadpool_limits

from theorycheck.models import phase_retrieval as model
from theorycheck.models.phase_retrieval.leave_one_out_starts import starts_and_offsets


def draw(n, seed):
    rng = np.random.default_rng([n, seed])
    A = rng.standard_normal((math.ceil(10 * n * math.log(n)), n))
    truth = np.eye(n)[0]
    return A, (A @ truth) ** 2, truth


def all_sequences(A, y, step, steps, block=256, tile=256):
    """Every sequence, in float64 products whose blocks fit the cache, from the same fast starts."""
    m = len(y)
    start, offsets = starts_and_offsets(A, y)
    path = [
        x for _, x in zip(range(steps + 1), model.wirtinger_flow(A, y, step, start), strict=False)
    ]
    gaps = np.zeros(steps + 1)
    for low in range(0, m, block):
        own = slice(low, low + block)
        X = start + offsets[own]
        for t, x in enumerate(path):
            gaps[t] = max(gaps[t], np.linalg.norm(X - x, axis=1).max())
            if t == steps:
                break
            dropped = np.vecdot(A[own], X)
            total = -((dropped**2 - y[own]) * dropped)[:, None] * A[own]
            for k in range(0, m, tile):
                inner = X @ A[k : k + tile].T
                residual = inner * inner
                residual -= y[k : k + tile]
                residual *= inner
                total += residual @ A[k : k + tile]
            X -= step / m * total
    return gaps


def timed(function, *arguments):
    began = time.process_time()
    return function(*arguments), time.process_time() - began


def speed(n, steps, draws):
    step = 1 / (2 * math.log(n))
    model.leave_one_out_gaps(*draw(4, 0)[:2], step, 1)  # imports stay out of the timings
    print("     m  all (s)  pruned (s)  ratio  relative difference  peak memory / A")
    for seed in range(draws):
        A, y, _ = draw(n, seed)
        expected, slow = timed(all_sequences, A, y, step, steps)
        gaps, fast = timed(model.leave_one_out_gaps, A, y, step, steps)
        tracemalloc.start()
        model.leave_one_out_gaps(A, y, step, steps)
        peak = tracemalloc.get_traced_memory()[1] / A.nbytes
        tracemalloc.stop()
        difference = np.abs(gaps / expected - 1).max()
        print(
            f"{len(y):6} {slow:8.2f} {fast:11.3f} {slow / fast:6.1f} {difference:20.1e} {peak:16.1f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed"])
    parser.add_argument("--n", type=int, default=128)
    parser.add_argument("--steps", type=int, default=30)
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    with threadpool_limits(1):
        speed(options.n, options.steps, options.draws)
