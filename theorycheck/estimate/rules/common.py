"""Evidence and advice that several rules give in the same way."""

import math
from typing import Any

import numpy as np

from theorycheck.estimate import exhibits
from theorycheck.estimate.counts import Failures
from theorycheck.estimate.growth import BOUNDED, UNBOUNDED, Trend
from theorycheck.estimate.paths import at
from theorycheck.estimate.study import Ruling, Study


def opened(test: str, study: Study, found: list[Any], which: int = 0) -> Ruling:
    """A ruling with the table and plots of one relation's outcomes, and no decision yet."""
    ruling, path, form = Ruling(test), study.path, study.assertion.relations[which].form
    ruling.tables.append(exhibits.outcome_table(path, found, form))
    if form not in ("event", "equal"):
        if path.grows:
            ruling.plots.append(exhibits.ratio_plot(path, found, form != "order"))
        if (trace := study.details(-1)[which]) is not None:
            caption = "The two sides in the first draw"
            ruling.plots.append(
                exhibits.trace_plot(caption, study.sweep.index, path.points[-1], trace)
            )
        if form != "order":
            ruling.findings.append(_closest(study, found))
    if spoiled := sum(int(draws["spoiled"].sum()) for draws in found):
        ruling.findings.append(
            f"{spoiled:,} of {sum(map(len, found)):,} draws diverged or gave NaN, and count as "
            "failures."
        )
    return ruling


def _closest(study: Study, found: list[Any]) -> str:
    worst = [draws[np.nan_to_num(draws["excess"], posinf=-np.inf).argmax()] for draws in found]
    position = int(np.argmax([np.nan_to_num(each["excess"], posinf=-np.inf) for each in worst]))
    small, large = (exhibits.figure(worst[position][side]) for side in ("small", "large"))
    point = study.path.points[position]
    return f"The worst draw had {small} against {large}{at(point)}."


def lost(found: list[Any]) -> Failures:
    """The draws that no constant saves."""
    return Failures(
        [np.isinf(d["ratio"]) & d["fails"] | d["spoiled"] | d["runaway"] for d in found]
    )


def record_growth(ruling: Ruling, study: Study, trend: Trend) -> None:
    ruling.estimates["growth_exponent"] = trend.top.interval()
    ruling.estimates["power_exponent"] = trend.power.interval()
    ruling.findings.append(
        f"At the larger sizes the ratio grows as {exhibits.log_power(study.path, 'β')} with β = "
        f"{exhibits.with_interval(trend.top)}; as a power of {study.path.label}, its exponent is "
        f"{exhibits.with_interval(trend.power)}."
    )


def more_effort(study: Study) -> str:
    if study.effort == "quick":
        return "Run it at normal effort."
    if study.effort == "normal":
        return "Run it with --effort thorough, which draws four times as much."
    return "Raise max_trials." if study.is_scarce else "Widen the range of sizes."


def larger_sizes(study: Study) -> str:
    top = study.path.scales[-1]
    factor = 16 if study.path.scales[-1] / study.path.scales[0] >= 16 else 4
    return f"Extend the range of {study.path.label} to {exhibits.figure(factor * top)} or more."


def undecided_growth(ruling: Ruling, study: Study, trend: Trend) -> Ruling:
    """Says whether more draws or larger sizes would settle the slope."""
    slope = trend.top
    beta = exhibits.with_interval(slope)
    if slope.above(BOUNDED, 0.05) and not slope.below(UNBOUNDED, 0.5) and trend.kept.value <= 0:
        return ruling.open(
            f"The ratio is still rising (β = {beta}), but it is levelling off.", larger_sizes(study)
        )
    distance = max(BOUNDED - slope.value, slope.value - UNBOUNDED)
    reason = (
        f"The growth exponent β = {beta} is neither clearly under 1/3 nor clearly and lastingly "
        "over 1/2."
    )
    if not 0 < 3 * slope.error < 8 * distance:
        effort = f" {more_effort(study)}" if study.effort == "quick" or study.is_scarce else ""
        return ruling.open(reason, larger_sizes(study) + effort)
    draws = max(2 * slope.trials, math.ceil(slope.trials * (4 * slope.error / distance) ** 2))
    return ruling.open(
        reason, f"About {draws:,} draws a size would settle it. {more_effort(study)}"
    )
