"""The choices that minimize a creature's expected turns to the goal, solved backwards from it.

Values are [creature, view, momentum]. A *view* is what a creature knows at a position: which path it is on, or on a
shuffled track its card and the next. It takes a card that is still face down to be any of the deck with equal chance.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simkit.arrays import Array, Ints, Mask, Table, widened
from simkit.errors import InputError
from simkit.models.chase.terms import Terms
from simkit.models.chase.track import EASY, TOUGH

# The choices at one place, as bits.
SPEND, SPEND_AGAIN, TOUGH_FIRST_TRY, TOUGH_SECOND_TRY = 1, 2, 4, 8

_TIE = 1e-9
_SETTLED = 1e-12
_MOST_LAPS = 5_000
_MOST_CHOICES = 50_000_000


@dataclass(frozen=True)
class Plan:
    """Choices by [creature, exhaustion, position, view, momentum]. An endless track has one lap of positions."""

    choices: Table
    positions: int
    views: int
    pool_levels: int
    endless: bool

    def at(self, position: Ints, view: Ints | int, momentum: Ints, exhaustion: Ints | None) -> Ints:
        place = widened(position, self.choices.values.shape[1] + self.views * self.pool_levels)
        if self.endless:
            place = place - place // self.positions * self.positions
        if exhaustion is not None:
            place = place + exhaustion.astype(place.dtype) * self.positions
        return self.choices.at((place * self.views + view) * self.pool_levels + momentum)

    @property
    def never_saves(self) -> bool:
        """Whether it spends a single point wherever it has one."""
        return bool((self.choices.values[:, 1 :: self.pool_levels] & SPEND).all())


def check_size(terms: Terms, creatures: int) -> None:
    size = creatures * _positions(terms) * _views(terms) * (terms.pool.size + 1)
    if size > _MOST_CHOICES:
        raise InputError(f'"fastest" would have {size:,} choices to solve, over the limit of {_MOST_CHOICES:,}')


def solve(terms: Terms, chances: Array) -> Plan:
    """`chances` are [creature, exhaustion, card, easy or tough]."""
    creatures, chances = len(chances), chances.reshape(-1, *chances.shape[2:])
    solver = _Solver(terms, chances)
    at_goal = _Turns(*np.zeros((2, len(chances), _views(terms), terms.pool.size + 1)))
    ahead = at_goal if terms.length else solver.far_from_any_goal(at_goal)
    _, choices = solver.back_through(_positions(terms), ahead)
    table = Table(np.stack(choices, axis=1).reshape(creatures, -1))
    return Plan(table, _positions(terms), _views(terms), terms.pool.size + 1, terms.length is None)


def _positions(terms: Terms) -> int:
    return terms.length or (1 if terms.track.shuffled else terms.track.lap)


def _views(terms: Terms) -> int:
    return terms.track.lap**2 if terms.track.shuffled else 1 + terms.track.forked


class _Turns(NamedTuple):
    """Expected turns from a position."""

    before_a_turn: Array
    after_spending: Array  # not counting the turn under way


class _Solver:
    def __init__(self, terms: Terms, chances: Array) -> None:
        self._terms, self._track, self._chances = terms, terms.track, chances
        points = np.arange(terms.pool.size + 1)
        self._has_momentum = points > 0
        self._less, self._more = terms.pool.lose(points, points >= 0), terms.pool.gain(points, points >= 0)

    def far_from_any_goal(self, ahead: _Turns) -> _Turns:
        """Relative value iteration, lap after lap. Averaging with the last lap damps the swings of sure successes."""
        values = np.array(ahead)
        for _ in range(_MOST_LAPS):
            earlier = np.array(self.back_through(_positions(self._terms), _Turns(*values))[0])
            change = (earlier - earlier[0, :, :1, :1] - values) / 2
            values += change
            if np.abs(change).max() < _SETTLED:
                break
        return _Turns(*values)

    def back_through(self, positions: int, ahead: _Turns) -> tuple[_Turns, list[Ints]]:
        choices = []
        for position in reversed(range(positions)):
            ahead, chosen = self._step_back(self._cards(position), ahead)
            choices.append(chosen)
        return ahead, choices[::-1]

    def _cards(self, position: int) -> Ints:
        """The card underfoot in each view."""
        if self._track.shuffled:
            return np.arange(self._track.lap).repeat(self._track.lap)
        return np.arange(position % self._track.lap, len(self._track.cards), self._track.lap)

    def _onward(self, values: Array, lane: int | None) -> Array:
        """The next position's values, as seen from each view here. A lane is given where the track forks."""
        if self._track.shuffled:
            deck = self._track.lap
            return np.tile(values.reshape(len(values), deck, deck, -1).mean(axis=2), (1, deck, 1))
        return values if lane is None else values[:, [lane, lane]]

    def _step_back(self, cards: Ints, ahead: _Turns) -> tuple[_Turns, Ints]:
        forks = self._track.cards[cards[0]].forks
        easy_lane, tough_lane = (EASY, TOUGH) if forks else (None, None)
        past_easy = self._onward(ahead.before_a_turn, easy_lane)
        past_tough = self._onward(ahead.before_a_turn, tough_lane)[..., self._more]
        easy_chance, tough_chance = self._chances[:, cards, EASY, None], self._chances[:, cards, TOUGH, None]

        def attempts(after_failing: Array) -> tuple[Array, Array]:
            after_failing_tough = past_easy if forks else after_failing
            return (
                easy_chance * past_easy + (1 - easy_chance) * after_failing[..., self._less],
                tough_chance * past_tough + (1 - tough_chance) * after_failing_tough[..., self._less],
            )

        easy_again, tough_again = attempts(past_easy + self._terms.loses_turn_to_second_failure)
        easy, tough = attempts(1 + np.minimum(easy_again, tough_again))
        trying = np.minimum(easy, tough)
        trying_after_spending = tough if self._terms.locked_tough and not forks else trying
        bypassing = self._onward(ahead.after_spending, easy_lane)[..., self._less]
        spends, spends_again = self._spends(bypassing, trying), self._spends(bypassing, trying_after_spending)
        turns = _Turns(
            1 + np.where(spends, bypassing, trying), np.where(spends_again, bypassing, trying_after_spending)
        )
        if self._track.forked:
            run_out = self._track.short_cuts.values[cards, None] > 0
            turns = _Turns(*np.where(run_out, ahead, turns))
        choices = SPEND * spends + SPEND_AGAIN * spends_again
        choices += TOUGH_FIRST_TRY * (tough < easy - _TIE) + TOUGH_SECOND_TRY * (tough_again < easy_again - _TIE)
        return turns, choices.astype(np.int8)

    def _spends(self, bypassing: Array, trying: Array) -> Mask:
        return self._has_momentum & (self._terms.must_spend | (bypassing <= trying + _TIE))
