"""How near the hot kernels come to this machine's limits, and how they scale with threads.

Usage: python benchmarks/kernels.py [GAME] > benchmarks/report/kernels.md

The limits are measured in the same run: the speed of a large GEMM in the BLAS, and the bandwidth of reading
an array far larger than the caches. Each time is the least of many, and each gain from threads the median.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from timeit import timeit

import numba
import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

import abstractions
import solver
from solver.kernels.simd.lanes import WIDTH
from solver.newton.tree import TreeNewton
from solver.parallel.machine import cores
from solver.parallel.threads import ThreadPool
from solver.problem import Problem
from solver.settings import Settings


def race(alone, together, seconds=15):
    """The least time of `together`, and its median gain on `alone`. They take turns, to share any noise."""
    alone(), together()  # which may compile
    times, end = [], time.perf_counter() + seconds
    while time.perf_counter() < end:
        times.append([timeit(work, number=1) for work in (alone, together)])
    first, second = np.transpose(times)
    return second.min(), np.median(first / second)


def machine_limits(threads):
    """Rows for the table, and the (flops, bytes) a second that they show."""
    matrix, vectors = np.ones((1500, 1500)), np.ones((threads, 200_000_000 // threads))
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        rows = {
            job: race(lambda f=work, x=items: list(map(f, x)), lambda f=work, x=items: list(pool.map(f, x)))
            for job, work, items in (
                ("GEMM", matrix.dot, [matrix] * threads),
                ("reading memory", read, vectors),
            )
        }
    return rows, (
        2 * threads * len(matrix) ** 3 / rows["GEMM"][0],
        vectors.nbytes / rows["reading memory"][0],
    )


@numba.njit(nogil=True, fastmath=True)
def read(vector):
    """Sums four parts at once, since one stream does not fill the memory's queues."""
    total, part = 0.0, len(vector) // 4
    for i in range(part):
        total += vector[i] + vector[part + i] + vector[2 * part + i] + vector[3 * part + i]
    return total


def useful_work(game):
    """The (flops, bytes) that each kernel cannot avoid: no padded lanes, and nothing moved twice."""
    product = factor = kept = 0
    for betting, deal in game.boards():
        h = max(deal.counts)
        ends = {leaf.history for leaf in betting.leaves}
        product += betting.lines * len(ends) * 2 * h**2
        for decision in betting.decisions:
            leaves = sum(decision.history + action in ends for action in decision.actions)
            subtrees = len(decision.actions) - leaves
            pairs, sides, joins = leaves == 2, min(leaves, subtrees, 1), max(subtrees - 1, 0)
            factor += betting.lines * (pairs + 4 * sides + 19 / 3 * joins) * h**3
            kept += betting.lines * (1.5 * sides + 2.5 * joins) * h**2
    vector = 8 * sum(game.sequences)
    return {
        "payoff product": (product, vector),
        "factorisation": (factor, 8 * kept + vector),
        "Newton solve": (2 * product + 5 * kept, 2 * 8 * kept + 4 * vector),
    }


def jobs(problem):
    """Each piece of work by name, made only when its turn comes."""
    newton, plans, vectors = TreeNewton(problem), (problem.uniform(0), problem.uniform(1)), problem.zeros()
    yield "factorisation", partial(newton.factor, plans)
    yield "Newton solve", partial(newton.solve, vectors)
    yield "payoff product", partial(problem.utility, 0, plans[1], vectors[0])
    del newton
    for name in "ipm", "dcfr", "egt":
        yield f"`{name}` iteration", solver.named_method(name).start(problem, Settings()).step


def main(name="rhode-island"):
    game, threads = abstractions.load(name), cores()
    (rows, limits), needs = machine_limits(threads), useful_work(game)
    blas = ", ".join(sorted({str(each.get("architecture")) for each in threadpool_info()}))
    print(
        f"# Kernels on `{name}`\n\n{threads} threads of {WIDTH} lanes. GEMM ({blas} BLAS kernels): ", end=""
    )
    print(f"{limits[0] / 1e9:.0f} Gflop/s. Reading memory: {limits[1] / 1e9:.0f} GB/s.\n")
    print("| work | ms | against one thread | of GEMM | of bandwidth |\n|---|--:|--:|--:|--:|")
    with ThreadPool(1) as one, ThreadPool(threads) as many:
        for (job, first), (_, second) in zip(
            *(jobs(Problem(game, each)) for each in (one, many)), strict=True
        ):
            rows[job] = race(first, second)
    for job, (seconds, gain) in rows.items():
        shares = (
            [f"{share:.0%}" for share in np.divide(needs[job], limits) / seconds]
            if job in needs
            else ["", ""]
        )
        print(f"| {job} | {1000 * seconds:.1f} | {gain:.2f}× | {' | '.join(shares)} |")


if __name__ == "__main__":
    main(*sys.argv[1:2])
