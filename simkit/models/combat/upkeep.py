"""What happens to a creature at the start and at the end of its turn, whatever it does in between."""

import numpy as np

from simkit.arrays import at_least
from simkit.models.combat import harm, lasting, movement
from simkit.models.combat.group import FOES, Group, unless
from simkit.models.combat.harm import Kind
from simkit.models.combat.holds import Hold
from simkit.models.combat.kit import Kit
from simkit.models.combat.lasting import bearing
from simkit.models.combat.rolls import check, fails_save
from simkit.models.combat.state import count


def count_down(who: Group) -> None:
    """A round passes for what it has caused and for what it bears, even if it is down."""
    fight, lineup = who.fight, who.fight.lineup
    if bits := lineup.bits("timed by source"):
        sources = who.where((who[fight.inflicted] & bits) != 0)
        for hold, bit in lineup.holds_with("timed by source") if len(sources) else ():
            for bearers in lasting.victims(sources, bit):
                bearers[fight.lasting[bit].left] = left = bearers[fight.lasting[bit].left] - 1
                if hold.status.ends == "source_start":
                    lasting.end(bearers.where(left <= 0), hold, bit)
    for _, bit in _borne(who, "ends target_end"):
        bearing(who, bit)[fight.lasting[bit].left] -= 1


def _borne(who: Group, quality: str) -> list[tuple[Hold, int]]:
    """The effects of this quality that any of them bears."""
    holds = who.fight.lineup.holds_with(quality)
    present = int(np.bitwise_or.reduce(who[who.fight.status])) if holds else 0
    return [(hold, bit) for hold, bit in holds if bit & present]


def suffer(who: Group) -> None:
    for hold, bit in _borne(who, "hurts"):
        bearers, status = bearing(who, bit).during(f"suffers {hold.label}"), hold.status
        bearers = bearers.where(bearers[who.fight.live])
        bearers.log("{who} suffers from the condition {status}.", status=status)
        amount = at_least(bearers.roll("damage", status.damage), 0)
        harm.hurt(bearers, harm.after_defenses(bearers, amount, Kind(status.type, False)))


def regenerate(who: Group, kit: Kit) -> None:
    if regeneration := kit.creature.regeneration:
        fight = who.fight
        harm.heal(who, who[fight.regenerates] * fight.lineup.number(regeneration.hp))
        who[fight.regenerates] = True


def hold_or_flee(who: Group, kit: Kit) -> Group:
    """A foe saves once, when it is under half or half of its side is gone. Gives those who stay."""
    fight = who.fight
    dc = fight.lineup.terms.morale if kit.creature.morale is None else kit.creature.morale
    if dc is None or who.side != FOES or "frightened" in kit.creature.immunities:
        return who
    wavers = (2 * who[fight.hp] < who[fight.max_hp]) | (who[fight.standing[FOES]] <= len(fight.lineup.foes) // 2)
    tested = who.where(unless(wavers & ~who[fight.morale_tested], lasting.has(who, "immobile")))
    tested[fight.morale_tested] = True
    fleeing = tested.where(fails_save(tested, "morale", ("wis",), dc))
    if not len(fleeing):
        return who
    fleeing.log("{who} breaks and runs.")
    movement.provoke(fleeing.during("flight"))
    gone = lasting.up(fleeing)
    count(gone, "fled")
    harm.remove(gone, "{who} gets away.")
    return lasting.able(who)


def break_free(who: Group, only_if_hurting: bool) -> None:
    """It struggles at once against what is hurting it, and against the rest when it has nothing better to do."""
    has_action = who.fight.this_turn.has_action
    for hold, bit in _borne(who, "escapable"):
        if hold.status.damage or not only_if_hurting:
            held = bearing(who, bit)
            held = lasting.able(held.where(held[has_action]))
            held[has_action] = False
            total = check(held, f"escape {hold.label}", ("athletics", "acrobatics"))
            held.log("{who} tries to escape: {total} against DC {dc}.", total=total, dc=hold.status.escape)
            lasting.end(held.where(total >= (hold.status.escape or 0)), hold, bit)


def shake_off(who: Group) -> None:
    """Repeated saves, and whatever runs out at the end of this turn."""
    fight = who.fight
    for hold, bit in _borne(who, "save_ends"):
        bearers = bearing(who, bit)
        dc = bearers[fight.lasting[bit].strength]
        failed = fails_save(bearers, f"against {hold.label}", hold.save, dc, magical=hold.magical)
        lasting.end(bearers if hold.status.worsens_to else bearers.where(~failed), hold, bit)
        if hold.status.worsens_to:
            lasting.inflict(bearers.where(failed), bearers.where(failed), hold.worse)
    for hold, bit in _borne(who, "ends target_end"):
        bearers = bearing(who, bit)
        lasting.end(bearers.where(bearers[fight.lasting[bit].left] <= 0), hold, bit)
    for hold, bit in fight.lineup.holds_with("ends source_end"):
        for bearers in lasting.victims(who, bit):
            lasting.end(bearers.where(bearers[fight.lasting[bit].left] <= 0), hold, bit)
