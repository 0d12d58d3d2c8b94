"""Runs one batch of trials."""

import random
from collections.abc import Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from theorycheck.estimate import expectations
from theorycheck.estimate.group import Group
from theorycheck.estimate.outcomes import outcomes
from theorycheck.estimate.rounding import is_blurred
from theorycheck.estimate.study import Batch, Observation, Probe, max_trials
from theorycheck.estimate.trials import Setting, Trial
from theorycheck.language.chance.assertions import Assertion
from theorycheck.language.chance.sweep import Sweep, Values, sweep
from theorycheck.language.claim import Claim
from theorycheck.language.errors import ClaimError
from theorycheck.language.statement import Statement
from theorycheck.language.terms import Op, Term, walk

_ENTRIES_AT_ONCE = 2**22
_TRIALS_AT_ONCE = 256


def sweep_of(claim: Claim) -> Sweep:
    return _sweep(claim.statement, tuple(claim.sizes.items()))


@lru_cache(maxsize=64)
def _sweep(statement: Statement, sizes: tuple[tuple[Term, Values], ...]) -> Sweep:
    return sweep(statement, dict(sizes))


@lru_cache(maxsize=64)
def _setting(point: tuple[tuple[Term, Fraction], ...], seed: int) -> Setting:
    return Setting(dict(point), seed)


def observe(claim: Claim, batch: Batch) -> Observation:
    """The same observation in any process, whatever was observed there before."""
    plan = sweep_of(claim)
    assertion = plan.assertions[batch.assertion]
    symbols = {s.data.name: s for s in (*plan.sizes, *(tie.symbol for tie in plan.ties))}
    setting = _setting(tuple((symbols[name], value) for name, value in batch.place), batch.seed)
    with np.errstate(all="ignore"), _without_global_draws():
        if batch.task == "follow in mpmath":
            from theorycheck.estimate.following import follow

            return Observation(batch, None, follow(assertion, plan, setting, batch.trials.start))
        if isinstance(probe := batch.task, Probe):
            relation = assertion.relations[probe.relation]
            with closing(Trial(setting, batch.trials.start)) as trial:
                return Observation(batch, None, is_blurred(relation, plan, trial, probe.step))
        parts = [
            _observed(assertion, plan, trials) for trials in _groups(assertion, setting, batch)
        ]
    values = np.concatenate([values for values, _ in parts])
    return Observation(batch, values, parts[0][1] if batch.trials.start == 0 else None)


@contextmanager
def _without_global_draws() -> Iterator[None]:
    """A global generator would make a verdict depend on what ran before."""

    def states() -> Any:
        state: Any = np.random.get_state()
        return state[1].tobytes(), *state[2:], random.getstate()

    before = states()
    yield
    if states() != before:
        raise ClaimError(
            "A sampled or measured function draws from the global generator of np.random or of "
            "the module random.",
            "Draw from the `rng` that a @sampled function receives, as in rng.standard_normal(n). "
            "Pass it, or a fixed seed, to library functions that take one.",
        )


def _observed(assertion: Assertion, plan: Sweep, trials: list[Trial]) -> tuple[Any, Any]:
    try:
        if assertion.chance == "mean":
            return expectations.draws(assertion.relations[0], Group(trials), plan)
        found = [outcomes(relation, Group(trials), plan) for relation in assertion.relations]
        return np.column_stack([each for each, _ in found]), [trace for _, trace in found]
    finally:
        for trial in trials:
            trial.close()


def _groups(assertion: Assertion, setting: Setting, batch: Batch) -> Iterator[list[Trial]]:
    """As many trials at once as fit, if each holds a matrix of the largest sizes, or a path."""
    terms = list(walk(*assertion.sides))
    given = (setting.fixed(arg) for term in terms if term.op is Op.QUANTITY for arg in term.args)
    largest = max((abs(int(value)) for value in given if value), default=1) or 1
    steps = any(t.op is Op.ITERATE or (t.op is Op.QUANTITY and t.data.is_sequence) for t in terms)
    fitting = _ENTRIES_AT_ONCE // (largest * max(largest, 1024 * steps))
    count = 1 if max_trials(assertion) else min(max(fitting, 1), _TRIALS_AT_ONCE)
    for start in range(0, len(batch.trials), count):
        yield [Trial(setting, number) for number in batch.trials[start : start + count]]
