"""A round, turn by turn."""

from collections.abc import Iterator

import numpy as np

from simkit.arrays import Ints, Mask, at_least, narrow, ones
from simkit.engine.step import Step
from simkit.models.combat import (
    acting,
    allowance,
    ground,
    harm,
    initiative,
    lasting,
    maneuvers,
    momentum,
    movement,
    segments,
    supplies,
    upkeep,
    vessels,
)
from simkit.models.combat.group import FOES, PARTY, Group
from simkit.models.combat.kit import LEGENDARY_ACTIONS, Kit
from simkit.models.combat.state import DYING, Fight


def play_round(fight: Fight, now: Step) -> None:
    """For each place in the initiative order, and each kind of creature, all the trials in which such a one acts."""
    lineup, terms = fight.lineup, fight.lineup.terms
    fight.now = now
    fight.round += 1
    fight.rounds += fight.live
    if fight.round == 2 and terms.surprised is not None and lineup.has_allowances:
        recovered = lineup.sides[terms.surprised]
        fight.allowance[recovered] |= ones(fight.hp[recovered] > 0) * allowance.REACTION
    if lineup.reorders and fight.round > 1:
        initiative.put_in_order(fight, fight.initiative)
    vessels.lend_to_riders(fight)
    if bits := lineup.bits("needs upkeep"):
        np.not_equal(np.bitwise_or.reduce(fight.status | fight.inflicted) & bits, 0, out=fight.needs_upkeep)
    for turn, rows in enumerate(fight.order):
        fight.turn = turn
        if lineup.casts_slowly:
            _land_spells(fight, rows)
        _play_turn(fight, rows, fight.due[turn])
    fight.turn += 1
    if lineup.casts_slowly:
        _land_spells(fight, None)
    if lineup.reorders:
        fight.initiative[:] = fight.next_initiative + segments.head_starts(fight)
    vessels.move(fight)


def _play_turn(fight: Fight, rows: Ints, due: Ints) -> None:
    """One place in the initiative order."""
    lineup = fight.lineup

    def those(side: int, marked: Mask) -> Group:
        trials = narrow(marked, fight.live).nonzero()[0]
        return Group(fight, side, trials, rows.take(trials), "")

    for everyone in _with_conditions(fight, rows):
        upkeep.count_down(everyone)
        upkeep.suffer(everyone)
    if len(dying := those(PARTY, due == DYING)):
        harm.save_against_death(dying)
    acted = [(those(kit.side, due == kit.number), kit) for kit in lineup.kits]
    for who, kit in acted:
        if len(who):
            _take_turn(who, kit)
    for everyone in _with_conditions(fight, rows) if lineup.bits("checked at the end") else ():
        upkeep.shake_off(everyone)
    if LEGENDARY_ACTIONS in fight.pools:
        trials = np.sort(np.concatenate([who.trials for who, _ in acted]))
        _act_legendarily(Group(fight, PARTY, trials, rows.take(trials), ""))


def _with_conditions(fight: Fight, rows: Ints) -> Iterator[Group]:
    """Those of each side who bear or have caused a condition that needs upkeep, standing or not."""
    if bits := fight.lineup.bits("needs upkeep"):
        anyone = Group(fight, PARTY, trials := (fight.live & fight.needs_upkeep).nonzero()[0], rows.take(trials), "")
        anyone = anyone.where((anyone[fight.status] | anyone[fight.inflicted]) & bits != 0)
        is_foe = anyone.rows >= len(fight.lineup.party)
        for side, own in ((PARTY, anyone.where(~is_foe)), (FOES, anyone.where(is_foe))):
            if len(own):
                yield Group(fight, side, own.trials, own.rows, "")


def _take_turn(who: Group, kit: Kit) -> None:
    fight, lineup = who.fight, who.fight.lineup
    _refresh(who, kit)
    if fight.is_surprised(kit.side):
        who.log("{who} is surprised.")
    else:
        _spend_turn(lasting.able(who) if lineup.bits("incapacitated") else who, kit)
    momentum.end_turn(who, kit)


