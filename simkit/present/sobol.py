"""Sobol indices in words, tables and plain data."""

from simkit.engine.estimates import Estimate
from simkit.present import measures, wording
from simkit.present.data import Record, interval
from simkit.present.document import Document, Heading, Paragraph, Table, notes_section
from simkit.present.wording import counted, sentence
from simkit.studies.sobol import Sobol

# Past this share of the variance, the dice's own noise is worth a warning.
_NOISY = 0.01


def document(study: Sobol) -> Document:
    small_print = (
        f"{counted(study.points, 'point')} of {counted(study.sample.trials, 'trial')} each, on the same dice, "
        f"seed {study.sample.seed}. Each ± is a 95% interval."
    )
    top = study.indices[0]
    extremes = (f"{each:.1%}" if study.is_chance else f"{each:,.4g}" for each in (study.least, study.most))
    opening = (
        sentence(
            f"over the points played, {measures.named(study.model, study.measure)} runs from {' to '.join(extremes)}"
        )
        + f" {top.key} accounts for {share(top.first_order)} of its variance alone,"
        + f" and for {share(top.total)} together with the other keys."
    )
    rows = [[each.key, share(each.first_order), share(each.total)] for each in study.indices]
    legend = "A key's total counts its interactions with the others, so the totals can add up to more than 100%."
    parts: Document = [Heading(wording.title_of(study.model)), Paragraph(small_print, aside=True), Paragraph(opening)]
    parts += [Table("Sobol indices", ["key", "alone", "total"], rows), Paragraph(legend, aside=True)]
    return parts + notes_section(notes(study))


def share(found: Estimate) -> str:
    return f"{found.mean:z.1%} ± {max(100 * (found.margin or 0), 0.1):.1f}" if found.margin else f"{found.mean:z.0%}"


def notes(study: Sobol) -> list[str]:
    noisy = f"The dice's own noise is {study.noise:.0%} of the variance and counts as the keys'. Play more trials."
    return [noisy] * (study.noise > _NOISY) + study.model.notes()


def plain(study: Sobol) -> Record:
    indices = [
        {"key": each.key, "first_order": interval(each.first_order), "total": interval(each.total)}
        for each in study.indices
    ]
    return measures.about(study.model, study.sample, False) | {
        "measure": study.measure.text,
        "points": study.points,
        "sobol": indices,
        "notes": notes(study),
    }


def records(study: Sobol) -> list[Record]:
    return [
        {"key": each.key, "index": kind, **interval(found)}
        for each in study.indices
        for kind, found in (("first_order", each.first_order), ("total", each.total))
    ]
