"""Losing and regaining hit points, dying and death."""

from dataclasses import dataclass

import numpy as np

from simkit.arrays import Ints, Mask, at_least, ones
from simkit.models.combat import lasting
from simkit.models.combat.group import PARTY, Group, any_of, unless
from simkit.models.combat.lasting import has
from simkit.models.combat.rolls import d20, fails_save
from simkit.models.combat.state import DEATH_SAVES
from simkit.rules.checks import D20
from simkit.rules.damage import adjusted, defenses_against

_DEATH_SAVE_DC = _CONCENTRATION_DC = 10
_UNDEAD_FORTITUDE_DC = 5
RELENTLESS = "relentless"


@dataclass(frozen=True)
class Kind:
    """Of damage."""

    type: str | None
    magical: bool


def after_defenses(who: Group, amount: Ints, kind: Kind) -> Ints:
    lineup = who.fight.lineup
    resistant, vulnerable, immune = (
        False if (table := lineup.defended(who.side, defense, kind.type, kind.magical)) is None else who.own(table)
        for defense in ("resistances", "vulnerabilities", "immunities")
    )
    if lineup.holds:
        resistant = any_of(
            resistant, *(has(who, f"resists {each}") for each in defenses_against(kind.type, kind.magical))
        )
    masks = (resistant, vulnerable, immune)
    if any(mask is not False for mask in masks):
        amount = adjusted(amount, *(who.everywhere(mask) if isinstance(mask, bool) else mask for mask in masks))
    stopped = lineup.anyone(
        who.side,
        ("stops regeneration", kind.type),
        lambda kit: kit.creature.regeneration and kind.type in kit.creature.regeneration.stopped_by,
    )
    if stopped is not None:
        who.where(who.own(stopped) & (amount > 0))[who.fight.regenerates] = False
    return amount


def hurt(who: Group, amount: Ints, critical: Mask | None = None, radiant: Mask | bool = False) -> None:
    """Takes damage that has already met its defenses."""
    fight, dealt = who.fight, amount
    if fight.lineup.uses_temp_hp:
        absorbed = np.minimum(amount, who[fight.temp_hp])
        who[fight.temp_hp] -= absorbed
        amount = amount - absorbed
    before = who[fight.hp]
    left = before - amount
    who[fight.hp] = at_least(left, 0)
    who.log("{who} takes {dealt} and has {left}.", dealt=dealt, left=at_least(left, 0) if fight.now.tracing else 0)
    if (places := ((left <= 0) & (amount > 0)).nonzero()[0]).size:
        crushing = any_of(False if critical is None else critical, radiant)
        _at_zero(
            who.at(places),
            before.take(places),
            amount.take(places),
            None if critical is None else critical.take(places),
            crushing if isinstance(crushing, bool) else crushing.take(places),
        )
    if fight.lineup.holds or fight.lineup.terms.segments:
        _shaken(who, dealt)


def _at_zero(who: Group, before: Ints, amount: Ints, critical: Mask | None, crushing: Mask | bool) -> None:
    fight, falls = who.fight, before > 0
    outright = amount - before >= who[fight.max_hp]
    if (undead := fight.lineup.with_trait(who.side, "undead_fortitude")) is not None:
        tries = unless(falls & who.own(undead), crushing).nonzero()[0]
        dc = _UNDEAD_FORTITUDE_DC + amount.take(tries)
        falls[tries[~fails_save(who.at(tries), "undead fortitude", ("con",), dc)]] = False
    if RELENTLESS in fight.pools:
        limit = who.own(fight.lineup.table("relentless", lambda kit: kit.creature.relentless))
        holds_on = falls & (who[fight.pools[RELENTLESS]] > 0) & np.where(limit > 0, amount <= limit, ~outright)
        who[fight.pools[RELENTLESS]] -= holds_on
        falls ^= holds_on
    if len(stubborn := who.where(falls != (before > 0))):
        stubborn[fight.hp] = 1
        stubborn.log("{who} stays up, at 1 hit point.")
    drop(who.where(falls))
    if who.side == PARTY:
        if len(struck := who.where(before == 0)):
            struck[fight.successes] *= struck[fight.successes] < DEATH_SAVES
            _fail(struck, 1 if critical is None else 1 + ones(critical[before == 0]))
        _die(who.where(outright & (falls | (before == 0))))


