"""The start of a fight."""

from dataclasses import dataclass

import numpy as np

from simkit.arrays import Array, Ints, IntType, Mask, at_least, count, int_type, ones
from simkit.engine.step import Step
from simkit.models.combat import allowance, ground, initiative
from simkit.models.combat.group import FOES, PARTY
from simkit.models.combat.lineup import Lineup
from simkit.models.combat.luck import fight_seeds
from simkit.models.combat.state import DEATH_SAVES, UNKNOWN, Casting, Fight, Lasting, Turn
from simkit.rules.exhaustion import DEAD


@dataclass
class Arrival:
    """The party as it comes to a fight: [character, trial]. Those at 0 hit points are stable."""

    hp: Ints
    exhaustion: Ints
    pools: dict[str, Ints]
    reserves: dict[str, Ints]


def counted_outcomes(lineup: Lineup) -> list[str]:
    names = []
    for side, prefix in ((PARTY, ""), (FOES, "foe_")):
        uses = sorted({each.use for kit in lineup.kits_of(side) for each in lineup.maneuvers[kit]})
        own = ["momentum_gained", "momentum_spent"] * bool(lineup.terms.pool) + [f"{use}_uses" for use in uses]
        own += ["thefts"] * ("purse_cutter" in uses) + ["spells_interrupted"] * bool(lineup.terms.segments)
        names += [prefix + name for name in own]
    return names + ["foe_fled"] * lineup.has_morale


def begin(
    lineup: Lineup, now: Step, arrival: Arrival | None = None, where: Mask | None = None, name: str = "fight"
) -> Fight:
    """`where` picks the trials that fight. Each fight begun in one step needs a name of its own."""
    fight = _blank(lineup, now, name)
    if where is not None:
        fight.live &= where
    _fill_hit_points(fight, now, name, arrival)
    if arrival:
        party = lineup.sides[PARTY]
        for pool, left in arrival.pools.items():
            fight.pools[pool][party] = left
        fight.reserves = arrival.reserves
    for side, rows in enumerate(lineup.sides):
        fight.standing[side] = count(fight.hp[rows] > 0)
        if lineup.has_allowances and lineup.terms.surprised != side:
            fight.allowance[rows] = ones(fight.hp[rows] > 0) * allowance.BOTH
    fight.live &= fight.standing.min(axis=0) > 0
    if lineup.terms.has_ground:
        ground.line_up(fight)
    for number, vessel in enumerate(lineup.terms.vessels):
        fight.vessels[number] = min(vessel.momentum, lineup.terms.pool.size if lineup.terms.pool else 0)
    initiative.roll(fight, name)
    return fight


def _fill_hit_points(fight: Fight, now: Step, name: str, arrival: Arrival | None) -> None:
    lineup, rules = fight.lineup, fight.lineup.terms.exhaustion
    for row, creature in enumerate(lineup.creatures):
        full = np.full(1, creature.hp.high, lineup.number)
        if creature.hp.count:
            full = at_least(now.roll(f"{name} hp", creature.hp, [row])[0], 1).astype(lineup.number)
        arrives = arrival is not None and row < len(lineup.party)
        levels = arrival.exhaustion[row] if arrival and arrives else np.full(1, creature.exhaustion, np.int8)
        fight.max_hp[row] = most = rules.max_hp(full, levels)
        fight.hp[row] = most if creature.current_hp is None else np.minimum(most, creature.current_hp)
        if lineup.tires:
            fight.exhaustion[row] = levels
        if arrival and arrives:
            fight.hp[row] = arrival.hp[row] * (levels < DEAD)
            fight.max_hp[row] = np.maximum(most, fight.hp[row])
            fight.successes[row] = DEATH_SAVES * (fight.hp[row] == 0)
            fight.failures[row] = DEATH_SAVES * (levels == DEAD)


