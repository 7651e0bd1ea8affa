"""The expedition: its day of three phases, and its outcomes."""

from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np

from simkit.arrays import Array, Ints, Mask, Table, at_least, both, int_type, ones, total
from simkit.conditions import Names
from simkit.diagram import Diagram
from simkit.engine.loop import Readings
from simkit.engine.step import Step
from simkit.errors import located
from simkit.models.base import Model, Sheets
from simkit.models.expedition.camp import Routine
from simkit.models.expedition.hosted import Butchering, Hosted
from simkit.models.expedition.itinerary import Itinerary
from simkit.models.expedition.keys import ExpeditionKeys
from simkit.models.expedition.plan import Stage
from simkit.models.expedition.state import PHASES_IN_A_DAY, Bearings, ExpeditionState, SinceCamp
from simkit.models.expedition.tasks import Task
from simkit.models.expedition.travel import Travel, pass_a_phase_lost
from simkit.rules import events
from simkit.rules.provisions.foraging import Foragers
from simkit.rules.provisions.keys import provisioning_sheet
from simkit.rules.resting.sleepers import Sleepers
from simkit.rules.travel import FULL_SPEED

if TYPE_CHECKING:
    from simkit.models.expedition.fights import Battle

_PARTY_NAMES = ("day", "deaths", "exhaustion", "hp")


