"""One trial's story."""

import math
from itertools import groupby

from simkit.present import wording
from simkit.present.data import Record
from simkit.present.document import Document, Heading, Lines, Paragraph, Table
from simkit.studies.trace import Trace
from simkit.version import __version__


def document(trace: Trace) -> Document:
    model = trace.model
    small_print = f"{model.name}, trial {trace.trial} of seed {trace.seed}."
    parts: Document = [Heading(wording.title_of(model)), Paragraph(small_print, aside=True), *steps(trace)]
    return [*parts, Paragraph(ending(trace)), Table("Outcomes", ["", "value"], outcome_rows(trace))]


def steps(trace: Trace) -> Document:
    return [
        Lines(f"{trace.model.step_name.capitalize()} {step}" if step else "Start", [line.text for line in lines])
        for step, lines in groupby(trace.story, key=lambda line: line.step)
    ]


def ending(trace: Trace) -> str:
    phrase = trace.model.phrases().get(trace.ending)
    return f"It ends {trace.ending}: {phrase}." if phrase else f"It ends {trace.ending}."


def outcome_rows(trace: Trace) -> list[list[str]]:
    return [
        [name, ("yes" if value else "no") if isinstance(value, bool) else wording.number(value)]
        for name, value in _outcomes(trace).items()
        if name not in trace.model.endings
    ]


def plain(trace: Trace) -> Record:
    return {
        "model": trace.model.name,
        "trial": trace.trial,
        "seed": trace.seed,
        "version": __version__,
        "ending": trace.ending,
        "story": records(trace),
        "outcomes": _outcomes(trace),
    }


def records(trace: Trace) -> list[Record]:
    return [line._asdict() for line in trace.story]


def _outcomes(trace: Trace) -> Record:
    return {name: None if math.isnan(value) else value for name, value in trace.outcomes.items()}
