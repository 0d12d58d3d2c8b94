"""Keeping a result from depending on what its worker happened to run before."""

import os
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import mpmath
import numpy as np


@contextmanager
def settings_restored() -> Iterator[None]:
    """Undo afterwards what an author's code has set for the whole process."""
    with ExitStack() as undo:
        undo.enter_context(mpmath.workprec(mpmath.mp.prec))
        undo.enter_context(np.errstate(**np.geterr()))
        undo.enter_context(np.printoptions())
        undo.enter_context(warnings.catch_warnings())
        undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        undo.callback(os.chdir, os.getcwd())
        yield


@contextmanager
def global_generators_seeded(seed: int) -> Iterator[None]:
    """Make `np.random.randn()` and `random.random()` give the same in every worker.

    This is not for trials, which would all get the same numbers.
    """
    with ExitStack() as undo:
        undo.callback(np.random.set_state, np.random.get_state())
        undo.callback(random.setstate, random.getstate())
        np.random.seed(seed % 2**32)
        random.seed(seed)
        yield
