"""Miles of tunnels, in which every wrong turn costs hours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from simkit.arrays import Ints, Mask, Table, between, both, column, int_type, ones, ranks
from simkit.dice import Dice
from simkit.engine.loop import Readings
from simkit.engine.state import select_trials
from simkit.engine.step import Step
from simkit.errors import InputError, located
from simkit.keys import Chance, DiceKey, Label, Natural, OneOrMany, Params, Real, Whole
from simkit.models.base import Model, Sheets
from simkit.rules import travel
from simkit.rules.creature import Size
from simkit.rules.outing import row_named
from simkit.rules.overland import Leg, March, MarchState
from simkit.rules.provisions.foraging import Foragers, Foraging
from simkit.rules.provisions.standard import StandardLarder

_HOURS = 8
_HOURS_PER_WANDER = 4
_HUNDREDTHS = 100
_FORAGING_DC = 15
_POUNDS_OF_MEAT = {"tiny": 1, "small": 4, "medium": 16, "large": 32}

Miles = Annotated[Real, Field(ge=0.01)]


class MilesPerDay(Params):
    slow: Miles = 4
    normal: Miles = 6
    fast: Miles = 8


class UnderdarkLeg(Leg):
    miles: Miles
    """Its length."""
    navigation_dc: Whole | None = None
    """If it differs here."""
    map: bool | None = None
    """If it differs here."""
    knows_region: bool | None = None
    """If it differs here."""

    @property
    def distance(self) -> float:
        return self.miles


@dataclass
class UnderdarkState(MarchState):
    # Whether the mapper has lived to map all of the way out so far.
    mapped: Mask


class Underdark(March, Model):
    """Each day the navigator checks until the way is found, and the party walks the hours that are left."""

    name = "underdark"
    distance_key = "miles"
    units = _HUNDREDTHS * _HOURS * travel.FULL_SPEED
    foraging_dc = _FORAGING_DC

    miles: Miles | None = None
    """How far it is."""
    route: Annotated[tuple[UnderdarkLeg, ...], Field(max_length=100), OneOrMany] = ()
    """In place of `miles`: legs that differ."""
    miles_per_day: MilesPerDay = Field(default_factory=MilesPerDay)
    """By pace, over 8 hours: 4, 6 and 8."""
    navigation_dc: Whole = 10
    """Of the navigator's Survival check."""
    hours_lost: DiceKey = Dice.parse("1d6")
    """For each failure; at least 1."""
    short_rests: Annotated[Natural, Field(le=_HOURS - 1)] = 0
    """Each day. A new check follows each."""
    map: bool = False
    """The party is never lost."""
    knows_region: bool = True
    """False, without a map, makes the party wander."""
    return_trip: bool = False
    """The party comes back the same way."""
    mapper: Label | None = None
    """The character who maps the way out, so that the way back needs no checks."""
    encounter_chance: Chance = 0.35
    """For each of two rolls a day, one on the move and one in camp."""
    carries_light: bool = True
    """False leaves only those with darkvision to watch in the dark, but lets the party surprise its foes."""
    meat: Size | None = None
    """The size of what is killed in an encounter: 1, 4, 16 or 32 pounds of food, from tiny to large."""
    meat_chance: Chance = 1
    """How many encounters yield it."""
    foraging: Foraging = Field(default_factory=lambda: Foraging(dc=_FORAGING_DC))
    """How foragers fare."""

    def verify(self) -> None:
        super().verify()
        if self.meat and self.rules != "standard":
            raise InputError("meat is counted only under the standard rules", ("meat",))
        with located("mapper"):
            _ = self._mapper

    @cached_property
    def _mapper(self) -> int | None:
        return row_named(self.roster, self.mapper) if self.mapper else None

    @cached_property
    def legs(self) -> Sequence[UnderdarkLeg]:
        out = self.route or (UnderdarkLeg(miles=self.miles or 1),)
        return out + out[::-1] if self.return_trip else out

    @property
    def _hourly_progress(self) -> int:
        """For each sixth of full speed."""
        return round(getattr(self.miles_per_day, self.pace) * _HUNDREDTHS)

    @property
    def usual_daily_progress(self) -> int:
        return self._hourly_progress * _HOURS * travel.FULL_SPEED

    @property
    def most_meat_in_a_day(self) -> int:
        return 2 * _POUNDS_OF_MEAT.get(self.meat, _POUNDS_OF_MEAT["large"]) if self.meat else 0

    def foragers(self, *way: Any) -> Foragers:
        everyone = super().foragers(*way)
        return Foragers(self.roster, [row for row in everyone.rows if row != self._mapper], everyone.keys)

    @cached_property
    def _tables(self) -> dict[str, Table]:
        keys = ("navigation_dc", "map", "knows_region")
        tables = {key: Table([self.on(leg, key) for leg in self.legs]) for key in keys}
        rests = [_HOURS * rest // (self.short_rests + 1) for rest in range(1, self.short_rests + 2)]
        return tables | {"next_halt": Table([min(rest for rest in rests if rest > hour) for hour in range(_HOURS)])}

    def start(self, now: Step) -> UnderdarkState:
        counted = ["narrow_encounters", "dark_encounters"] * (self.foe_stealth is not None)
        counted += ["foes_surprised"] * (self.foe_perception is not None)
        return UnderdarkState(**self.march_out(now, *counted), mapped=np.full(now.size, self._mapper is not None))

    def step(self, state: UnderdarkState, now: Step) -> None:
        leg, speed = self.leg_at(state.progress, now), travel.speed(state.party)
        has_map = np.broadcast_to(self._tables["map"].at(leg), now.size)
        if self._mapper is not None and self.return_trip:
            homeward = leg >= len(self.legs) // 2
            state.mapped &= homeward | state.party.alive[self._mapper]
            has_map = has_map | (homeward & state.mapped)
        unsure = now.live & (speed > 0) & ~has_map
        navigates = both(unsure, self._tables["knows_region"].at(leg))
        hours = (
            ones(has_map) * _HOURS
            + self._navigate(state, now, leg, navigates)
            + self._wander(state, now, unsure ^ navigates)
        )
        state.progress += (hours * speed).astype(state.progress.dtype) * self._hourly_progress
        for moving in (True, False):
            self._meet(state, now, leg, moving)
        self.live_off_the_land(state, now, leg)

    def _navigate(self, state: UnderdarkState, now: Step, leg: Ints, navigates: Mask) -> Ints:
        """The hours walked in the right direction."""
        walked, times_lost = np.zeros((2, now.size), np.int8)
        party, few, trials = state.party, now, np.arange(now.size)
        hour, dc = ones(~navigates) * _HOURS, np.broadcast_to(self._tables["navigation_dc"].at(leg), now.size)
        for attempt in range(_HOURS):
            trying = hour < _HOURS
            if not trying.any():
                break
            if np.count_nonzero(trying) < trying.size // 4:
                kept = np.flatnonzero(trying)
                few, party = few.only(kept), select_trials(party, kept)
                trials, hour, dc, trying = select_trials([trials, hour, dc, trying], kept)
            total = party.best_check(
                few, f"navigate {attempt}", "survival", modifier=travel.NAVIGATION_BY_PACE[self.pace]
            )
            lost = trying & (total < dc)
            rolled = few.roll(f"hours lost {attempt}", self.hours_lost, dtype=int_type(self.hours_lost.widest))
            wasted = between(rolled, 1, _HOURS).astype(np.int8, copy=False) * ones(lost)
            stretch = (self._tables["next_halt"].at(hour) - hour) * ones(trying ^ lost)
            few.log(trying, "Navigation: {total} against DC {dc}.", total=total, dc=dc)
            few.log(lost, "Lost for {hours} hours.", hours=wasted)
            everyone = slice(None) if few is now else trials
            walked[everyone] += stretch
            times_lost[everyone] += ones(lost)
            hour = hour + stretch + wasted
        state.counts["times_lost"] += times_lost
        return walked

    def _wander(self, state: UnderdarkState, now: Step, wanders: Mask) -> Ints | int:
        if not wanders.any():
            return 0
        spells = _HOURS // _HOURS_PER_WANDER
        now.log(wanders, "The party does not know the region, and wanders.")
        state.counts["times_lost"] += ones(wanders) * spells
        return (
            sum(travel.random_heading(now, f"wander {spell}") for spell in range(spells))
            * ones(wanders)
            * _HOURS_PER_WANDER
        )

    def _meet(self, state: UnderdarkState, now: Step, leg: Ints, moving: bool) -> None:
        where = "on the move" if moving else "in camp"
        met = self.encounter(now, f"encounter {where}", leg)
        state.counts["encounters"] += ones(met)
        now.log(met, "An encounter {where}.", where=where)
        noticed = (
            met if self.foe_stealth is None else self._notice(state, now.within(where), met, moving, self.foe_stealth)
        )
        if self.foe_perception is not None and moving and self.pace == "slow" and not self.carries_light:
            ambushes = noticed & travel.sneaks_past(state.party, now, "sneak", self.foe_perception)
            state.counts["foes_surprised"] += ones(ambushes)
            now.log(ambushes, "The party surprises it.")
        if self.meat and isinstance(state.larder, StandardLarder):
            kills = met & now.chance(f"meat {where}", self.meat_chance)
            state.larder.add_meat(now, ones(kills) * (self.most_meat_in_a_day // 2))

    def _notice(self, state: UnderdarkState, now: Step, met: Mask, moving: bool, foe_stealth: Dice) -> Mask:
        party, space, dark = state.party, now.die("space", 6, dtype=np.int8), now.die("light", 6, dtype=np.int8) >= 4
        watching = party.alive
        if not self.carries_light:
            watching = watching & (~dark | self.roster.column(lambda each: each.has_trait("darkvision")))
        if moving:
            busy = self.busy_foraging() | column(row == self._mapper for row in range(len(self.roster)))
            watching = watching & ~busy & ~travel.is_navigator(party)
            # One watcher has a view in a narrow passage, two in an ordinary one, and all in the open.
            watching &= (space >= 5) | (ranks(watching) < (space + 1) // 2)
        stealth = now.roll("foe stealth", foe_stealth, dtype=int_type(foe_stealth.widest))
        noticed = met & travel.notices(party, watching, stealth, travel.DISTRACTED * (moving and self.pace == "fast"))
        for name, happened in (
            ("surprised", met ^ noticed),
            ("narrow_encounters", met & (space <= 2)),
            ("dark_encounters", met & dark),
        ):
            state.counts[name] += ones(happened)
        now.log(met ^ noticed, "Nobody notices it in time.")
        return noticed

    def outcomes(self, state: UnderdarkState, now: Step) -> Readings:
        return self.march_outcomes(state, now)

    def gauges(self, state: UnderdarkState) -> Readings:
        return self.march_gauges(state)

    def phrases(self) -> dict[str, str]:
        return super().phrases() | self.journey_phrases()

    def notes(self) -> list[str]:
        notes = self.march_notes()
        if self.foe_perception is not None and (self.pace != "slow" or self.carries_light):
            notes.append("The party can surprise its foes only at a slow pace, with carries_light = false.")
        if self.mapper and not self.return_trip:
            notes.append("The map helps only on the way back: set return_trip = true.")
        return notes

    def sheets(self) -> Sheets:
        return self.march_sheets("navigation_dc", "map", "knows_region")