def _refresh(who: Group, kit: Kit) -> None:
    fight, lineup = who.fight, who.fight.lineup
    ready = not fight.is_surprised(kit.side)
    if lineup.has_allowances:
        allowance.reset(who, allowance.BOTH if ready else allowance.NEITHER)
    upkeep.regenerate(who, kit)
    if not lineup.is_plain(kit):
        supplies.recharge(who, kit)
        _open_account(who, kit, ready)
    if lineup.terms.pool:
        momentum.start_turn(who)


def _open_account(who: Group, kit: Kit, ready: bool) -> None:
    turn = who.fight.this_turn
    # The trials in which another kind has this turn are played before or after, so theirs can be wiped too.
    turn.has_action.fill(ready)
    for blank in (turn.attacked, turn.cast, turn.cancelled, turn.moved, turn.movement, turn.riders_used):
        blank.fill(0)
    if ready and who.fight.lineup.terms.in_feet:
        who[turn.movement] = ground.speed_now(who, kit)


def _spend_turn(who: Group, kit: Kit) -> None:
    lineup = who.fight.lineup
    if lineup.casts_slowly:
        who = segments.unless_turn_lost(who)
    if lineup.has_morale:
        who = upkeep.hold_or_flee(who, kit)
    if lineup.holds and len(troubled := who.where(who[who.fight.status] != 0)):
        _get_up(troubled, kit)
        _fetch_weapon(troubled, kit)
        upkeep.break_free(troubled, only_if_hurting=True)
    if lineup.is_plain(kit):
        acting.simply_attack(who, kit)
    else:
        _choose_and_move(who, kit)
    if lineup.reorders:
        segments.hurry(who, kit)


def _choose_and_move(who: Group, kit: Kit) -> None:
    lineup = who.fight.lineup
    if lineup.casts_slowly:
        segments.burn_body_fuel(who, kit)
    acting.act(who, kit)
    if lineup.holds:
        upkeep.break_free(who, only_if_hurting=False)
    if lineup.terms.in_feet:
        movement.advance(who, kit)


def _get_up(who: Group, kit: Kit) -> None:
    """Standing takes half of its speed."""
    fight = who.fight
    if len(lying := lasting.those_with(who, "is prone")):
        speed = ground.speed_now(lying, kit)
        if fight.lineup.terms.in_feet:
            lying[fight.this_turn.movement] -= speed // 2
        lasting.end_all(lying.where(speed > 0), "is prone")


def _fetch_weapon(who: Group, kit: Kit) -> None:
    """There and back is 30 feet, past its enemies' blades. One too slow for that needs its action as well."""
    if not len(who := lasting.those_with(who, "is disarmed")):
        return
    who, turn = who.where(ground.speed_now(who, kit) > 0).during("fetch"), who.fight.this_turn
    who.log("{who} goes after its weapon.")
    movement.provoke(who)
    feet = who[turn.movement] if who.fight.lineup.terms.in_feet else ground.speed_now(who, kit)
    who[turn.has_action] &= feet >= 2 * maneuvers.DISARM_FEET
    who[turn.movement] = at_least(who[turn.movement] - 2 * maneuvers.DISARM_FEET, 0)
    lasting.end_all(who, "is disarmed")


def _act_legendarily(after: Group) -> None:
    """At the end of another creature's turn, the first that it can afford."""
    fight = after.fight
    for row, kit in enumerate(fight.lineup.kit_by_row):
        if kit.legendary and not fight.is_surprised(kit.side):
            waiting = after.where(after.rows != row).during(f"legend {row}").others(kit.side, row)
            _stand_still(waiting)
            for number, action in enumerate(kit.legendary):
                if len(ready := acting.willing(waiting.during(number), kit, action)):
                    ready.log("{who} takes a legendary action.")
                    acting.carry_out(ready, kit, action, acting.take_up(ready, kit, action))
                    waiting = waiting.where(~np.isin(waiting.trials, ready.trials, assume_unique=True))


def _stand_still(who: Group) -> None:
    """Out of its own turn, it has no movement."""
    turn = who.fight.this_turn
    who[turn.movement] = who[turn.moved] = who[turn.riders_used] = 0


def _land_spells(fight: Fight, next_rows: Ints | None) -> None:
    """Those due at a higher count than the next creature's, or at the end of the round all that are left."""
    for caster, kit, action, level in segments.due(fight, next_rows):
        _stand_still(caster)
        caster.log("{who}'s {spell} takes effect.", spell=action.name)
        acting.carry_out(caster, kit, action, level)
