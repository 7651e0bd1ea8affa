"""One side's turn. Runners do not get in each other's way, so all of them move at once."""

from typing import NamedTuple

import numpy as np

from simkit.arrays import Ints, Mask, at_least, at_most, both, choose, either, narrow, ones, where_positive, where_zero
from simkit.engine.step import Step
from simkit.models.chase.outlook import Outlook, Scene
from simkit.models.chase.side import Runners
from simkit.models.chase.track import EASY, TOUGH
from simkit.rules.checks import D20, roll_face


class Toll(NamedTuple):
    """What a turn cost each runner."""

    momentum_spent: Ints
    failed: Mask


def take_turn(runners: Runners, scene: Scene, now: Step) -> Toll:
    return _Turn(runners, scene, now).play()


class _Turn:
    def __init__(self, runners: Runners, scene: Scene, now: Step) -> None:
        self._runners, self._scene, self._now = runners, scene, now
        self._side, self._terms, self._names = runners.side, runners.side.terms, runners.side.roster.names
        self._outlook = Outlook(runners, scene)

    def play(self) -> Toll:
        acting = narrow(self._runners.on_the_move, self._now.live)
        if self._runners.entangled:
            acting ^= self._fight_on(acting)
        if self._terms.loses_turn_to_second_failure:
            acting ^= self._scramble_on(acting)
        helped = None
        if any(strategy.help_when for strategy in self._side.followers):
            helping, helped = self._help(acting)
            acting ^= helping
        spent = self._spend_momentum(acting if helped is None else acting & ~helped)
        self._drop_finishers(acting)
        return Toll(spent, self._try_obstacles(acting, spent, helped))

    def _drop_finishers(self, acting: Mask) -> None:
        if self._runners.position.max(initial=0) >= self._terms.finish:
            narrow(acting, self._runners.position < self._terms.finish)

    def _fight_on(self, acting: Mask) -> Mask:
        """Those whose turn goes to a fight that began earlier. Its last turn moves them on."""
        runners, state = self._runners, self._runners.entangled
        assert state
        busy = acting & (state.turns > 0)
        state.turns -= ones(busy)
        self._move_on(leaves := busy & (state.turns == 0), leaves & state.won_at_once)
        self._now.log(busy & ~leaves, "{who} spends the turn on the fight.", who=self._names)
        self._now.log(leaves, "{who} leaves the fight behind, for {to}.", who=self._names, to=runners.position)
        return busy

    def _fight(self, at_once: Mask, for_failing: Mask, obstacle: Ints) -> Mask:
        """Gives who has won within this turn. The first round of a fight that a failure brings is the next turn."""
        runners, state, fights = self._runners, self._runners.entangled, self._side.fights
        assert state and fights and runners.hp is not None
        meets = at_once | for_failing
        runners.hp, runners.momentum = runners.hp.copy(), runners.momentum.copy()
        which = self._terms.track.fight_kinds.at(obstacle)
        quick = fights.play(self._now, state, meets, which, runners.hp, runners.momentum, runners.levels)
        runners.momentum = self._terms.pool.gain(runners.momentum, quick)
        state.turns += ones(for_failing) + ones(meets & ~quick)
        state.won_at_once = quick | state.won_at_once & ~meets
        return quick & at_once

    def _scramble_on(self, acting: Mask) -> Mask:
        scrambles = acting & (self._runners.failures == 2)
        self._move_on(scrambles)
        self._now.log(scrambles, "{who} spends the turn getting to {to}.", who=self._names, to=self._runners.position)
        return scrambles

    def _help(self, acting: Mask) -> tuple[Mask, Mask]:
        runners = self._runners
        helping, helped = self._outlook.pair_up(acting & (runners.momentum == 0) if self._terms.must_spend else acting)
        runners.momentum = self._terms.pool.lose(runners.momentum, helping)
        self._outlook = Outlook(runners, self._scene)
        self._now.log(helping, "{who} stops to help.", who=self._names)
        return helping, helped

    def _spend_momentum(self, acting: Mask) -> Ints:
        runners, spent = self._runners, None
        spending = where_zero(acting, runners.failures)
        for spent_already in range(self._terms.pool.size):
            able = where_positive(spending, runners.momentum)
            if spent_already:
                self._drop_finishers(able)
            if not able.any():
                break
            spending = self._outlook.spends(able, again=spent_already > 0)
            runners.momentum -= ones(spending)
            spent = ones(spending) if spent is None else spent + ones(spending)
            self._advance(spending)
            told = "{who} skips ahead to {to}." if self._terms.must_spend else "{who} spends momentum to reach {to}."
            self._now.log(spending, told, who=self._names, to=runners.position)
        return np.zeros_like(runners.momentum) if spent is None else spent

    def _try_obstacles(self, trying: Mask, spent: Ints, helped: Mask | None) -> Mask:
        runners, side, terms, outlook = self._runners, self._side, self._terms, self._outlook
        at_fork = terms.track.forks.at(outlook.card) if terms.track.forked else None
        tough = outlook.tries_tough(trying)
        if terms.locked_tough:
            tough = tough | (trying & (spent > 0) if at_fork is None else trying & (spent > 0) & ~at_fork)
        attacked = None
        if runners.entangled:
            attacked = both(trying, terms.track.is_a_fight.at(outlook.obstacle(tough)))
            attacked = attacked if helped is None else attacked & ~(helped & ~tough)
            trying = trying ^ attacked
        advantage = False if helped is None else helped
        hindered = terms.exhaustion.hinders_checks(runners.levels)
        face = roll_face(self._now, f"{side.name} check", D20, len(side.roster), advantage, hindered)
        needed = side.faces_needed[TOUGH].at(outlook.slot)
        if tough is not trying:
            needed = choose(tough, needed, side.faces_needed[EASY].at(outlook.slot))
        passed = narrow(face >= needed, trying)
        if helped is not None:
            passed |= helped & ~tough
        failed = where_zero(trying, ones(passed))
        if self._now.tracing:
            self._tell_attempts(trying, tough, face, passed, helped)
        passed_tough = passed if tough is trying else passed & tough
        runners.momentum = terms.pool.gain_or_lose(runners.momentum, passed_tough, failed)
        runners.failures += ones(failed)
        gets_by = np.zeros_like(failed) if terms.loses_turn_to_second_failure else runners.failures == 2
        if at_fork is not None:
            gets_by |= failed & tough & at_fork
        if runners.hp is not None:
            runners.hp = self._hurt(runners.hp, failed, tough)
            gets_by &= runners.hp > 0
        if attacked is not None and runners.hp is not None:
            obstacle = outlook.obstacle(tough)
            waylaid = both(failed, terms.track.fight_kinds.at(obstacle) >= 0) & (runners.hp > 0)
            won = self._fight(attacked, waylaid, obstacle)
            passed, passed_tough, gets_by = passed | won, passed_tough | won, gets_by & ~waylaid
        self._move_on(either(passed, gets_by), passed_tough)
        self._now.log(gets_by, "{who} gets by all the same, to {to}.", who=self._names, to=runners.position)
        return failed

    def _hurt(self, hp: Ints, failed: Mask, tough: Mask) -> Ints:
        track, before = self._terms.track, hp
        kind = track.damage_kinds.at(self._outlook.obstacle(tough))
        for place, dice in enumerate(track.damage_dice):
            if (hurt := both(failed, kind == place)).any():
                damage = self._now.roll(f"{self._side.name} damage {place}", dice, len(hp), hp.dtype.type)
                hp = hp - np.minimum(at_least(damage, 0), hp) * ones(hurt)
        if self._now.tracing:
            self._now.log(
                hp < before,
                "{who} takes {lost} damage and has {hp} hit points.",
                who=self._names,
                lost=before - hp,
                hp=hp,
            )
            self._now.log((hp == 0) & (before > 0), "{who} is down.", who=self._names)
        return hp

    def _move_on(self, moves: Mask, by_tough: Mask | None = None) -> None:
        self._runners.failures *= ones(~moves)
        self._advance(moves, by_tough)

    def _advance(self, moves: Mask, by_tough: Mask | None = None) -> None:
        runners, track = self._runners, self._terms.track
        if runners.lane is not None:
            turns_off = moves & track.forks.at(self._outlook.card)
            runners.lane = choose(turns_off, 0 if by_tough is None else ones(by_tough), runners.lane)
        runners.position += ones(moves)
        if runners.lane is not None:
            short_cut = track.short_cuts.at(track.card_at(runners.position, runners.lane, None))
            runners.position = at_most(runners.position + short_cut, self._terms.finish)
        self._outlook = Outlook(runners, self._scene)

    def _tell_attempts(self, trying: Mask, tough: Mask, face: Ints, passed: Mask, helped: Mask | None) -> None:
        numbers = self._outlook.obstacle(tough)
        for row in np.flatnonzero(trying).tolist():
            number, is_tough = int(numbers[row, 0]), bool(tough[row, 0])
            card = self._terms.track.cards[number // 2]
            name = card.obstacles[is_tough].name or card.stretch.name
            what = f"the {'tough' if is_tough else 'easy'} obstacle{f' ({name})' if name else ''}"
            is_helped = helped is not None and helped[row, 0]
            penalty = self._terms.exhaustion.d20_penalty(self._runners.levels)[row, 0]
            rolled, bonus = int(face[row, 0]), int(self._side.bonuses[row, number] - penalty)
            roll = f"{rolled}{bonus:+} = {rolled + bonus} against DC {self._side.dcs.values[number]}"
            self._now.log(
                True,
                "{who} at {position} {verb} {what}{help}: {roll}.",
                who=self._names[row],
                position=self._runners.position[row],
                verb="passes" if passed[row, 0] else "fails",
                what=what,
                help=" with help" if is_helped else "",
                roll="no roll" if is_helped and not is_tough else roll,
            )
