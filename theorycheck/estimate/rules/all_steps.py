"""What "for all t" adds to any rule: the ratio must have stopped rising when the steps end."""

import math
from typing import Any

from theorycheck.estimate import exhibits
from theorycheck.estimate.counts import lower_bound
from theorycheck.estimate.growth import BOUNDED, KEPT, UNBOUNDED
from theorycheck.estimate.jackknife import Estimate, means
from theorycheck.estimate.outcomes import STEEPEST
from theorycheck.estimate.phrases import figure, shown, with_interval
from theorycheck.estimate.study import Ruling
from theorycheck.language.terms import Term


class Rise:
    """How the ratio still grows with t, in the draws at one point."""

    def __init__(self, draws: Any) -> None:
        self.applies = bool(draws["horizon"].any())
        late, early = means(draws["late_rise"]), means(draws["early_rise"])
        self.late, self.kept = Estimate.of(late), Estimate.of(late - KEPT * early)
        self.horizon = exhibits.median(draws["horizon"])
        # Under noise, a few draws set a late record by chance.
        rising = int((draws["late_rise"] > UNBOUNDED).sum())
        self._is_usual = rising == len(draws) or lower_bound(rising, len(draws), 0.05) > 1 / 2

    def has_stopped(self, tail: float = 0.5) -> bool:
        return self.late.below(BOUNDED, tail)

    def goes_on(self, tail: float) -> bool:
        return self._is_usual and self.late.above(UNBOUNDED, tail) and self.kept.above(0, 0.1)

    def finding(self, index: Term | None) -> str:
        steps = f"Over the last half of about {figure(self.horizon)} steps"
        if self.late.value < 0.005 or not self.horizon:
            return f"{steps}, the ratio no longer rises."
        if self.late.value > 0.9 * STEEPEST:
            return f"{steps}, the ratio's peak grows too steeply to fit an exponent."
        first, last = math.log(self.horizon / 2 + 2), math.log(self.horizon + 2)
        power = self.late.value * math.log(last / first) / (last - first)
        return (
            f"{steps}, the ratio's peak grows as the power {power:.2g} of {shown(index)}, or the "
            rf"power $\beta$ = {with_interval(self.late)} of its logarithm."
        )


def still_rising(ruling: Ruling, index: Term | None, horizon: float) -> Ruling:
    return ruling.open(
        f"The ratio may still be rising with {shown(index)} where the steps end.",
        f"Look further with sizes={{{index}: (1, {4 * int(horizon)})}}, or draw more.",
    )
