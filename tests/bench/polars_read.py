"""Times polars.read_csv on a file. Prints polars' version, then the wall and processor seconds of the quickest run."""

import sys
import time

RUNS = 5


def main(path: str) -> None:
    try:
        import polars
    except ImportError:
        sys.exit(f"{sys.executable} has no polars")

    def timed_read() -> tuple[float, float]:
        wall, processor = time.perf_counter(), time.process_time()
        frame = polars.read_csv(path)
        timing = time.perf_counter() - wall, time.process_time() - processor
        del frame  # freeing it is not part of reading
        return timing

    print(polars.__version__, *min(timed_read() for _ in range(RUNS)))


if __name__ == "__main__":
    main(sys.argv[1])
