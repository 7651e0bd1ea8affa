"""Maneuvers ranked by what a point of momentum buys."""

from functools import partial

from matplotlib.axes import Axes

from simkit.present.maneuvers import View
from simkit.present.plots.rankings import grouped_bars
from simkit.present.plots.style import Panel, dress
from simkit.present.wording import spoken


def per_point(axes: Axes, view: View, in_wins: bool) -> Axes:
    gain = view.gains[not in_wins]
    shown = [each for each in view.fired if each.per_unit[gain].mean is not None]
    grouped_bars(axes, [spoken(each.name) for each in shown], {gain: [each.per_unit[gain] for each in shown]})
    never = f"Never fired: {', '.join(spoken(each.name) for each in view.never_fired)}" * bool(
        view.never_fired and in_wins
    )
    return dress(axes, f"{'Wins' if in_wins else 'Hit points left'} for each point spent", never, percent="x" * in_wins)


def panels(view: View) -> list[Panel]:
    return [partial(per_point, view=view, in_wins=in_wins) for in_wins in (True, False)]
