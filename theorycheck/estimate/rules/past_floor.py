"""What a few draws, followed in mpmath to 1e-40, add to a rate that float64 supports."""

from typing import Any

import numpy as np

from theorycheck.estimate import exhibits
from theorycheck.estimate.growth import BOUNDED
from theorycheck.estimate.phrases import at, figure
from theorycheck.estimate.steps import is_rate
from theorycheck.estimate.study import Ruling, Study
from theorycheck.language.phrasing import counted

_FEW = 2
_MORE = 8  # all of them fail by chance with probability 0.004, if half the draws hold
_MOSTLY = 0.75


def past_the_floor(ruling: Ruling, study: Study, found: list[Any]) -> Ruling:
    """`found` has the outcomes at each point, with a column for each relation."""
    if not any(draws["horizon"].any() for draws in found):
        return ruling
    steps = max(exhibits.median(draws["horizon"].max(axis=1)) for draws in found)
    ruling.blind_spots.append(
        f"In float64 a draw was followed for about {figure(steps)} steps or fewer: until a side "
        "had fallen by $10^{-10}$, both had settled, or the steps ran out."
    )
    position, chosen = _candidates(study, found)
    results = study.followed(position, chosen[: 1 if study.effort == "quick" else _FEW])
    if _failed(results):
        results = study.followed(position, chosen[:_MORE])
    if results:
        _describe(ruling, study, position, results)
    failed = _failed(results)
    reason = (
        f"In mpmath the bound fails past the floor of float64 in {failed} of {len(results)} draws."
    )
    if failed == min(_MORE, len(found[position])):
        return ruling.contradicted(reason)
    if failed and 2 * failed >= len(results):
        return ruling.open(reason, "Start the range of sizes higher: those draws are at its start.")
    is_explained = any(each.outcome in ("holds", "rounding") for draw in results for each in draw)
    if found[-1]["stalled"].any(axis=1).mean() > 0.05 and not is_explained:
        return ruling.open(
            "The quantity stops falling at under $10^{-6}$ of its peak, which may be rounding.",
            "Measure it without cancellation, or let it be followed in mpmath: use no "
            "precise=False, and give t no range.",
        )
    return ruling


def _candidates(study: Study, found: list[Any]) -> tuple[int, list[int]]:
    """The smallest size at which most draws reach the floor with the ratio at rest, and those.

    "With high probability" promises nothing at a size where float64 already sees many fail.
    """
    rates = [is_rate(relation, study.sweep) for relation in study.assertion.relations]
    for position, draws in enumerate([] if study.sweep.steps else found):
        at_rest = (~draws["fails"] & (draws["late_rise"] < BOUNDED)).all(axis=1)
        chosen = at_rest & draws["converged"][:, rates].any(axis=1)
        if chosen.mean() >= _MOSTLY:
            return position, np.flatnonzero(chosen).tolist()
    return 0, []


def _failed(results: list[Any]) -> int:
    return sum(any(each.outcome == "fails" for each in draw) for draw in results)


def _describe(ruling: Ruling, study: Study, position: int, results: list[Any]) -> None:
    """Shows the draw that went worst."""
    rates = [each for each in study.assertion.relations if is_rate(each, study.sweep)]
    pairs = [pair for draw in results for pair in zip(rates, draw, strict=True)]
    relation, worst = min(pairs, key=lambda p: (p[1].outcome != "fails", p[1].outcome == "holds"))
    where, draws = at(study.path.points[position]), len(results)
    if len(worst.trace) > 1:
        caption = f"One draw{where}, followed in mpmath at 60 digits."
        ruling.plots.append(exhibits.trace_plot(caption, relation, study.sweep.index, worst.trace))
    depth = figure(abs(worst.trace[-1][1])) if worst.trace else "its start"
    if worst.outcome == "holds":
        ruling.findings.append(
            f"In mpmath at 60 digits, the rate holds down to $10^{{-40}}$ in "
            f"{counted(draws, 'draw')}{where}, over {worst.trace[-1][0]:,.0f} steps in the first."
        )
    elif worst.outcome == "fails":
        ruling.findings.append(f"In mpmath, a draw{where} breaks the bound near {depth}.")
    elif worst.outcome == "rounding":
        ruling.blind_spots.append(
            f"In mpmath the quantity stops at {depth}, as it does when inputs agree only to "
            "float64. To follow it further, compute derived data in @measured, not in @sampled."
        )
    elif worst.outcome == "unfinished":
        why = worst.note or "the steps ran out"
        ruling.blind_spots.append(f"In mpmath the rate was followed only to {depth}: {why}.")
    else:
        ruling.blind_spots.append(f"The rate was not followed past float64's floor: {worst.note}.")
