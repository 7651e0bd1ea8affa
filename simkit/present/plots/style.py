"""What all plots share: colors, safe labels, layout and saving."""

import textwrap
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from simkit import files
from simkit.present.document import printable

Panel: TypeAlias = Callable[[Axes], object]

# Okabe and Ito's palette, which color-blind readers can tell apart. Dashes and hatches do the same on paper.
_COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ("-", "--", "-.", ":")
_HATCHES = ("", "///", "...", "xxx")
_PANEL_INCHES = 5.0, 3.4
_LONGEST_LABEL = 40
_MOST_IN_A_LEGEND = 12


def color(place: int) -> str:
    return _COLORS[place % len(_COLORS)]


def line_style(place: int) -> dict[str, Any]:
    return {"color": color(place), "linestyle": _DASHES[place % len(_DASHES)], "linewidth": 1.8}


def bar_style(place: int) -> dict[str, Any]:
    return {"color": color(place), "hatch": _HATCHES[place % len(_HATCHES)], "edgecolor": "white", "linewidth": 0}


def literal(text: str, width: int = _LONGEST_LABEL) -> str:
    """Users' text, kept from being read as mathematics, and wrapped."""
    return textwrap.fill(printable(text), width).replace("$", r"\$")


def dress(axes: Axes, title: str, x: str = "", y: str = "", percent: str = "") -> Axes:
    """`percent` names the axis, "x" or "y", that shows shares."""
    axes.set_title(literal(title, 52), loc="left", fontsize=11)
    axes.set(xlabel=literal(x, 60), ylabel=literal(y), axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="x" if percent == "x" else "y", color="#e4e4e4")
    if percent:
        (axes.xaxis if percent == "x" else axes.yaxis).set_major_formatter(PercentFormatter(1))
    return axes


def legend(axes: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    if len(labels) <= _MOST_IN_A_LEGEND:
        axes.legend(handles, [literal(label) for label in labels], frameon=False, fontsize=9)


def axes_or_new(axes: Axes | None) -> Axes:
    if axes is not None:
        return axes
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(6.4, 4), layout="constrained")[1]


def figure_of(title: str, panels: Sequence[Panel]) -> Figure:
    columns = len(panels) if len(panels) <= 3 else 2 if len(panels) == 4 else 3
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows + 0.4), layout="constrained")
    figure.suptitle(literal(title, 50 * columns), fontweight="bold")
    for place, panel in enumerate(panels, 1):
        panel(figure.add_subplot(rows, columns, place))
    return figure


def save(figure: Figure, path: Path) -> None:
    # A name in a script that the font lacks is drawn as boxes, which needs no warning for each letter.
    with files.replacing(path) as draft, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(draft, dpi=130)