def _shaken(who: Group, amount: Ints) -> None:
    """Damage wakes sleepers and may break concentration."""
    fight = who.fight
    if fight.lineup.bits("damage_ends"):
        lasting.end_all(who.where(amount > 0), "damage_ends")
    casting = who[fight.casting.spell] > 0 if fight.lineup.terms.segments else False
    if isinstance(concentrating := any_of(lasting.is_concentrating(who), casting), bool):
        return
    if (places := (concentrating & (amount > 0)).nonzero()[0]).size:
        who, dc = who.at(places), at_least(amount.take(places) // 2, _CONCENTRATION_DC)
        broken = who.where(fails_save(who, "concentration", ("con",), dc))
        broken.log("{who} loses concentration.")
        lasting.release(broken, "concentration")
        if casting is not False:
            lasting.interrupt(broken.where(broken[fight.casting.spell] > 0))


def drop(who: Group, told: str | None = None) -> None:
    """Takes those who were standing out of the fight."""
    if not len(who):
        return
    fight, standing = who.fight, who.fight.standing[who.side]
    who[fight.hp] = 0
    who.log(told or ("{who} drops." if who.side == PARTY else "{who} dies."))
    who[standing] = left = who[standing] - 1
    if who.side == PARTY:
        who[fight.fell] = True
    if fight.lineup.holds or fight.lineup.terms.segments:
        lasting.let_go(who)
    if fight.lineup.holds:
        lasting.end_all(who, "concentration")
        who[fight.status] = 0
    lasting.halt(who)
    who.where(left == 0)[fight.live] = False


def slay(who: Group) -> None:
    drop(who.where(who[who.fight.hp] > 0))
    if who.side == PARTY:
        _die(who)


def _die(who: Group) -> None:
    if len(who):
        who.where(who[who.fight.failures] < DEATH_SAVES).log("{who} dies outright.")
        who[who.fight.failures] = DEATH_SAVES


def _fail(who: Group, failures: Ints | int) -> None:
    who[who.fight.failures] = total = who[who.fight.failures] + failures
    if who.fight.now.tracing:
        who.where(total >= DEATH_SAVES).log("{who} dies.")


def drain(who: Group, amount: Ints) -> None:
    fight = who.fight
    who[fight.max_hp] = most = at_least(who[fight.max_hp] - amount, 0)
    who.where(amount > 0).log("{who}'s maximum falls to {most}.", most=most)
    slay(who.where(most == 0))
    who[fight.hp] = np.minimum(who[fight.hp], most)


def heal(who: Group, amount: Ints) -> None:
    """Any healing brings the dying round and resets their count. The dead stay dead."""
    fight, before = who.fight, who[who.fight.hp]
    alive = who[fight.failures] < DEATH_SAVES if who.side == PARTY else before > 0
    gained = np.minimum(at_least(amount, 0), who[fight.max_hp] - before) * unless(alive, has(who, "no_healing"))
    who[fight.hp] = before + gained
    if fight.now.tracing:
        who.where(gained > 0).log("{who} regains {gained} and has {hp}.", gained=gained, hp=before + gained)
    if len(woken := who.where((before == 0) & (gained > 0))):
        woken[fight.successes] = woken[fight.failures] = 0
        woken[fight.standing[PARTY]] += 1


def save_against_death(who: Group) -> None:
    """For those at 0 hit points, at the start of their turn."""
    fight = who.fight
    who = who.where((who[fight.successes] < DEATH_SAVES) & (who[fight.failures] < DEATH_SAVES))
    if not len(who):
        return
    face, added = d20(who, "death save")
    who.log("{who} rolls {face} on a death save.", face=face)
    succeeds = (face + added >= _DEATH_SAVE_DC) & (face > 1) | (face == D20)
    _fail(who, ones(~succeeds) + ones(face == 1))
    who[fight.successes] = successes = who[fight.successes] + ones(succeeds & (face < D20))
    stable = who.where(successes == DEATH_SAVES)
    stable[fight.failures] = 0
    stable.log("{who} is stable.")
    wakes = who.where(face == D20)
    heal(wakes, np.ones(len(wakes), fight.lineup.number))