class Expedition(ExpeditionKeys, Model):
    """The party works through a plan of stages, three phases a day, eating and sleeping as it goes."""

    name = "expedition"

    def verify(self) -> None:
        super().verify()
        _ = self._battles
        known = [*_PARTY_NAMES, *(["stock"] if self.supplies and self.supplies.rules == "stock" else [])]
        for place, task in zip(self._itinerary.stages, self._tasks, strict=True):
            if when := self.plan[place].when:
                with located("plan", place, "when"):
                    when.check_names(known)
            if isinstance(task, Hosted):
                known += task.outcome_names

    @cached_property
    def _itinerary(self) -> Itinerary:
        return Itinerary.of(self)

    @cached_property
    def _battles(self) -> "dict[int, Battle]":
        """By the place of their entry in the table of encounters."""
        battles = {}
        for place, encounter in enumerate(self.events.encounter):
            if encounter.combat is not None:
                # Imported here, since most of a start would go to it.
                from simkit.models.expedition.fights import Battle

                with located("events", "encounter", place, "combat"):
                    battles[place] = Battle.of(encounter.combat, self)
        return battles

    @cached_property
    def _hosted_models(self) -> list[tuple[str, Model]]:
        stages = [(task.label, task.model) for task in self._tasks if isinstance(task, Hosted)]
        return stages + [(self.events.encounter[place].name, each.model) for place, each in self._battles.items()]

    @property
    def _tasks(self) -> list[Task]:
        return self._itinerary.tasks

    @cached_property
    def _stages_by_task(self) -> list[Stage | None]:
        """None stands for the time after the last task."""
        return [*(task.stage for task in self._tasks), None]

    @cached_property
    def _routine(self) -> Routine:
        in_camp, foragers = "forage" not in self.day, []
        rows = [row for row, each in enumerate(self.roster) if each.forager or each.chore == "forage"]
        if self.supplies:
            usual = self.supplies.foraging
            ways = [stage.foraging.over(usual) if stage and stage.foraging else usual for stage in self._stages_by_task]
            for way in dict.fromkeys(ways):
                hastily = way.model_copy(update={"hasty": way.hasty or in_camp})
                foragers.append((Foragers(self.roster, rows, hastily), Table([each == way for each in ways])))
        skills = [skill for task in self._tasks if isinstance(task, Butchering) for skill in task.model.skills]
        butchering = [each.check_bonus(skills) for each in self.roster] if skills else None
        return Routine(foragers, in_camp, self.rest.campers(self.roster, in_camp) if self.rest else None, butchering)

    @cached_property
    def _encounter_chances(self) -> dict[float, Table]:
        own = (stage.encounter_chance if stage else None for stage in self._stages_by_task)
        chances = [self.encounter_chance if chance is None else chance for chance in own]
        return {chance: Table([each == chance for each in chances]) for chance in chances if chance}

    @cached_property
    def _phases_from(self) -> Table:
        """By task, the advance phases that it and those after it usually take."""
        return Table(list(accumulate((task.usual_phases for task in reversed(self._tasks)), initial=0))[::-1])

    @property
    def width(self) -> int:
        widest = max((model.width for _, model in self._hosted_models), default=0)
        return len(self.roster) * (1 + bool(self.rest)) + 2 + widest

    @property
    def typical_steps(self) -> int:
        phases = min(self.max_days, int(self._phases_from.values[0]) // self.day.count("advance") + 1) * PHASES_IN_A_DAY
        fights = phases * max(self._encounter_chances, default=0)
        in_encounters = max((int(fights * each.model.typical_steps) for each in self._battles.values()), default=0)
        return (
            phases + in_encounters + sum(task.model.typical_steps for task in self._tasks if isinstance(task, Hosted))
        )

    def start(self, now: Step) -> ExpeditionState:
        basics = self.set_out(now)
        party, farthest = (
            basics["party"],
            max((task.goal for task in self._tasks if isinstance(task, Travel)), default=0),
        )
        state = ExpeditionState(
            **basics,
            larder=self.supplies.larder(party, self.max_days, self._most_stock_in_a_day) if self.supplies else None,
            sleepers=Sleepers.start(
                self.rest, self.rest.named_values(self.roster, on_a_journey=True), party, self.max_days
            )
            if self.rest
            else None,
            task=np.zeros(now.size, int_type(len(self._tasks))),
            clock=np.zeros(now.size, int_type(self.max_days * PHASES_IN_A_DAY)),
            progress=np.zeros(
                now.size,
                int_type(
                    farthest + 3 * FULL_SPEED,
                    *(FULL_SPEED * task.slowness for task in self._tasks if isinstance(task, Travel)),
                ),
            ),
            bearings=Bearings(np.zeros(now.size, bool), *np.zeros((3, now.size), np.int8)),
            since_camp=SinceCamp.nothing(now),
            kept={},
            stage_outcomes={},
        )
        for task in self._tasks:
            task.prepare(state, now)
        for battle in self._battles.values():
            battle.prepare(state, now)
        self._skip_stages(state, now, now.live)
        return state

    @property
    def _most_stock_in_a_day(self) -> int:
        foraged = max(foragers.most_in_all for foragers, _ in self._routine.foragers)
        from_tasks = max((task.most_stock_in_a_day for task in self._tasks), default=0)
        return PHASES_IN_A_DAY * (foraged + from_tasks + events.largest(self.events.encounter, "stock"))

    def step(self, state: ExpeditionState, now: Step) -> None:
        for number, phase in enumerate(self.day, 1):
            self._tell_phase(state, now, number, phase)
            met = self._encounter(state, now.within(f"phase {number}"))
            now.end("wiped_out", state.party.wiped_out)
            if phase == "advance":
                self._advance(state, now)
            elif phase == "forage":
                self._routine.forage(state, now.within(f"forage {self.day[:number].count(phase)}"))
            pass_a_phase_lost(state)
            if phase == "camp":
                self._routine.camp(state, now, met, self._days_left(state))
            if state.resources:
                # Eight hours leave room for a short rest.
                state.resources.restore("long_rest" if phase == "camp" else "short_rest")
            now.end("wiped_out", state.party.wiped_out)
        self.end_day(state, now, state.task == len(self._tasks))

    def _tell_phase(self, state: ExpeditionState, now: Step, number: int, phase: str) -> None:
        if now.tracing:
            doing = (
                phase
                if phase != "advance"
                else self._tasks[place].label
                if (place := int(state.task[0])) < len(self._tasks)
                else "nothing left to do"
            )
            now.log(
                True,
                "Phase {number}: {doing}{lost}.",
                number=number,
                doing=doing,
                lost=", still lost" * bool(state.bearings.lost[0]),
            )

    def _encounter(self, state: ExpeditionState, now: Step) -> Mask:
        met, table = np.zeros(now.size, bool), self.events.encounter
        for chance, here in self._encounter_chances.items():
            met |= both(now.again().chance("encounter", chance) & now.live, here.at(state.task))
        state.counts["encounters"] += ones(met)
        now.log(met, "An encounter.")
        drawn = events.entries_drawn(now, "which encounter", table, met)
        effects = events.effects_of(now, "encounter", table, drawn, len(self.roster))
        events.befall(state.party, now, effects)
        state.gain(now, effects)
        for place in (place for place in drawn if place in self._battles):
            if (trials := drawn[place][~state.party.wiped_out[drawn[place]]]).size:
                self._battles[place].fight(state, now, trials, f"day {now.number} encounter")
        return met

    def _advance(self, state: ExpeditionState, now: Step) -> None:
        done = np.zeros(now.size, bool)
        for place in range(int(state.task.min()), min(int(state.task.max()) + 1, len(self._tasks))):
            if (here := now.live & (state.task == place)).any():
                done |= self._tasks[place].advance(state, now, here)
        state.task += ones(done)
        state.clock = (state.clock + 1) * ones(~done)
        state.progress *= ones(~done)
        state.bearings.oriented &= ~done
        self._skip_stages(state, now, done)

    def _skip_stages(self, state: ExpeditionState, now: Step, arriving: Mask) -> None:
        stages = self._itinerary.stages
        for place, stage in enumerate(stages):
            if (when := self.plan[stage].when) and place == stages.index(stage):
                reaches = arriving & (state.task == place)
                skips = reaches ^ when.narrow(reaches, self._names(state, now))
                now.log(skips, "Skipped: {label}.", label=self._tasks[place].label)
                state.task += ones(skips) * state.task.dtype.type(stages.count(stage))

    def _names(self, state: ExpeditionState, now: Step) -> Names:
        party = state.party
        names: dict[str, Any] = {"day": now.number, **party.outcomes(), "hp": total(party.hp, self.roster.most_hp)}
        return names | state.stage_outcomes | (state.larder.gauges(party) if state.larder else {})

    def _days_left(self, state: ExpeditionState) -> Ints:
        if not self.supplies or self.supplies.burn != "early":
            return np.ones(1, np.int8)
        later = self._phases_from.at(state.task + 1)
        phases = np.maximum(self._phases_from.at(state.task) - state.clock, later)
        return at_least(-(-phases // self.day.count("advance")), 0) + 1

    def outcomes(self, state: ExpeditionState, now: Step) -> Readings:
        party = state.party
        outcomes = (
            self.journey_outcomes(state, now)
            | {"hp": total(party.hp, self.roster.most_hp)}
            | party.each("hp", party.hp)
        )
        for part in (state.larder, state.sleepers):
            outcomes |= part.outcomes(party) if part else {}
        return outcomes | state.stage_outcomes

    def gauges(self, state: ExpeditionState) -> Readings:
        party = state.party
        gauges: dict[str, Array] = {"plan_finished": state.task == len(self._tasks), **party.gauges()}
        gauges |= state.larder.gauges(party) if state.larder else {}
        return gauges | (party.each("ceiling", state.sleepers.ceiling) if state.sleepers else {})

    def phrases(self) -> dict[str, str]:
        return super().phrases() | self.journey_phrases()

    def notes(self) -> list[str]:
        notes = self.supplies.supply_notes(bool(self._routine.foragers[0][0].rows)) if self.supplies else []
        notes += self.rest.rest_notes(self.roster) if self.rest else []
        if self.events.encounter and not self._encounter_chances:
            notes.append("There are no encounters, since encounter_chance is 0.")
        if any(stage.mounted and not stage.road for stage in self.plan):
            notes.append("Mounts are faster only on a road.")
        if any(stage.road and stage.navigation_dc is not None for stage in self.plan):
            notes.append("Nobody gets lost on a road, so its navigation_dc is not rolled.")
        return notes + [f"{label}: {note}" for label, model in self._hosted_models for note in model.notes()]

    def extra_json(self) -> dict[str, Any]:
        lists = [model.extra_json().get("not_played") for _, model in self._hosted_models]
        if all(each is None for each in lists):
            return {}
        return {"not_played": {name: features for each in lists for name, features in (each or {}).items()}}

    def sheets(self) -> Sheets:
        tasks = [
            {
                "stage": place,
                "kind": task.stage.kind,
                "what": task.label,
                "usual phases": task.usual_phases,
                "when": str(self.plan[place].when or ""),
            }
            for place, task in zip(self._itinerary.stages, self._tasks, strict=True)
        ]
        sheets = {
            "Party": provisioning_sheet(self.roster),
            "Plan": tasks,
            "Encounters": events.sheet(self.events.encounter),
        }
        for label, model in self._hosted_models:
            sheets |= {f"{label}: {title}": rows for title, rows in model.sheets().items() if title != "Party"}
        return sheets

    def diagram(self) -> Diagram | None:
        return self.caves.diagram(self._itinerary.tunnels) if self.caves else None
