"""From a claim to its verdict: each assertion is studied along each path of sizes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from theorycheck.estimate import exhibits
from theorycheck.estimate.observing import observe, sweep_of
from theorycheck.estimate.paths import Path, ladders, paths
from theorycheck.estimate.phrases import at, shown, side_names, size, written
from theorycheck.estimate.rules.always import always
from theorycheck.estimate.rules.bound import bound
from theorycheck.estimate.rules.common import more_effort
from theorycheck.estimate.rules.failure_rate import failure_rate
from theorycheck.estimate.rules.limit import far_rulings
from theorycheck.estimate.rules.mean import mean
from theorycheck.estimate.rules.mean_order import mean_order
from theorycheck.estimate.rules.order import order
from theorycheck.estimate.study import (
    CONTRADICTION_LEVEL,
    SUPPORT_LEVEL,
    Batch,
    Missing,
    Observation,
    Ruling,
    Study,
)
from theorycheck.evidence import Effort, Statistics
from theorycheck.language import build
from theorycheck.language.assertions import Assertion
from theorycheck.language.claim import Claim
from theorycheck.language.random import SAME_ORDER
from theorycheck.language.sweep import Sweep
from theorycheck.language.terms import Op, walk
from theorycheck.verdicts import Contradicted, Inconclusive, Supported, Verdict


@dataclass(frozen=True)
class _Part:
    assertion: Assertion
    path: Path
    drawn: list[int]
    ruling: Ruling


def estimate(claim: Claim, *, seed: int, effort: Effort) -> Verdict:
    """Decide a random or asymptotic claim in this process."""
    observed: list[Observation] = []
    while isinstance(step := advance(claim, seed=seed, effort=effort, observed=observed), list):
        observed += [observe(claim, batch) for batch in step]
    return step


def advance(
    claim: Claim, *, seed: int, effort: Effort, observed: Iterable[Observation]
) -> Verdict | list[Batch]:
    """The verdict, or the batches to observe before asking again. It runs no trial itself."""
    sweep = sweep_of(claim)
    routes = paths(sweep, ladders(sweep, effort))
    if not routes:
        return Inconclusive(
            "No sizes in the given ranges meet the hypotheses.",
            "Widen the ranges, or tie one size to another with a hypothesis such as m == 10 * n.",
        )
    known = {each.batch: each for each in observed}
    siblings = len(sweep.assertions) * len(routes)
    parts: list[_Part] = []
    wanted: list[Batch] = []
    with np.errstate(all="ignore"):
        for number, assertion in enumerate(sweep.assertions):
            if far := _far_parts(assertion, sweep):
                parts += far
                continue
            for path in routes:
                study = Study(
                    sweep, number, path, seed=seed, effort=effort, siblings=siblings, observed=known
                )
                try:
                    ruling = _rule(assertion)(study)
                except Missing as missing:
                    wanted += missing.batches
                else:
                    if study.only_peeked and ruling.outcome != "contradicted":
                        ruling.blind_spots.clear()
                        ruling.open(
                            "Quick effort draws too little of this model.", more_effort(study)
                        )
                    parts.append(_Part(assertion, path, study.drawn, ruling))
    if wanted and all(part.ruling.outcome != "contradicted" for part in parts):
        return list(dict.fromkeys(wanted))
    return _verdict(sweep, parts, len(routes))


def _far_parts(assertion: Assertion, sweep: Sweep) -> list[_Part]:
    relation = assertion.relations[0]
    if assertion.chance != "fixed" or relation.form != "order":
        return []
    far = far_rulings(relation, sweep)
    return [_Part(assertion, path, [1] * len(path.points), ruling) for path, ruling in far]


def _rule(assertion: Assertion) -> Callable[[Study], Ruling]:
    is_order = assertion.relations[0].form == "order"
    if assertion.chance == "mean":
        return mean_order if is_order else mean
    if is_order:
        return order
    if assertion.chance == "likely":
        return bound if assertion.failure is None else failure_rate
    return always


def _verdict(sweep: Sweep, parts: list[_Part], routes: int) -> Verdict:
    """The worst outcome stands. Its part comes first in the evidence."""
    rank = ("contradicted", "inconclusive", "supported")
    parts = sorted(parts, key=lambda part: rank.index(part.ruling.outcome))
    first = parts[0].ruling
    labels = [_label(sweep, part, routes) for part in parts]
    rulings = [(label, part.ruling) for label, part in zip(labels, parts, strict=True)]
    drawn: dict[tuple[tuple[str, str], ...], int] = {}
    for part in parts:
        for point, count in zip(part.path.points, part.drawn, strict=True):
            place = tuple(sorted((str(symbol), written(value)) for symbol, value in point.items()))
            drawn[place] = max(count, drawn.get(place, 0))
    spots = [spot for _, ruling in rulings for spot in ruling.blind_spots]
    statistics = Statistics(
        test=" ".join(dict.fromkeys(ruling.test for _, ruling in rulings)),
        level=SUPPORT_LEVEL if first.outcome == "supported" else CONTRADICTION_LEVEL,
        sizes=[dict(place) for place in drawn],
        trials=list(drawn.values()),
        findings=[
            line for label, ruling in rulings for line in (label + ruling.reason, *ruling.findings)
        ],
        blind_spots=_CONTRADICTION_SPOTS
        if first.outcome == "contradicted"
        else list(dict.fromkeys([*spots, *_general_spots(sweep)])),
        tables=[replace(t, caption=label + t.caption) for label, r in rulings for t in r.tables],
        estimates={
            name: (exhibits.stored(value), exhibits.stored(low), exhibits.stored(high))
            for name, (value, low, high) in first.estimates.items()
        },
    )
    plots = [replace(p, caption=label + p.caption) for label, r in rulings[:3] for p in r.plots]
    if first.outcome == "inconclusive":
        return Inconclusive(labels[0] + first.reason, first.remedy, statistics, plots=plots)
    if first.outcome == "contradicted":
        return Contradicted(statistics, plots=plots)
    return Supported(statistics=statistics, plots=plots)


_CONTRADICTION_SPOTS = [
    "This is evidence from float64 draws at the sizes listed, not a counterexample. A claim about "
    "the limit can look false at every size that can be run."
]


def _label(sweep: Sweep, part: _Part, routes: int) -> str:
    """Says which part of the claim a sentence is about, if it has several."""
    words = []
    if len(sweep.assertions) > 1:
        words.append(_named(part.assertion))
    if routes > 1 and part.path.is_side:
        words.append(f"as {size(part.path)} alone grows")
    elif routes > 1:
        points = part.path.points
        same = {s: v for s, v in points[0].items() if s in sweep.sizes and points[-1][s] == v}
        words.append(at(same).strip() or "as all sizes grow")
    return f"[{', '.join(words)}] " if words else ""


def _named(assertion: Assertion) -> str:
    statement = build.all_of(*(each.shown for each in assertion.relations))
    if statement.data == SAME_ORDER:
        return r"{} $\lesssim$ {}".format(*side_names(assertion.relations[0]))
    return shown(statement)


def _general_spots(sweep: Sweep) -> list[str]:
    spots = [
        f"{shown(tie.symbol)} was tried on the boundary of its hypothesis, and along one or two "
        "paths away from it."
        for tie in sweep.ties
        if tie.side != "equal"
    ]
    sides = [
        side for each in sweep.assertions for r in each.relations for side in (r.small, r.large)
    ]
    if any(term.op is Op.WORST for term in walk(*sides)):
        spots.append("The worst point of a region is the worst that a local search found.")
    return spots
