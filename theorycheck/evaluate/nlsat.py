"""z3 on real polynomials, set up to stop safely and by work alone.

`z3.Solver()` would not do: it times some of its steps, and its step "factor" uses freed memory if
the limit of work stops it (z3 5.5). nlsat factors polynomials itself.
"""

from typing import Any

import z3

_STEPS = ("simplify", "propagate-values", "solve-eqs", "elim-uncnstr", "tseitin-cnf", "nlsat")


def nlsat(context: Any, *first: str) -> Any:
    """The tactic, after those that remove what is not a polynomial."""
    return z3.Then(*first, *_STEPS, ctx=context)


def limited(tactic: Any, steps: int, **settings: Any) -> Any:
    solver = tactic.solver()
    # Left to itself, z3 would catch Ctrl-C and answer "unknown".
    solver.set(rlimit=steps, ctrl_c=False, **settings)
    return solver
