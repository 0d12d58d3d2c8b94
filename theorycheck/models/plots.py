"""Curves that summarise several trials, for the lectures' figures."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def median_band(ax: "Axes", x: ArrayLike, trials: ArrayLike, label: str, **style: Any) -> None:
    """The median of `trials` (a row each) against `x`, in a band from the least to the most."""
    values = np.fmin(trials, np.inf)  # a trial that diverged to NaN counts as the largest
    low, median, high = np.quantile(values, [0, 0.5, 1], axis=0, method="nearest")
    (line,) = ax.plot(x, median, label=label, **style)
    ax.fill_between(np.asarray(x), low, high, color=line.get_color(), alpha=0.15, linewidth=0)


def success_curve(ax: "Axes", x: ArrayLike, outcomes: ArrayLike, label: str, **style: Any) -> None:
    """The share of successes (a row of `outcomes` for each `x`), with exact 95% intervals."""
    from scipy.special import betaincinv

    table = np.asarray(outcomes, dtype=bool)
    wins, losses = table.sum(axis=1), (~table).sum(axis=1)
    share = table.mean(axis=1)
    low = np.where(wins > 0, betaincinv(wins, losses + 1, 0.025), 0)
    high = np.where(losses > 0, betaincinv(wins + 1, losses, 0.975), 1)
    style = {"marker": "o", "capsize": 2, "elinewidth": 0.8, **style}
    ax.errorbar(x, share, yerr=[share - low, high - share], label=label, **style)
