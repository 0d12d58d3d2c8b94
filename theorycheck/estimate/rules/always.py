"""A statement without `whp`: it must hold in every draw."""

import numpy as np

from theorycheck.estimate.counts import upper_bound
from theorycheck.estimate.phrases import at
from theorycheck.estimate.rules import common
from theorycheck.estimate.rules.all_steps import Rise, still_rising
from theorycheck.estimate.rules.margins import Margins
from theorycheck.estimate.rules.past_floor import past_the_floor
from theorycheck.estimate.study import Ruling, Study

_TEST = "It must hold in every draw, up to a relative error of 1e-9. One failure contradicts it."


def always(study: Study) -> Ruling:
    is_fixed = study.assertion.chance == "fixed"
    for look in study.looks(128, 512):
        both = study.take(look.trials)
        found = [draws[:, 0] for draws in both]
        ruling = common.opened(_TEST, study, found)
        for position, draws in enumerate(found):
            if draws["fails"].any():
                return ruling.contradicted(
                    f"It fails in {draws['fails'].sum():,} of {len(draws):,} draws"
                    f"{at(study.path.points[position])}; the first is trial "
                    f"{np.argmax(draws['fails'])}.",
                    position,
                )
        if not (look.is_last or (study.is_scarce and look.towards and study.effort != "thorough")):
            common.too_few_draws(ruling, study)
            continue
        if not (rise := Rise(found[-1])).has_stopped():
            return still_rising(ruling, study.sweep.index, rise.horizon)
        has_ratio = study.path.grows and study.relation.form in ("at most", "less")
        if has_ratio and Margins(study, found).growth.is_unbounded(0.01):
            reason = "No draw fails, but the ratio of the sides keeps growing."
            return ruling.open(reason, common.larger_sizes(study))
        rate = upper_bound(0, look.trials, 0.05)
        rare = "" if is_fixed else f" A failure rarer than {rate:.1%} at each could go unseen."
        ruling.blind_spots.append(f"Only the sizes listed were tried, in float64.{rare}")
        return past_the_floor(ruling.supported("No draw fails."), study, both)
    return ruling
