"""Phase retrieval: the speed of the leave-one-out gaps, and the quantities that the claims bound.

python benchmarks/phase_retrieval.py speed [--n 128] [--steps 30] [--draws 3]
python benchmarks/phase_retrieval.py quantities [--sizes 16 64 256] [--draws 21]
"""

import argparse
import math
import time
import tracemalloc

import numpy as np
from threadpoolctl import threadpool_limits

from theorycheck.models import phase_retrieval as model
from theorycheck.models.descent import first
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
    path = first(model.wirtinger_flow(A, y, step, start), steps)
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
    print(f"n = {n}, {steps} steps")
    for seed in range(draws):
        A, y, _ = draw(n, seed)
        expected, slow = timed(all_sequences, A, y, step, steps)
        gaps, fast = timed(model.leave_one_out_gaps, A, y, step, steps)
        tracemalloc.start()
        model.leave_one_out_gaps(A, y, step, steps)
        peak = tracemalloc.get_traced_memory()[1] / A.nbytes
        tracemalloc.stop()
        print(
            f"all {len(y)} sequences {slow:.2f} s, pruned {fast:.2f} s, ratio {slow / fast:.1f}; "
            f"relative difference {np.abs(gaps / expected - 1).max():.0e}; "
            f"peak memory {peak:.1f} times A"
        )


def measure(n, seed):
    """The quantities of one draw at step 0.1; those that change are maxima over t."""
    A, y, truth = draw(n, seed)
    start = model.spectral_start(A, y, towards=truth)
    path = first(model.wirtinger_flow(A, y, 0.1, start), 150)
    distances = np.linalg.norm(path - truth, axis=1)
    root = math.sqrt(math.log(n))
    return [
        distances[0],
        (distances[1:] / distances[:-1]).max(),
        np.abs(path @ A.T).max() / root,
        np.abs((path - truth) @ A.T).max() / root,
        model.leave_one_out_gaps(A, y, 0.1, 8).max() * math.sqrt(n) / root,
        *np.linalg.eigvalsh(model.hessian(A, y, truth))[[0, -1]],
    ]


def quantities(sizes, draws):
    columns = ["start", "contraction", "iterate", "error", "gap", "least", "greatest"]
    print(f"medians of {draws} draws\n{'n':>5}", *(f"{column:>11}" for column in columns))
    for n in sizes:
        medians = np.median([measure(n, seed) for seed in range(draws)], axis=0)
        print(f"{n:5}", *(f"{median:11.3f}" for median in medians), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("speed")
    command.set_defaults(run=speed)
    command.add_argument("--n", type=int, default=128)
    command.add_argument("--steps", type=int, default=30)
    command.add_argument("--draws", type=int, default=3)
    command = commands.add_parser("quantities")
    command.set_defaults(run=quantities)
    command.add_argument("--sizes", type=int, nargs="+", default=[16, 64, 256])
    command.add_argument("--draws", type=int, default=21)
    options = vars(parser.parse_args())
    with threadpool_limits(1):
        options.pop("run")(**options)
