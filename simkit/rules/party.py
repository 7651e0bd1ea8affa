"""The state that a party carries from one model to the next, and the checks that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from simkit.arrays import Array, Ints, Mask, at_least, choose, column, count, either, int_type, ones
from simkit.engine.loop import Readings
from simkit.engine.step import Step
from simkit.rules.checks import D20, roll_face
from simkit.rules.exhaustion import DEAD, ExhaustionRules, add_levels
from simkit.rules.roster import Roster

# Room in a total for the d20 and the largest penalty of exhaustion, on either side of a bonus.
_D20_ROOM = D20 + 2 * DEAD


@dataclass
class Party:
    """Arrays are [character, trial]. The dead stay at exhaustion 6, whatever killed them."""

    roster: Roster
    rules: ExhaustionRules
    hp: Ints
    exhaustion: Ints

    @classmethod
    def start(cls, roster: Roster, rules: ExhaustionRules, now: Step) -> Self:
        hp = roster.starting_hp(_full_hp(roster), rules)
        return cls(roster, rules, np.repeat(hp, now.size, axis=1), np.repeat(roster.exhaustion, now.size, axis=1))

    @property
    def alive(self) -> Mask:
        return self.exhaustion < DEAD

    @property
    def wiped_out(self) -> Mask:
        return self.exhaustion.min(axis=0) == DEAD

    @property
    def living_exhaustion(self) -> Ints:
        return self.exhaustion * ones(self.alive)

    @property
    def max_hp(self) -> Ints:
        return self.rules.max_hp(_full_hp(self.roster), self.exhaustion) * ones(self.alive)

    def tire(self, now: Step, levels: Ints) -> None:
        """Adds levels of exhaustion, or takes them off, among the living."""
        before = self.exhaustion
        self.exhaustion = choose(self.alive, add_levels(before, levels), before)
        self.hp = np.minimum(self.hp, self.max_hp)
        if now.tracing:
            changed, names = self.exhaustion != before, self.roster.names
            now.log(changed & self.alive, "{who} is at exhaustion {level}.", who=names, level=self.exhaustion)
            now.log(changed & ~self.alive, "{who} dies of exhaustion.", who=names)

    def wound(self, now: Step, damage: Ints) -> None:
        taken = np.minimum(at_least(damage, 0), self.hp).astype(self.hp.dtype)
        self.hp = self.hp - taken
        now.log(taken > 0, "{who} loses {lost} hit points and has {hp}.", who=self.roster.names, lost=taken, hp=self.hp)

    def kill(self, now: Step, where: Mask) -> None:
        now.log(where & self.alive, "{who} dies.", who=self.roster.names)
        self.exhaustion = choose(where, DEAD, self.exhaustion)
        self.hp = self.hp * ones(~where)

    def best_check(
        self,
        now: Step,
        name: str,
        skills: str | Sequence[str],
        advantage: Mask | bool = False,
        disadvantage: Mask | bool = False,
    ) -> Ints:
        """The total rolled by the living character who is best at these skills. Ties go to the earlier one."""
        bonuses = [creature.check_bonus(skills) for creature in self.roster]
        ranking = sorted(range(len(bonuses)), key=lambda row: -bonuses[row])
        bonus: Ints = np.full(1, bonuses[ranking[0]], _total_type(bonuses))
        levels = self.exhaustion[ranking[0]]
        for row in ranking[1:]:
            if not (dead := levels == DEAD).any():
                break
            bonus, levels = choose(dead, bonuses[row], bonus), choose(dead, self.exhaustion[row], levels)
        face = roll_face(now, name, D20, None, advantage, either(self.rules.hinders_checks(levels), disadvantage))
        return face + bonus - self.rules.d20_penalty(levels)

    def saves(self, now: Step, name: str, ability: str) -> Ints:
        """Every character's total."""
        bonuses = [creature.save_bonus(ability) for creature in self.roster]
        face = roll_face(
            now, name, D20, len(bonuses), disadvantage=self.rules.hinders_attacks_and_saves(self.exhaustion)
        )
        return face + column(bonuses, _total_type(bonuses)) - self.rules.d20_penalty(self.exhaustion)

    def gauges(self) -> dict[str, Array]:
        return {"all_alive": self.alive.all(axis=0), "exhaustion": self.exhaustion.max(axis=0)}

    def outcomes(self) -> Readings:
        """What the party has paid: the dead count as exhaustion 6."""
        deaths = count(~self.alive)
        return {"deaths": deaths, "all_survive": deaths == 0, "exhaustion": self.exhaustion.max(axis=0)}

    def each(self, outcome: str, values: Array) -> dict[str, Array]:
        return self.roster.each(outcome, values)


def _full_hp(roster: Roster) -> Ints:
    return column((creature.hp.high for creature in roster), int_type(roster.most_hp))


def _total_type(bonuses: Sequence[int]) -> type:
    return int_type(max(map(abs, bonuses)) + _D20_ROOM)
