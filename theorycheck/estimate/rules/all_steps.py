"""What "for all t" adds to any rule: the ratio must have stopped rising when the steps end."""

from typing import Any

import numpy as np

from theorycheck.estimate import exhibits
from theorycheck.estimate.growth import BOUNDED, KEPT, UNBOUNDED
from theorycheck.estimate.jackknife import Estimate, means
from theorycheck.estimate.paths import at
from theorycheck.estimate.steps import is_rate
from theorycheck.estimate.study import Ruling, Study

_FEW = 2
_MORE = 8  # all of them fail by chance with probability 0.004, if half the draws hold


class Rise:
    """How the running maximum of the ratio still grows with t, in the draws at one point."""

    def __init__(self, draws: Any) -> None:
        self.applies = bool(draws["horizon"].any())
        late, early = means(draws["late_rise"]), means(draws["early_rise"])
        self.late, self.kept = Estimate.of(late), Estimate.of(late - KEPT * early)
        self.horizon = exhibits.median(draws["horizon"])

    def has_stopped(self, tail: float) -> bool:
        return self.late.below(BOUNDED, tail)

    def goes_on(self, tail: float) -> bool:
        return self.late.above(UNBOUNDED, tail) and self.kept.above(0, 0.1)

    def finding(self, index: object) -> str:
        return (
            f"Over the last half of about {exhibits.figure(self.horizon)} steps, the ratio's "
            f"running maximum grows as (log {index})^β with β = {exhibits.with_interval(self.late)}."
        )

    def undecided(self, ruling: Ruling, index: object) -> Ruling:
        return ruling.open(
            f"The ratio may still be rising with {index} where the steps end.",
            f"Look further with sizes={{{index}: (1, {4 * int(self.horizon)})}}, or draw more.",
        )


def past_the_floor(ruling: Ruling, study: Study, found: list[Any]) -> Ruling:
    """Follow a supported rate in mpmath. `found` has a column for each relation."""
    if not any(draws["horizon"].any() for draws in found):
        return ruling
    index, smallest = study.sweep.index, found[0]
    steps = max(exhibits.median(draws["horizon"].max(axis=1)) for draws in found)
    ruling.blind_spots.append(
        f"In float64 each draw was followed for about {exhibits.figure(steps)} steps of {index} or "
        "fewer: until a side had fallen by 1e-10, both had settled, or the steps ran out."
    )
    rates = [is_rate(relation, study.sweep) for relation in study.assertion.relations]
    sound = ~(smallest["fails"] | smallest["runaway"]).any(axis=1)
    chosen = np.flatnonzero(sound & smallest["converged"][:, rates].any(axis=1)).tolist()
    results = [] if study.sweep.steps or not chosen else _followed(study, chosen)
    failed = sum(any(each.outcome == "fails" for each in draw) for draw in results)
    flat = [each for draw in results for each in draw]
    if flat:
        _describe(ruling, study, flat, len(results))
    if failed == len(results) and (failed == _MORE or (failed and len(smallest) == 1)):
        return ruling.contradicted(
            f"In mpmath the bound fails past the floor of float64 in all {failed} draws."
        )
    if failed and 2 * failed >= len(results):
        return ruling.open(
            f"In mpmath the bound fails past the floor of float64 in {failed} of {len(results)} draws.",
            "Start the range of sizes higher: those draws are at its lower end.",
        )
    stalls = found[-1]["stalled"].any(axis=1).mean() > 0.05
    if stalls and not any(each.outcome in ("holds", "rounding") for each in flat):
        return ruling.open(
            "The quantity stops falling at under 1e-6 of its peak, which may be rounding.",
            "Write its functions so that they run on mpmath numbers, or measure it without "
            "cancellation.",
        )
    return ruling


def _followed(study: Study, chosen: list[int]) -> list[Any]:
    results = study.followed(chosen[:_FEW])
    if any(each.outcome == "fails" for draw in results for each in draw):
        return study.followed(chosen[:_MORE])
    return results


def _describe(ruling: Ruling, study: Study, results: list[Any], draws: int) -> None:
    point = study.path.points[0]
    shown = min(results, key=lambda each: (each.outcome != "fails", each.outcome == "holds"))
    if len(shown.trace) > 1:
        caption = "One draw, followed in mpmath at 60 digits"
        ruling.plots.append(exhibits.trace_plot(caption, study.sweep.index, point, shown.trace))
    depth = exhibits.figure(min((abs(small) for _, small, _ in shown.trace[-1:]), default=np.nan))
    if shown.outcome == "holds":
        steps = max(each.trace[-1][0] for each in results)
        ruling.findings.append(
            f"In mpmath at 60 digits, the rate holds down to 1e-40 in {draws} "
            f"draw{'s' * (draws > 1)}{at(point)}, over up to {steps:,.0f} steps."
        )
    elif shown.outcome == "fails":
        ruling.findings.append(
            f"In mpmath, a draw{at(point)} has left the bound behind by {depth}."
        )
    elif shown.outcome == "rounding":
        ruling.blind_spots.append(
            f"In mpmath the quantity stops at {depth}, as it does when inputs agree only to float64. "
            "To follow it further, compute derived data, such as y from A and x*, in @measured."
        )
    elif shown.outcome == "unfinished":
        why = shown.note or "the steps ran out"
        ruling.blind_spots.append(f"In mpmath the rate was followed only to {depth}: {why}.")
    else:
        ruling.blind_spots.append(
            f"The rate was not followed past the floor of float64: {shown.note}."
        )
