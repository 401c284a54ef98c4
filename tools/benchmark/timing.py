"""Timing jobs, and printing Markdown tables."""

from collections.abc import Callable, Iterable, Mapping
from timeit import timeit


def fastest(jobs: Mapping[str, Callable], rounds: int) -> dict[str, float]:
    """Milliseconds for each job. They take turns, so that a busy spell slows them alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            times[name].append(1000 * timeit(job, number=1))
    return {name: min(taken) for name, taken in times.items()}


def header(*names: str) -> None:
    print()
    row(names)
    print("|" + "---|" * len(names))


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
