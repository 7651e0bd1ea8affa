"""One creature in each of some trials: whom a rule is about.

Whose turn it is, and who is attacked, differ from trial to trial. A rule therefore narrows a group to the trials that
it concerns and reads and writes just their cells, so the work is that of what happens, whatever the battle's size.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from simkit.arrays import Array, Ints, Mask, filled
from simkit.dice import Dice
from simkit.models.combat.luck import Luck, own_states

if TYPE_CHECKING:
    from simkit.models.combat.kit import Kit
    from simkit.models.combat.state import Fight

PARTY, FOES = 0, 1
_ROWS = np.arange(256, dtype=np.uint8)[:, None]


class Group:
    """`group[array]` is its cells of a [creature, trial] array, or its trials of a [trial] one. All are of one side.

    Rows are bytes. `occasion` names what is going on: two rolls of one name, by one creature on one occasion, are
    the same roll.
    """

    __slots__ = (
        "_beside",
        "_borrows_luck",
        "_cells",
        "_places",
        "_rows",
        "_states",
        "_trials",
        "_whole",
        "fight",
        "occasion",
        "remembered",
        "side",
        "size",
    )

    def __init__(self, fight: "Fight", side: int, trials: Ints, rows: Ints, occasion: str) -> None:
        self.fight, self.side, self.occasion, self.size = fight, side, occasion, trials.size
        self._trials: Ints | None = trials
        self._rows: Ints | None = rows
        self._cells: Ints | None = None
        self._states: Array | None = None
        self._borrows_luck = False
        # Its cells of `allowance`, and how many changes they include.
        self.remembered: tuple[int, Ints] | None = None
        # A part of another group takes from that one only what is asked of it.
        self._whole: Group = _NOBODY
        self._places = trials
        # Another group in the same trials.
        self._beside: Group | None = None

    def __len__(self) -> int:
        return self.size

    @property
    def trials(self) -> Ints:
        if self._trials is None:
            self._trials = self._whole.trials.take(self._places) if self._beside is None else self._beside.trials
        return self._trials

    @property
    def rows(self) -> Ints:
        if self._rows is None:
            self._rows = self._whole.rows.take(self._places)
        return self._rows

    @property
    def cells(self) -> Ints:
        if self._cells is None and self._whole._cells is not None:
            self._cells = self._whole._cells.take(self._places)
        elif self._cells is None:
            self._cells = np.multiply(self.rows, self.fight.size, dtype=np.intp)
            self._cells += self.trials
        return self._cells

    def __getitem__(self, array: Array) -> Array:
        return array.take(self.cells if array.ndim == 2 else self.trials, mode="wrap")

    def __setitem__(self, array: Array, values: Array | int) -> None:
        array.reshape(-1)[self.cells if array.ndim == 2 else self.trials] = values

    def add(self, array: Array, amounts: Array | int) -> None:
        """`group[array] += amounts`, in one pass."""
        np.add.at(array.reshape(-1), self.cells if array.ndim == 2 else self.trials, array.dtype.type(amounts))

    def own(self, by_creature: Array) -> Array:
        """Each one's value of something that is the same in all trials."""
        listed = by_creature[self.fight.lineup.sides[self.side]].tolist()
        if listed.count(listed[0]) < len(listed):
            return by_creature.take(self.rows, mode="wrap")
        return filled(self.size, listed[0], by_creature.dtype)

    def across(self, array: Array, side: int) -> Array:
        """A whole side's [creature, trial] values in the group's trials."""
        return array[self.fight.lineup.sides[side]].take(self.trials, axis=1, mode="wrap")

    def whole_side(self, side: int) -> "Group":
        rows = self.fight.lineup.sides[side]
        return _WholeSide(self.fight, side, self.trials, _ROWS[rows], "")

    def everywhere(self, value: bool = True) -> Mask:
        return filled(self.size, value, bool)

    def at(self, places: Ints, beside: "Group | None" = None) -> "Group":
        if places.size == self.size:
            return self
        part = Group(self.fight, self.side, places, places, self.occasion)
        part._trials = part._rows = None
        part._whole, part._beside = self, beside
        # Its own dice can be worked out whenever they are wanted, but another's must be handed down.
        if self._borrows_luck:
            part._states, part._borrows_luck = self.luck.states.take(places), True
        return part

    def where(self, mask: Mask) -> "Group":
        return self.at(mask.nonzero()[0])

    def during(self, occasion: object, luck_of: "Group | None" = None) -> "Group":
        """With `luck_of`, a group in the same trials, it rolls from that one's dice, which are already at hand."""
        roller = self if luck_of is None else luck_of
        same = Group(self.fight, self.side, self.trials, self.rows, f"{roller.occasion}/{occasion}")
        same._cells, same._states = self._cells, self._states if luck_of is None else luck_of.luck.states
        same._borrows_luck = self._borrows_luck or luck_of is not None
        return same

    def others(self, side: int, rows: Ints | int) -> "Group":
        """Other creatures in the same trials. They may be met again in another turn of the round, with fresh dice."""
        rows = filled(self.size, rows, np.uint8) if isinstance(rows, int) else rows
        return Group(self.fight, side, self.trials, rows, f"{self.occasion} in turn {self.fight.turn}")

    def by_kit(self) -> Iterator[tuple["Kit", Ints]]:
        """Each kit among them, and the places of those who have it."""
        lineup = self.fight.lineup
        kits = list(lineup.kits_of(self.side))
        if len(kits) == 1:
            yield from [(kits[0], np.arange(self.size))] if self.size else []
            return
        numbers = self.own(lineup.kit_numbers)
        for kit in kits:
            if (places := (numbers == kit.number).nonzero()[0]).size:
                yield kit, places

    @property
    def luck(self) -> Luck:
        if self._states is None and self._whole._states is not None:
            self._states = self._whole._states.take(self._places)
        elif self._states is None:
            self._states = own_states(self[self.fight.seeds], self.rows)
        return Luck(self._states, f"{self.fight.round} {self.occasion}")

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


class _WholeSide(Group):
    """All of a side in some trials, for rules that only read. What they read is [creature, place]."""

    __slots__ = ()

    def __getitem__(self, array: Array) -> Array:
        return self.across(array, self.side) if array.ndim == 2 else super().__getitem__(array)

    def own(self, by_creature: Array) -> Array:
        return by_creature[self.fight.lineup.sides[self.side], None]


_NOBODY = object.__new__(Group)
_NOBODY._cells = _NOBODY._states = None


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