def _most_uses_in_a_round(lineup: Lineup) -> int:
    """By one creature. Each takes its reaction, or a point: its own, its vessel's, the scene's or a Dash's."""
    pool = lineup.terms.pool.size if lineup.terms.pool else 0
    dashes = max(
        sum(bool(each.move) for each in lineup.priorities[kit]) + kit.creature.legendary_actions * bool(kit.legendary)
        for kit in lineup.kits
    )
    return 2 + pool * (1 + lineup.seating.anyone_borrows) + dashes


def _allowance_type(lineup: Lineup) -> IntType:
    """A maneuver costs at most 1d4 of AC for each point, and only a lunge can be made again and again."""
    lunges = lineup.terms.in_feet and any(lineup.playbook.knows(side, "lunge") is not None for side in (PARTY, FOES))
    return int_type((4 * _most_uses_in_a_round(lineup) + 1) << allowance.BITS_BELOW_THE_AC) if lunges else np.int8


def _blank(lineup: Lineup, now: Step, name: str) -> Fight:
    terms, number, creatures = lineup.terms, lineup.number, len(lineup)

    def cells(dtype: type, needed: object = True, rows: int = creatures) -> Array:
        return np.zeros((rows if needed else 0, now.size), dtype)

    def trials(dtype: type) -> Array:
        return np.zeros(now.size, dtype)

    bits, counts = int_type(sum(lineup.holds.values())), initiative.count_type(lineup)
    tally = int_type(creatures * terms.max_rounds * _most_uses_in_a_round(lineup))
    account: list[type] = [
        bool,
        bool,
        bool,
        bool,
        number,
        number,
        np.int8,
        int_type(2 ** max(len(kit.riders) for kit in lineup.kits)),
    ]
    return Fight(
        lineup=lineup,
        now=now,
        seeds=fight_seeds(now, name),
        live=now.live.copy(),
        rounds=trials(int_type(terms.max_rounds)),
        standing=cells(int_type(creatures), rows=2),
        weakest=cells(np.uint8, lineup.is_crowded, 2) + np.uint8(UNKNOWN),
        order=cells(np.uint8),
        place=cells(np.uint8),
        due=cells(np.uint8),
        initiative=cells(counts, lineup.reorders),
        next_initiative=cells(counts, lineup.reorders),
        rolled_initiative=cells(counts, lineup.has_segments),
        hp=cells(number),
        max_hp=cells(number),
        temp_hp=cells(number, lineup.uses_temp_hp),
        exhaustion=cells(np.int8, lineup.tires),
        successes=cells(np.int8, rows=len(lineup.party)),
        failures=cells(np.int8, rows=len(lineup.party)),
        fell=cells(bool, rows=len(lineup.party)),
        status=cells(bits, lineup.holds),
        inflicted=cells(bits, lineup.holds),
        lasting={
            bit: Lasting(cells(np.uint8), cells(number, hold.status.rounds), cells(number))
            for hold, bit in lineup.holds.items()
        },
        needs_upkeep=trials(bool),
        pools={pool: np.repeat(full[:, None], now.size, axis=1) for pool, full in lineup.pools.items()},
        reserves={},
        allowance=cells(_allowance_type(lineup), lineup.has_allowances),
        position=cells(number, terms.has_ground),
        last_target=cells(np.uint8, terms.has_ground),
        aloft=cells(bool, terms.in_feet and any(map(ground.stays_aloft, lineup.kits))),
        regenerates=~cells(bool, any(each.regeneration for each in lineup.creatures)),
        morale_tested=cells(bool, lineup.has_morale),
        momentum=cells(np.int8, terms.pool),
        retained=cells(bool, terms.pool),
        borrowed=cells(np.int8, lineup.seating.anyone_borrows),
        vessels=cells(np.int8, rows=len(terms.vessels)),
        this_turn=Turn(*map(trials, account)),
        casting=Casting(*(cells(dtype, lineup.has_segments) for dtype in (np.int16, np.int8, counts, bool, counts))),
        counts={outcome: trials(tally) for outcome in counted_outcomes(lineup)},
    )
