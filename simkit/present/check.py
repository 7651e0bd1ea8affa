"""Checks and drift in words, tables and plain data."""

from collections import Counter

from simkit.engine.estimates import estimate
from simkit.present import measures, wording
from simkit.present.data import Record
from simkit.present.document import Document, Heading, Paragraph, Table, notes_section
from simkit.present.wording import counted, listed, mean_of
from simkit.studies.baseline import Drift
from simkit.studies.check import Audit, Checked
from simkit.studies.goals import Judgement, Verdict
from simkit.version import __version__

_COUNTED = {
    Verdict.PASS: ("passes", "pass"),
    Verdict.FAIL: ("fails", "fail"),
    Verdict.TOO_CLOSE: ("is too close to call", "are too close to call"),
}


def document(audit: Audit) -> Document:
    parts: Document = []
    for checked in audit.scenarios:
        parts += [
            Heading(wording.title_of(checked.model)),
            Paragraph(small_print(checked), aside=True),
            *tables(checked),
        ]
        parts += notes_section(notes(checked) + checked.model.notes())
    if audit.drifts:
        rows = [[each.label, each.outcome or "", *_then_and_now(each)] for each in audit.drifts]
        parts.append(Table(f"Drift from {audit.baseline}", ["scenario", "outcome", "saved", "now"], rows, 2))
    return [*parts, Paragraph(" ".join(findings(audit)))]


def small_print(checked: Checked) -> str:
    trials = counted(checked.sample.trials, "trial")
    return f"{checked.label}, {trials}, seed {checked.sample.seed}. Each ± or range is a 95% interval."


def name_of(judgement: Judgement) -> str:
    return f"{judgement.goal.name}: {judgement.goal}" if judgement.goal.name else judgement.goal.text


def tables(checked: Checked) -> Document:
    rows = [[str(each.verdict), name_of(each), measures.found(each)] for each in checked.judgements]
    return [Table("Verdicts", ["verdict", "goal", "found"], rows, 2) if rows else Paragraph("It has no checks.")]


def notes(checked: Checked) -> list[str]:
    remarks = []
    for each in checked.judgements:
        if 0 < each.trials < checked.sample.trials:
            remarks.append(
                f"{measures.subject(each)} rests on the {counted(each.trials, 'trial')} that give it a value."
            )
        if each.verdict == Verdict.TOO_CLOSE:
            remarks.append(f"{each.goal.name or each.goal}: {measures.advice(each)}")
    return list(dict.fromkeys(remarks))


def findings(audit: Audit) -> list[str]:
    sentences = []
    if counts := Counter(judgement.verdict for judgement in audit.judgements):
        told = [
            f"{counts[verdict]:,} {verbs[counts[verdict] > 1]}"
            for verdict, verbs in _COUNTED.items()
            if counts[verdict]
        ]
        sentences.append(f"Of {counted(counts.total(), 'check')}, {listed(told)}.")
    if audit.interrupted:
        return [
            *sentences,
            "Interrupted: these verdicts are from the trials that had finished, and no baseline was used.",
        ]
    if audit.updated:
        sentences.append(f"The results are saved in {audit.baseline}.")
    elif audit.drifts:
        sentences.append(f"The results have drifted from {audit.baseline}. If that is meant, save them with --update.")
    elif audit.baseline:
        sentences.append(f"Nothing has drifted from {audit.baseline}.")
    return sentences


def _then_and_now(drift: Drift) -> tuple[str, str]:
    if not drift.before:
        return "nothing", "played"
    mean = drift.before.mean
    saved = wording.UNDEFINED if mean is None else f"{100 * mean:.4g}%" if drift.before.yes_no else f"{mean:,.5g}"
    if not drift.now:
        return saved, "no such outcome"
    return saved, mean_of(drift.now) + ", with another spread" * drift.in_spread


def _drift(drift: Drift) -> Record:
    now = drift.now and estimate(drift.now).mean
    return {
        "outcome": drift.outcome,
        "saved": drift.before and drift.before.mean,
        "mean": now,
        "in_spread": drift.in_spread,
    }


def plain(audit: Audit) -> Record:
    scenarios = [
        {"label": each.label}
        | measures.about(each.model, each.sample, audit.interrupted)
        | {
            "checks": [measures.judged(judgement) for judgement in each.judgements],
            "notes": notes(each) + each.model.notes(),
        }
        for each in audit.scenarios
    ]
    return {
        "verdict": str(audit.verdict),
        "version": __version__,
        "interrupted": audit.interrupted,
        "scenarios": scenarios,
        "baseline": audit.baseline,
        "updated": audit.updated,
        "drift": [{"label": each.label} | _drift(each) for each in audit.drifts],
    }


def records(audit: Audit) -> list[Record]:
    rows = [
        {"scenario": each.label} | measures.judged(judgement) | each.sample.model_dump()
        for each in audit.scenarios
        for judgement in each.judgements
    ]
    drifted = {"goal": "no drift", "verdict": "updated" if audit.updated else str(Verdict.FAIL)}
    return rows + [{"scenario": each.label} | drifted | _drift(each) for each in audit.drifts]
