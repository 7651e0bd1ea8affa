"""One side of a chase: what is fixed about it, and where its runners are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simkit.arrays import Array, Ints, Mask, Table, both, column, int_type
from simkit.engine.step import Step
from simkit.models.chase import fastest
from simkit.models.chase.terms import Terms
from simkit.rules.checks import face_needed, success_chance
from simkit.rules.roster import Roster
from simkit.rules.strategy import Strategy


@dataclass(frozen=True)
class Side:
    """Tables here are by creature and obstacle, and an obstacle's number is 2 x its card, + 1 if it is tough."""

    name: str
    roster: Roster
    terms: Terms
    default_strategy: Strategy

    @cached_property
    def strategies(self) -> list[Strategy]:
        return [creature.strategy or self.default_strategy for creature in self.roster]

    @cached_property
    def followers(self) -> dict[Strategy, Mask]:
        """For each strategy in use, who plays by it."""
        return {strategy: column(own == strategy for own in self.strategies) for strategy in self.strategies}

    @cached_property
    def dcs(self) -> Table:
        return Table(
            [obstacle.dc + self.terms.dc_shift for card in self.terms.track.cards for obstacle in card.obstacles]
        )

    @cached_property
    def bonuses(self) -> Ints:
        skills = [obstacle.skill for card in self.terms.track.cards for obstacle in card.obstacles]
        by_skill = {skill: [creature.check_bonus(skill) for creature in self.roster] for skill in set(skills)}
        return np.array([by_skill[skill] for skill in skills]).T - self.terms.exhaustion.d20_penalty(
            self.roster.exhaustion
        )

    @cached_property
    def faces_needed(self) -> tuple[Table, Table]:
        """By card, for the easy obstacle and for the tough."""
        needed = face_needed(self.dcs.values, self.bonuses)
        return Table(needed[:, ::2]), Table(needed[:, 1::2])

    @cached_property
    def hindered(self) -> Mask:
        return self.terms.exhaustion.hinders_checks(self.roster.exhaustion)

    @cached_property
    def chances(self) -> tuple[Table, Table]:
        easy, tough = (Table(success_chance(each.values, disadvantage=self.hindered)) for each in self.faces_needed)
        return easy, tough

    @cached_property
    def mobile(self) -> Mask:
        return self.terms.exhaustion.speed(self.roster.column(lambda each: each.speed), self.roster.exhaustion) > 0

    @property
    def plans_ahead(self) -> bool:
        return any(strategy.plan == "fastest" for strategy in self.followers)

    @cached_property
    def plan(self) -> fastest.Plan:
        return fastest.solve(self.terms, np.stack([table.values for table in self.chances], axis=-1))

    @cached_property
    def minds_hp(self) -> bool:
        conditions = (each for plan in self.followers for each in (plan.tough_when, plan.spend_when, plan.help_when))
        asked = any(condition and condition.names & {"hp", "ally_hp"} for condition in conditions)
        return asked or bool(self.terms.track.damage_dice) or any(each.current_hp == 0 for each in self.roster)

    @property
    def never_saves(self) -> bool:
        """Whether all spend momentum as soon as they have it."""
        return self.terms.must_spend or all(
            strategy.spend_when.constant if strategy.spend_when else strategy.plan != "fastest" or self.plan.never_saves
            for strategy in self.followers
        )

    def line_up(self, now: Step, position: int) -> "Runners":
        shape, track = (len(self.roster), now.size), self.terms.track
        hp = None
        if self.minds_hp:
            dtype = int_type(self.roster.most_hp, *(dice.widest for dice in track.damage_dice))
            hp = self.roster.starting_hp(self.roster.full_hp(now, f"{self.name} hp", dtype), self.terms.exhaustion)
        position = min(position + track.cards[position % track.lap].short_cut, self.terms.finish)
        # A short cut or a look at the next card may reach past the finish.
        dtype = int_type(self.terms.finish + int(track.short_cuts.values.max()) + 1)
        lane = np.zeros(shape, np.int8) if track.forked else None
        return Runners(
            self, np.full(shape, position, dtype), np.zeros(shape, np.int8), np.zeros(shape, np.int8), hp, lane
        )


@dataclass
class Runners:
    """Arrays are [creature, trial]. Those that the scenario has no use for are None."""

    side: Side
    position: Ints
    momentum: Ints
    failures: Ints
    hp: Ints | None
    lane: Ints | None
    captured: Mask | None = None

    @property
    def on_the_move(self) -> Mask:
        """Who can take a turn."""
        moving = self.position < self.side.terms.finish
        if not self.side.mobile.all():
            moving = both(moving, self.side.mobile)
        if self.hp is not None:
            moving &= self.hp > 0
        return moving if self.captured is None else moving & ~self.captured

    @property
    def hindmost(self) -> Array:
        """The position of the last who is still free, down or not."""
        if self.captured is None:
            return self.position.min(axis=0)
        return np.maximum(self.position, self.captured * self.position.dtype.type(self.side.terms.finish)).min(axis=0)

    @property
    def foremost(self) -> Array:
        """The position of the first who is not down."""
        return (self.position if self.hp is None else self.position * (self.hp > 0)).max(axis=0)
