"""Keeping one author's global settings from another's claims."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import mpmath
import numpy as np


@contextmanager
def settings_restored() -> Iterator[None]:
    """Undo `mp.dps = 5`, `np.seterr` and warning filters afterwards.

    Otherwise a verdict would depend on which files its worker happened to load before.
    """
    with mpmath.workprec(mpmath.mp.prec), np.errstate(**np.geterr()), warnings.catch_warnings():
        yield
