"""Which maneuver a creature uses when it has the chance, and what it pays."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from simkit.arrays import Ints, Mask, at_most, ones
from simkit.models.combat import allowance, lasting, momentum
from simkit.models.combat.blow import Blow
from simkit.models.combat.group import Group, unless
from simkit.models.combat.state import count
from simkit.rules.amounts import damage_on_success
from simkit.rules.maneuvers import INITIATIVE_USES, REACTIONS, Maneuver

# Where a maneuver of this name can be used with a blow.
Fits: TypeAlias = Callable[[str, Blow], Mask | bool]


def means(who: Group, other: Group | None) -> Ints:
    """How many points it could put into a maneuver."""
    if who.fight.lineup.terms.free_maneuvers:
        return ones(allowance.has(who, allowance.BOTH))
    return momentum.available(who, other)


def can_answer(who: Group, other: Group) -> Mask:
    """Whether it has the means for a maneuver that is a reaction."""
    if who.fight.lineup.terms.free_maneuvers:
        return unless(allowance.has(who, allowance.BOTH), lasting.has(who, "incapacitated"))
    return (momentum.available(who, other) > 0) & lasting.can_react(who)


def first_fitting(blow: Blow, uses: Collection[str], fits: Fits) -> Iterator[tuple[Maneuver, Ints]]:
    """The entries of the user's list that go with its own attack, each with its places in the blow."""
    fight, terms = blow.user.fight, blow.user.fight.lineup.terms
    listed = [each for each in fight.lineup.maneuvers[blow.kit] if each.use in uses]
    listed = [each for each in listed if terms.gives_momentum or each.use not in INITIATIVE_USES]
    # A vessel's momentum does not count for the initiative order.
    purses = {
        is_own: unless((blow.user[fight.momentum] if is_own else means(blow.user, blow.target)) > 0, blow.maneuvered)
        for is_own in {each.use in INITIATIVE_USES for each in listed}
    }
    return chosen(blow, [(each, purses[each.use in INITIATIVE_USES]) for each in listed], fits)


def chosen(
    blow: Blow, affordable: Sequence[tuple[Maneuver, Mask]], fits: Fits | None
) -> Iterator[tuple[Maneuver, Ints]]:
    """Of entries, each with where it can be paid for, the first that fits and is wanted."""
    taken: Mask | bool = False
    for left, (maneuver, affords) in zip(reversed(range(len(affordable))), affordable, strict=True):
        if (places := _wanted(blow, maneuver, unless(affords, taken), fits)).size:
            yield maneuver, places
            if left:
                taken = blow.mask(taken)
                taken[places] = True


def _wanted(blow: Blow, maneuver: Maneuver, among: Mask, fits: Fits | None) -> Ints:
    def holds(part: Blow) -> Mask:
        damage = damage_on_success(blow.attack) if isinstance(part.incoming, int) else part.incoming
        return part.meets(maneuver.when, damage=damage)

    tests: list[Callable[[Blow], Mask | bool]] = [holds] if maneuver.when else []
    return blow.passing(among, [*([lambda part: fits(maneuver.use, part)] if fits else []), *tests])


def pay(who: Group, other: Group, maneuver: Maneuver, most: Ints | int = 1) -> Ints:
    """For those who have the means. Gives the points that each put into it."""
    fight, merges = who.fight, maneuver.use in INITIATIVE_USES
    is_free = fight.lineup.terms.free_maneuvers and not merges
    points = ones(who.everywhere())
    if maneuver.points > 1 and not (is_free or merges):
        points = np.minimum(at_most(means(who, other), maneuver.points), most).astype(np.int8, copy=False)
    if is_free:
        allowance.use_up(who, allowance.BOTH)
    else:
        momentum.spend(who, points, None if merges else other)
        if maneuver.use in REACTIONS:
            allowance.use_up(who, allowance.REACTION)
    count(who, f"{maneuver.use}_uses")
    if fight.now.tracing:
        price = "a bonus action and a reaction (maneuvers without momentum)" if is_free else f"{points[0]} momentum"
        who.log("{who} uses {use}, for {price}.", use=maneuver.use, price=price + " (initiative merge)" * merges)
    return points
