"""Which maneuver a creature uses when it has the chance, and what it pays."""

from collections.abc import Callable, Collection, Iterator

import numpy as np

from simkit.arrays import Ints, Mask, at_most
from simkit.models.combat import momentum
from simkit.models.combat.blow import Blow
from simkit.models.combat.group import Group, unless
from simkit.models.combat.state import count
from simkit.rules.amounts import damage_on_success
from simkit.rules.maneuvers import INITIATIVE_USES, Maneuver


def means(who: Group, other: Group | None) -> Ints:
    """How many points it could put into a maneuver."""
    fight = who.fight
    if fight.lineup.terms.free_maneuvers:
        return (who[fight.has_bonus] & who[fight.has_reaction]).view(np.int8)
    return momentum.available(who, other)


def first_fitting(
    blow: Blow, uses: Collection[str], fits: Callable[[str, Blow], Mask] | None = None
) -> Iterator[tuple[Maneuver, Ints]]:
    """The entries of the user's list that are chosen, each with its places in the blow."""
    fight, terms = blow.user.fight, blow.user.fight.lineup.terms
    listed = [each for each in fight.lineup.maneuvers[blow.kit] if each.use in uses]
    if not listed:
        return
    affords = unless(means(blow.user, blow.target) > 0, blow.maneuvered)
    # A vessel's momentum does not count for the initiative order.
    merges = terms.pool and any(each.use in INITIATIVE_USES for each in listed)
    own = unless(blow.user[fight.momentum] > 0, blow.maneuvered) if merges else affords
    for maneuver in listed:
        paying = (own if maneuver.use in INITIATIVE_USES else affords).nonzero()[0]
        if paying.size and fits:
            paying = paying.compress(fits(maneuver.use, blow.at(paying)))
        if paying.size and maneuver.when:
            part = blow.at(paying)
            damage = damage_on_success(blow.attack) if isinstance(part.incoming, int) else part.incoming
            paying = paying.compress(part.meets(maneuver.when, damage=damage))
        if paying.size:
            yield maneuver, paying
            affords[paying] = own[paying] = False


def pay(who: Group, other: Group, maneuver: Maneuver, most: Ints | int = 1) -> Ints:
    """Gives the points that each put into it."""
    fight = who.fight
    if maneuver.use in INITIATIVE_USES:
        points = np.ones(len(who), np.int8)
        momentum.spend(who, points)
    else:
        points = np.minimum(at_most(means(who, other), maneuver.points), most).astype(np.int8, copy=False)
        if fight.lineup.terms.free_maneuvers:
            who[fight.has_bonus] = who[fight.has_reaction] = False
        else:
            momentum.spend_against(who, other, points)
    count(who, f"{maneuver.use}_uses")
    if fight.now.tracing:
        is_free = fight.lineup.terms.free_maneuvers and maneuver.use not in INITIATIVE_USES
        price = "a bonus action and a reaction (maneuvers without momentum)" if is_free else f"{points[0]} momentum"
        price += " (initiative merge)" * (maneuver.use in INITIATIVE_USES)
        who.log("{who} uses {use}, for {price}.", use=maneuver.use, price=price)
    return points
