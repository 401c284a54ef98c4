"""A time limit that allows the same amount of work on a slow or busy machine."""

import time

TICK = 0.1  # seconds between two readings
LONGEST_WAIT = 1.0  # that counts, on one line: it may be for other processes, or a shut laptop
USUAL_SPEED = 35_000  # of the sums in `_pace`, in a second, on a modest computer


class Clock:
    """Counts down, and does so more slowly when the machine is slow."""

    def __init__(self, seconds: float) -> None:
        self.left, self.waited = seconds, 0.0
        self.wall, self.processor = now()

    def tick(self) -> bool:
        """Take a reading if one is due, and say whether it was."""
        if time.perf_counter() < self.wall + TICK:
            return False
        pace = _pace() if self.left > 0 else 1
        wall, processor = now()
        worked = processor - self.processor
        waited = min(wall - self.wall - worked, LONGEST_WAIT - self.waited)
        self.left -= pace * (worked + waited)
        self.waited += waited
        self.wall, self.processor = wall, processor
        return True

    def start_a_line(self) -> None:
        self.waited = 0.0

    def leave_out(self, since: tuple[float, float]) -> None:
        """Do not count the time since this result of `now`."""
        wall, processor = now()
        self.wall += wall - since[0]
        self.processor += processor - since[1]


def now() -> tuple[float, float]:
    return time.perf_counter(), time.thread_time()


def _pace() -> float:
    """How fast we are running just now, where 1 is the usual speed or better."""
    start, sums = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < TICK / 5:
        sum(range(1000))
        sums += 1
    return min(1, sums / elapsed / USUAL_SPEED)
