"""Relations between expectations, or probabilities, at each size and step."""

import math

import numpy as np
from scipy.special import ndtri

from theorycheck.estimate.phrases import figure
from theorycheck.estimate.rules import common
from theorycheck.estimate.rules.mean_order import is_unfinished, rising
from theorycheck.estimate.rules.mean_sides import Sides, opened, sides_at, too_heavy
from theorycheck.estimate.steps import TIE
from theorycheck.estimate.study import Look, Ruling, Study

_TEST = (
    "At each size and step, the difference of the sides gets Student bounds, widened for the tail "
    "that the draws may have missed. Contradicted if it is clearly on the wrong side; supported if "
    "it is clearly on the right one, or agrees with 0 to within a tenth of the sides."
)
_TIGHT = 0.1
_SUSPICIOUS = 0.02


def mean(study: Study) -> Ruling:
    signs = (1, -1) if study.relation.form == "equal" else (1,)
    # No draws can show an equation, only make it tight. Small sides with a wide spread need many.
    beyond = 16 if len(signs) == 2 and study.is_cheap(256) else 1
    for look in study.looks(256, 4096, beyond=beyond):
        found = sides_at(study, look)
        ruling = opened(_TEST, study, found, [sides.worst for sides in found])
        if ruling.outcome == "contradicted":
            return ruling
        tail = look.against / (len(signs) * sum(len(sides.steps) for sides in found))
        for position, sides in enumerate(found):
            for sign in signs:
                if (wrong := sides.wrong(sign, tail)).any():
                    step = int(np.argmax(wrong))
                    small, large = (figure(s[0, step]) for s in (sides.small, sides.large))
                    where = sides.where(step, study.sweep.index)
                    reason = f"The sides are {small} and {large}{where}."
                    return ruling.contradicted(reason, position, sides.steps[step])
        if _supported(ruling, study, look, found, signs).outcome == "supported":
            break
    return ruling


def _supported(
    ruling: Ruling, study: Study, look: Look, found: list[Sides], signs: tuple[int, ...]
) -> Ruling:
    reason = rising(study, found) if len(signs) == 1 else ""
    ruling.is_unfinished = bool(reason) and is_unfinished(found)
    for sides in found:
        steps = len(sides.steps)
        sides.drop_heavy_steps()
        if len(sides.steps) < steps:
            ruling.blind_spots.append(
                f"After the step{sides.where(-1, study.sweep.index)}, the tail is too heavy to "
                "bound the mean."
            )
    bounds = [np.max([s.highest(sign, look.towards) for sign in signs], axis=0) for s in found]
    if look.towards and not all(np.isfinite(each).all() for each in bounds):
        return too_heavy(ruling)
    is_shown = all((each <= 0).all() for each in bounds) and study.relation.form != "equal"
    if study.relation.form == "less":
        is_shown = all((each < 0).all() for each in bounds)
    if not is_shown:
        slacks = [np.nan_to_num(b / s.scale) for b, s in zip(bounds, found, strict=True)]
        position = int(np.argmax([each.max() for each in slacks]))
        slack = slacks[position].max()
        is_tight = look.is_last and slack <= _TIGHT and study.relation.form != "less"
        if not is_tight and any(each.is_heavy(-1).any() for each in found):
            return too_heavy(ruling)
        if not is_tight or any(_is_suspicious(found, sign) for sign in signs):
            return _too_close(ruling, study, found[position], int(slacks[position].argmax()))
        ruling.blind_spots.append(
            f"The sides are so close that an error of {slack:.1%} could go unseen."
        )
    ruling.is_unfinished = len(signs) == 1 and is_unfinished(found)
    if reason:
        return ruling.open(
            f"It holds where it was tried, but {reason}.", "Use larger sizes, or more steps."
        )
    return ruling.supported("The means agree with the claim at every size and step.")


def _too_close(ruling: Ruling, study: Study, sides: Sides, step: int) -> Ruling:
    small, large = (figure(side[0, step]) for side in (sides.small, sides.large))
    reason = f"The sides, {small} and {large}{sides.where(step, study.sweep.index)}, are too close"
    if np.ptp(sides.deviations[step]) > 0 or study.effort == "quick":
        return ruling.open(f"{reason} to tell apart.", common.more_effort(study))
    return ruling.open(
        f"{reason} to tell apart: all {sides.trials:,} draws gave the same value.",
        "Use sizes at which the event is not so rare.",
    )


def _is_suspicious(found: list[Sides], sign: int) -> bool:
    """Whether the gap leans the wrong way, at one place or over all of them."""
    if any(
        (sign * s.offset + (sign * s.deviations).min(axis=1) > TIE * s.scale).any() for s in found
    ):
        return True  # in every draw, and then perhaps with no spread to score it by
    scores = [sign * sides.scores for sides in found]
    single = max(each.max() for each in scores) > -ndtri(_SUSPICIOUS / sum(map(len, scores)))
    pooled = sum(each.mean() for each in scores) / math.sqrt(len(scores))
    return bool(single or pooled > -ndtri(_SUSPICIOUS))
