"""A ranking of maneuvers in words, a table and plain data."""

from dataclasses import dataclass
from functools import cached_property

from simkit.engine.estimates import Estimate, estimate
from simkit.present import run as run_view
from simkit.present import wording
from simkit.present.data import Record, interval
from simkit.present.document import Document, Heading, Paragraph, Table, notes_section
from simkit.present.wording import chance, difference, listed, spoken
from simkit.studies.ranking import Ranking, Standing
from simkit.version import __version__

# For each side, the outcomes that are its wins and its hit points.
GAINS = {"party": ("won", "hp"), "foes": ("lost", "foe_hp")}


@dataclass(frozen=True)
class View:
    ranking: Ranking
    side: str
    remarks: list[str]

    @property
    def gains(self) -> tuple[str, str]:
        return GAINS[self.side]

    @cached_property
    def leading_gain(self) -> str:
        """Wins, unless the fight is so one-sided that they tell few of the maneuvers apart."""
        clear = [sum(each.change[gain].excludes_zero for each in self.ranking.standings) for gain in self.gains]
        return self.gains[2 * clear[0] <= clear[1]]

    @cached_property
    def fired(self) -> list[Standing]:
        """The best for its points first."""

        def merit(standing: Standing) -> tuple[int, float]:
            order = ("hurts", "weak", "helps").index(self.verdict(standing))
            return order, standing.per_unit[self.leading_gain].mean or 0

        return sorted((each for each in self.ranking.standings if each.fired), key=merit, reverse=True)

    @property
    def never_fired(self) -> list[Standing]:
        return [each for each in self.ranking.standings if not each.fired]

    def verdict(self, standing: Standing) -> str:
        if not standing.fired:
            return "never fired"
        clear = next((each for each in map(standing.change.get, self.gains) if each and each.excludes_zero), None)
        return "weak" if clear is None else "helps" if (clear.mean or 0) > 0 else "hurts"

    def document(self) -> Document:
        run, (wins, hp) = self.ranking.baseline, self.gains
        rows = [
            [
                each.name,
                self.verdict(each),
                f"{each.cost.mean:.3g}",
                difference(each.change[wins], True),
                difference(each.per_unit[wins], True),
                difference(each.change[hp], False),
                difference(each.per_unit[hp], False),
            ]
            for each in self.fired
        ]
        headers = [
            "maneuver",
            "",
            "points a fight",
            "wins, in %",
            "for each point",
            "hit points left",
            "for each point",
        ]
        parts: Document = [
            Heading(wording.title_of(run.model)),
            Paragraph(run_view.small_print(run), aside=True),
            Paragraph(" ".join(self._findings())),
        ]
        parts += [Table(f"Each maneuver alone, for the {self.side}, against none", headers, rows, 2)] * bool(rows)
        if self.never_fired:
            names = ", ".join(each.name for each in self.never_fired)
            parts.append(Paragraph(f"Never fired, and so not known to be weak or strong: {names}."))
        return parts + notes_section(self.notes())

    def _findings(self) -> list[str]:
        wins, hp = self.gains
        outcomes, who = (
            self.ranking.baseline.ledger.outcomes,
            "the party wins" if self.side == "party" else "the foes win",
        )
        sentences = [f"With no maneuvers {who} {chance(estimate(outcomes[wins]))} of the time."]
        if self.fired and self.verdict(best := self.fired[0]) == "helps" and best.per_unit[hp].mean is not None:
            sentences.append(
                f"The best use of a point is {spoken(best.name)}: {difference(best.per_unit[wins], True)} "
                f"percentage points of wins and {difference(best.per_unit[hp], False)} hit points."
            )
        for verdict, words in (("weak", "No clear effect"), ("hurts", "Worse than nothing")):
            if names := [spoken(each.name) for each in self.fired if self.verdict(each) == verdict]:
                sentences.append(f"{words}: {listed(names)}.")
        return sentences

    def notes(self) -> list[str]:
        stopped = [wording.interruption(self.ranking.baseline.trials)] * self.ranking.interrupted
        return stopped + self.remarks + self.ranking.baseline.model.notes()

    def _figures(self, standing: Standing) -> dict[str, Estimate]:
        wins, hp = self.gains
        return {
            "points": standing.cost,
            "wins": standing.change[wins],
            "wins_per_point": standing.per_unit[wins],
            "hp": standing.change[hp],
            "hp_per_point": standing.per_unit[hp],
        }

    def records(self) -> list[Record]:
        return [
            {"maneuver": each.name, "verdict": self.verdict(each)}
            | {
                f"{name}{suffix}": getattr(found, part)
                for name, found in self._figures(each).items()
                for suffix, part in (("", "mean"), ("_low", "low"), ("_high", "high"))
            }
            for each in (*self.fired, *self.never_fired)
        ]

    def plain(self) -> Record:
        run = self.ranking.baseline
        return {
            "model": run.model.name,
            "trials": run.trials,
            "seed": run.seed,
            "version": __version__,
            "interrupted": self.ranking.interrupted,
            "side": self.side,
            "baseline": {gain: interval(estimate(run.ledger.outcomes[gain])) for gain in self.gains},
            "maneuvers": [
                {"maneuver": each.name, "verdict": self.verdict(each)}
                | {name: interval(found) for name, found in self._figures(each).items()}
                for each in (*self.fired, *self.never_fired)
            ],
            "notes": self.notes(),
            **run.model.extra_json(),
        }
