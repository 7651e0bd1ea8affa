"""A comparison in words, tables and plain data."""

from simkit.engine.estimates import estimate, shared_among
from simkit.present import wording
from simkit.present.data import Record, all_stats, flat_stats, interval
from simkit.present.document import Document, Heading, Paragraph, Table, notes_section
from simkit.present.run import notes as run_notes
from simkit.present.wording import chance, counted, is_personal, listed, mean_of, phrase, spoken
from simkit.studies.compare import Comparison, Contrast
from simkit.studies.run import Run
from simkit.version import __version__

_MOST_SIDE_BY_SIDE = 4
_NO_DIFFERENCE = dict.fromkeys(("mean", "stderr", "low", "high"), 0.0)


def document(comparison: Comparison) -> Document:
    title = wording.title_of(comparison.baseline.model)
    parts: Document = [Heading(title), Paragraph(small_print(comparison), aside=True)]
    parts += [*map(Paragraph, findings(comparison)), *tables(comparison)]
    return parts + notes_section(notes(comparison))


def small_print(comparison: Comparison) -> str:
    trials, seed = counted(comparison.baseline.trials, "trial"), comparison.baseline.seed
    return f"{trials} of each, on the same dice, seed {seed}. Each ± or range is a 95% interval."


def tables(comparison: Comparison) -> Document:
    outcomes = _shown_outcomes(comparison)
    means = {label: [_mean(run, name) for name in outcomes] for label, run in comparison.runs.items()}
    parts: Document = [_table("Chances and means", outcomes, means)]
    if changed := [each for each in comparison.against_baseline.values() if not each.identical]:
        differences = {each.label: [_difference(each, name) for name in outcomes] for each in changed}
        parts.append(
            _table(f"Paired differences from {changed[0].other_label}, chances in points", outcomes, differences)
        )
    return parts


def _shown_outcomes(comparison: Comparison) -> list[str]:
    """Those about the whole party that are not 0 in every trial of every variant."""
    tallies = [item for run in comparison.runs.values() for item in run.ledger.outcomes.items()]
    seen = {name for name, tally in tallies if any(tally.counts) and not is_personal(name)}
    return [name for name in dict.fromkeys(name for name, _ in tallies) if name in seen]


def _table(title: str, outcomes: list[str], columns: dict[str, list[str]]) -> Table:
    if len(columns) > max(_MOST_SIDE_BY_SIDE, len(outcomes)):
        return Table(title, ["", *outcomes], [[label, *cells] for label, cells in columns.items()])
    return Table(title, ["", *columns], list(zip(outcomes, *columns.values(), strict=True)))


def _mean(run: Run, outcome: str) -> str:
    return mean_of(run.ledger.outcomes[outcome]) if outcome in run.ledger.outcomes else wording.UNDEFINED


def _difference(contrast: Contrast, outcome: str) -> str:
    if outcome not in contrast.gaps.differences:
        return wording.UNDEFINED
    return wording.difference(contrast.difference(outcome), contrast.run.ledger.outcomes[outcome].yes_no)


def findings(comparison: Comparison) -> list[str]:
    """A paragraph for each pair that differs, and one for each group that does not."""
    changed = [contrast for contrast in _contrasts(comparison) if not contrast.identical]
    return [_change(contrast, len(changed)) for contrast in changed] + _sameness(comparison)


def _contrasts(comparison: Comparison) -> list[Contrast]:
    """Those with the baseline; and among three variants, the last pair too, unless it only repeats one of those."""
    contrasts = list(comparison.against_baseline.values())
    if len(contrasts) == 2 and not any(contrast.identical for contrast in contrasts):
        contrasts += comparison.against_previous.values()
    return contrasts


