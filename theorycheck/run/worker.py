"""The process that runs authors' code: `python -m theorycheck.run.worker BASE`.

It reads pickled steps from its standard input, and answers each on its standard output.
"""

import gc
import io
import os
import pickle
import signal
import sys
import threading
import time
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from theorycheck.run.messages import Done, Progress, Workplace

_A_LIBRARY = 50  # modules


def main() -> None:
    # On Ctrl-C, the parent decides. Programs started from here would inherit SIG_IGN, and live on.
    signal.signal(signal.SIGINT, lambda *_: None)
    requests, replies = _take_standard_streams()
    steps: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, steps), daemon=True).start()

    def reply(message: Done | Progress) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    sys.path.append(os.getcwd())  # last, so that an author's random.py hides no library
    place = Workplace(Path(sys.argv.pop()), lambda: reply(Progress()))
    while True:
        step = pickle.loads(steps.get())
        started, modules = time.process_time(), len(sys.modules)
        sys.stdout = sys.stderr = _fresh_output()
        value = step(place)
        reply(Done(value, time.process_time() - started))
        if len(sys.modules) > modules + _A_LIBRARY:
            # A library's objects stay for good. Every full collection would go through them again.
            gc.freeze()


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the pipes from authors' code: what it prints goes to stderr, and its input is empty."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _fresh_output() -> io.TextIOWrapper:
    """The step before may have closed its own, or put a file in its place."""
    unbuffered = io.FileIO(2, "w", closefd=False)
    return io.TextIOWrapper(unbuffered, "utf-8", "backslashreplace", write_through=True)


def _listen(requests: BinaryIO, steps: SimpleQueue[bytes]) -> None:
    """The pipe ends when the parent does, however it ends. Then so does this process."""
    try:
        while True:
            steps.put(pickle.load(requests))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
