"""One creature in each of some trials: whom a rule is about.

Whose turn it is, and who is attacked, differ from trial to trial. A rule therefore narrows a group to the trials that
it concerns and reads and writes just their cells, so the work is that of what happens, whatever the battle's size.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from simkit.arrays import Array, Ints, Mask
from simkit.dice import Dice
from simkit.models.combat.luck import Luck

if TYPE_CHECKING:
    from simkit.models.combat.kit import Kit
    from simkit.models.combat.state import Fight

PARTY, FOES = 0, 1


class Group:
    """`group[array]` is its cells of a [creature, trial] array, or its trials of a [trial] one. All are of one side.

    `occasion` names what is going on. Two rolls of one name, by one creature on one occasion, are the same roll.
    """

    __slots__ = ("_cells", "_luck", "fight", "occasion", "rows", "side", "trials")

    def __init__(self, fight: "Fight", side: int, trials: Ints, rows: Ints, occasion: str) -> None:
        self.fight, self.side, self.trials, self.rows, self.occasion = fight, side, trials, rows, occasion
        self._cells: Ints | None = None
        self._luck: Luck | None = None

    def __len__(self) -> int:
        return self.trials.size

    @property
    def cells(self) -> Ints:
        if self._cells is None:
            self._cells = self.rows * self.fight.size
            self._cells += self.trials
        return self._cells

    def __getitem__(self, array: Array) -> Array:
        return array.take(self.cells if array.ndim == 2 else self.trials, mode="wrap")

    def __setitem__(self, array: Array, values: Array | int) -> None:
        array.reshape(-1)[self.cells if array.ndim == 2 else self.trials] = values

    def own(self, by_creature: Array) -> Array:
        """Each one's value of something that is the same in all trials."""
        return by_creature.take(self.rows, mode="wrap")

    def across(self, array: Array, side: int) -> Array:
        """A whole side's [creature, trial] values in the group's trials."""
        return array[self.fight.lineup.sides[side]].take(self.trials, axis=1, mode="wrap")

    def everywhere(self, value: bool = True) -> Mask:
        return np.full(len(self), value)

    def at(self, places: Ints) -> "Group":
        if places.size == self.trials.size:
            return self
        trials, rows = self.trials.take(places, mode="wrap"), self.rows.take(places, mode="wrap")
        return Group(self.fight, self.side, trials, rows, self.occasion)

    def where(self, mask: Mask) -> "Group":
        return self.at(mask.nonzero()[0])

    def during(self, occasion: object) -> "Group":
        same = Group(self.fight, self.side, self.trials, self.rows, f"{self.occasion}/{occasion}")
        same._cells = self._cells
        return same

    def others(self, side: int, rows: Ints | int) -> "Group":
        """Other creatures in the same trials. They may be met again in another turn of the round, with fresh dice."""
        rows = np.full(len(self), rows) if isinstance(rows, int) else rows
        return Group(self.fight, side, self.trials, rows, f"{self.occasion} in turn {self.fight.turn}")

    def by_kit(self) -> Iterator[tuple["Kit", Ints]]:
        """Each kit among them, and the places of those who have it."""
        lineup = self.fight.lineup
        numbers = self.own(lineup.kit_numbers)
        for kit in lineup.kits_of(self.side):
            if (places := (numbers == kit.number).nonzero()[0]).size:
                yield kit, places

    @property
    def luck(self) -> Luck:
        if self._luck is None:
            self._luck = Luck.of(self[self.fight.seeds], self.rows, f"{self.fight.round} {self.occasion}")
        return self._luck

    def roll(self, name: str, dice: Dice) -> Ints:
        return self.luck.roll(name, dice, self.fight.lineup.number)

    def log(self, template: str, /, **values: Any) -> None:
        """Tells of the traced trial, if it is among these. `{who}` is the creature, and a group gives its name too."""
        if self.fight.now.tracing and len(self):
            named = {key: each.name if isinstance(each, Group) else each for key, each in values.items()}
            self.fight.now.log(True, template, who=self.name, **named)

    @property
    def name(self) -> str:
        return self.fight.lineup.names[self.rows[0]]


def in_any(mask: Mask) -> Mask:
    """For each trial, whether it holds for any creature."""
    return np.logical_or.reduce(mask, axis=0)


def any_of(*masks: Mask | bool) -> Mask | bool:
    """Their union, where False stands for a rule that the scenario does not use."""
    union: Mask | bool = False
    for mask in masks:
        if mask is not False:
            union = mask if union is False else union | mask
    return union


def unless(mask: Mask, barred: Mask | bool) -> Mask:
    return mask if barred is False else mask & ~barred