def _change(contrast: Contrast, pairs: int) -> str:
    model = contrast.run.model
    watched = [name for name in (*model.endings, *model.headline) if name in contrast.gaps.differences]
    watched = watched or list(contrast.gaps.differences)
    # Many differences are looked at, so each has to clear a higher bar before a sentence calls it real.
    strict = shared_among(len(watched) * pairs)
    clear = [name for name in watched if contrast.difference(name, strict).excludes_zero]
    told = [name for name in clear if name in model.endings][:1] + [name for name in clear if name not in model.endings]
    if not told:
        return (
            f"{contrast.label} changes {counted(contrast.gaps.trials_that_differ, 'trial')}, but shows no clear "
            f"difference from {contrast.other_label} in {listed(watched)}."
        )
    clauses = "; ".join(_clause(contrast, name) for name in told[:2])
    return f"{contrast.label} differs from {contrast.other_label}: {clauses}."


def _clause(contrast: Contrast, outcome: str) -> str:
    after, before = (estimate(run.ledger.outcomes[outcome]) for run in (contrast.run, contrast.other))
    change = _difference(contrast, outcome)
    if contrast.run.ledger.outcomes[outcome].yes_no:
        how_often = f"{chance(after)} of the time, against {chance(before)}"
        return f"{phrase(contrast.run.model, outcome)} {how_often} ({change} points)"
    return f"mean {spoken(outcome)} {after.mean:,.2f}, against {before.mean:,.2f} ({change})"


def _sameness(comparison: Comparison) -> list[str]:
    groups: dict[str, list[Contrast]] = {}
    for contrast in _contrasts(comparison):
        if contrast.identical:
            groups.setdefault(contrast.other_label, []).append(contrast)
    unknown = "What differs between them never decided anything in these trials."
    paragraphs = []
    for first, same in groups.items():
        reasons = dict.fromkeys(each.other.model.why_identical(each.run.model) or unknown for each in same)
        labels = listed([first, *(each.label for each in same)])
        paragraphs.append(f"{labels} are identical: every trial came out the same. {' '.join(reasons)}")
    return paragraphs


def notes(comparison: Comparison) -> list[str]:
    labels_by_note: dict[str, list[str]] = {}
    for label, run in comparison.runs.items():
        for note in run_notes(run):
            labels_by_note.setdefault(note, []).append(label)
    return [wording.interruption(comparison.baseline.trials)] * comparison.interrupted + [
        note if len(labels) == len(comparison.runs) else f"{listed(labels)}: {note}"
        for note, labels in labels_by_note.items()
    ]


def plain(comparison: Comparison) -> Record:
    variants = [
        {
            "label": label,
            "scenario": run.model.filled_in(),
            "outcomes": all_stats(run.ledger.outcomes),
            "identical": _is_identical(comparison, label),
            "difference": _differences(comparison, label),
            **run.model.extra_json(),
        }
        for label, run in comparison.runs.items()
    ]
    return {
        "model": comparison.baseline.model.name,
        "trials": comparison.baseline.trials,
        "seed": comparison.baseline.seed,
        "version": __version__,
        "interrupted": comparison.interrupted,
        "variants": variants,
        "notes": _sameness(comparison) + notes(comparison),
        **comparison.baseline.model.extra_json(),
    }


def _is_identical(comparison: Comparison, label: str) -> bool:
    return label not in comparison.against_baseline or comparison.against_baseline[label].identical


def _differences(comparison: Comparison, label: str) -> dict[str, Record]:
    if contrast := comparison.against_baseline.get(label):
        return {name: interval(contrast.difference(name)) for name in contrast.gaps.differences}
    return dict.fromkeys(comparison.baseline.ledger.outcomes, _NO_DIFFERENCE)


def records(comparison: Comparison) -> list[Record]:
    rows = []
    for label, run in comparison.runs.items():
        differences, identical = _differences(comparison, label), _is_identical(comparison, label)
        for name, tally in run.ledger.outcomes.items():
            paired = {f"difference_{key}".removesuffix("_mean"): gap for key, gap in differences.get(name, {}).items()}
            rows.append({"variant": label, "outcome": name, **flat_stats(tally), **paired, "identical": identical})
    return rows
