"""Who goes when."""

import numpy as np

from simkit.arrays import Ints, IntType, count, int_type, ones
from simkit.models.combat.group import Group
from simkit.models.combat.lineup import Lineup
from simkit.models.combat.state import DYING, OUT, Fight
from simkit.rules.checks import D20, roll_face


def bonuses(lineup: Lineup) -> list[int]:
    return [
        (each.modifier("dex") if each.initiative is None else each.initiative)
        + (kit.grid_abilities if lineup.terms.range_categories else 0)
        for each, kit in zip(lineup.creatures, lineup.kit_by_row, strict=True)
    ]


def count_type(lineup: Lineup) -> IntType:
    """Holds any initiative count that the fight can reach."""
    steps = max(each.proficiency_bonus for each in lineup.creatures) * 2 + len(lineup) + 10
    return int_type(max(map(abs, bonuses(lineup))) + 2 * D20 + steps * lineup.terms.max_rounds * lineup.reorders)


def roll(fight: Fight, name: str) -> None:
    lineup, now = fight.lineup, fight.now
    potent = lineup.terms.range_categories
    quick = lineup.table(
        "quick", lambda kit: kit.has("feral_instinct") or (potent and kit.creature.potent_grid_ability)
    )
    rules, tired = lineup.terms.exhaustion, lineup.tires
    hindered = rules.hinders_checks(fight.exhaustion) if tired else False
    faces = roll_face(now, f"{name} initiative", D20, len(lineup), quick[:, None], hindered)
    totals = faces + np.array(bonuses(lineup), count_type(lineup))[:, None]
    if tired:
        totals -= rules.d20_penalty(fight.exhaustion)
    for array in (fight.initiative, fight.next_initiative, fight.rolled_initiative):
        array[:] = totals[: len(array)]
    put_in_order(fight, totals)


def put_in_order(fight: Fight, totals: Ints) -> None:
    """Higher goes first. Ties go to the party, then by list order, which is the order of the rows."""
    lineup, trials = fight.lineup, np.arange(fight.size)
    before = fight.order.copy() if fight.now.tracing else None
    for row, own in enumerate(totals):
        place = count(totals[:row] >= own).astype(np.uint8) + count(totals[row + 1 :] > own).astype(np.uint8)
        # Once the fight has begun, few change places.
        moved = (place != fight.place[row]).nonzero()[0] if fight.round else slice(None)
        fight.place[row] = place
        kit, down = lineup.kit_by_row[row], (fight.hp[row] == 0)[moved]
        cells = np.multiply(place[moved], fight.size, dtype=np.intp) + trials[moved]
        fight.order.reshape(-1)[cells] = row
        fight.due.reshape(-1)[cells] = down * np.uint8((DYING, OUT)[kit.side] - kit.number) + np.uint8(kit.number)
    if before is not None and fight.live[0] and (before != fight.order).any():
        listed = ", ".join(f"{fight.lineup.names[row]} {totals[row, 0]}" for row in fight.order[:, 0])
        fight.now.log(True, "Initiative: {listed}.", listed=listed)


def is_ahead(who: Group, other: Group) -> Ints:
    counts = who.fight.initiative
    return who[counts] + ones(who.rows < other.rows) > other[counts]


def fall_behind(who: Group, other: Group) -> None:
    """From the next round it goes one count below the other."""
    who[who.fight.next_initiative] = below = other[who.fight.initiative] - 1
    who.log("{who} drops to initiative {below}.", below=below)
