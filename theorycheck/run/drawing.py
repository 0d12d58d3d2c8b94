"""Running an author's figure."""

import io
import re
import zlib
from typing import Any

import matplotlib
import matplotlib.figure
import numpy as np
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.lines import Line2D

from theorycheck.evidence import Effort
from theorycheck.language.claim import Claim
from theorycheck.language.errors import ClaimError
from theorycheck.language.figures import Figure
from theorycheck.language.loading.faults import fault_from
from theorycheck.results import Drawing
from theorycheck.run.isolation import global_generators_seeded

# Okabe and Ito's colours, which the colour-blind can tell apart; the report's charts use them too.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#b8609a", "#c48a00", "#3aa0d8"]
_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={_COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "0.45",
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "lines.linewidth": 1.5,
    "lines.markersize": 4,
    "svg.hashsalt": "theorycheck",  # or the ids in the SVG are random
}
# Rows, columns and size in inches, by the number of panels.
_GRIDS = {
    1: (1, 1, (5.2, 3.3)),
    2: (1, 2, (8.2, 3.2)),
    3: (1, 3, (8.6, 2.9)),
    4: (2, 2, (8.2, 6.0)),
    5: (2, 3, (8.6, 5.6)),
    6: (2, 3, (8.6, 5.6)),
}
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
# Matplotlib places points to a millionth of a point; a hundredth is as sharp, and shorter.
_COORDINATES = re.compile(r' (?:d|x|y)="[^"]*"')
_INVISIBLE_DIGITS = re.compile(r"(\.\d\d)\d+")
_HEAVY_SVG = 200_000  # characters


def draw(claim: Claim, index: int, seed: int, effort: Effort) -> Drawing:
    """One of the claim's figures. If its code fails, the drawing holds the fault instead."""
    figure = claim.figures[index]
    # Figures are drawn in workers, where no window must open, even at an author's show().
    pyplot.switch_backend("agg")
    try:
        with matplotlib.rc_context(), global_generators_seeded(seed):
            matplotlib.rcdefaults()  # a matplotlibrc must not change the report
            matplotlib.rcParams.update(_STYLE)
            return _paint(figure, seed, effort)
    except (Exception, SystemExit) as error:
        return Drawing(figure.caption, "", fault_from(error, claim.file, claim.line))
    finally:
        pyplot.close("all")


def _paint(figure: Figure, seed: int, effort: Effort) -> Drawing:
    rows, columns, size = _GRIDS[figure.panels]
    sheet = pyplot.figure(figsize=size, layout="constrained")
    axes = [sheet.add_subplot(rows, columns, panel + 1) for panel in range(figure.panels)]
    rng = np.random.default_rng([seed, zlib.crc32(figure.paint.__name__.encode())])
    offered = {"ax": axes[0], "axes": axes, "rng": rng, "effort": effort}
    returned = figure.paint(**{name: offered[name] for name in figure.wants})
    sheet = returned if isinstance(returned, matplotlib.figure.Figure) else pyplot.gcf()
    if not any(panel.has_data() or panel.texts for panel in sheet.axes):
        raise ClaimError(
            f"The figure {figure.paint.__name__} drew nothing.",
            "Draw on its parameter, as in ax.plot(x, y), and don't close the figure.",
        )
    remark = returned if isinstance(returned, str) else ""
    return Drawing(f"{figure.caption} {remark}".strip(), _svg(sheet))


def _svg(sheet: matplotlib.figure.Figure) -> str:
    """The figure as SVG; with its data as pixels, where thousands of shapes would be larger."""
    vector = _saved(sheet)
    if len(vector) < _HEAVY_SVG:
        return vector
    for panel in sheet.axes:
        for artist in _data(panel):
            artist.set_rasterized(True)
    return min(vector, _saved(sheet), key=len)


def _data(panel: Axes) -> list[Artist]:
    return [child for child in panel.get_children() if isinstance(child, Line2D | Collection)]


def _saved(sheet: matplotlib.figure.Figure) -> str:
    buffer = io.StringIO()
    sheet.savefig(buffer, format="svg", dpi=160, transparent=True, metadata=_NO_METADATA)
    svg = " ".join(buffer.getvalue().split())
    return _COORDINATES.sub(lambda found: _INVISIBLE_DIGITS.sub(r"\1", found[0]), svg)
