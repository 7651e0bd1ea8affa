"""What matters most, in words, tables and plain data."""

from simkit.present import measures, wording
from simkit.present.data import Record, interval
from simkit.present.document import Document, Heading, Paragraph, Table, notes_section
from simkit.present.wording import counted, listed, sentence
from simkit.studies.sensitivity import Effect, Influence, Sensitivity


def document(study: Sensitivity) -> Document:
    parts: Document = [Heading(wording.title_of(study.model)), Paragraph(small_print(study), aside=True)]
    parts += [Paragraph(" ".join(findings(study))), *tables(study)]
    return parts + notes_section(notes(study))


def small_print(study: Sensitivity) -> str:
    return (
        f"{counted(study.sample.trials, 'trial')} of each step, on the same dice, seed {study.sample.seed}. "
        "Each ± or range is a 95% interval."
    )


def findings(study: Sensitivity) -> list[str]:
    name = measures.named(study.model, study.measure)
    opening = sentence(f"{name} is {measures.value(study.baseline, study.measure, study.is_chance)} as things stand")
    return [opening, ranking(study, "it")]


def ranking(study: Sensitivity, name: str) -> str:
    clear = [influence for influence in study.influences if influence.largest.is_clear]
    if not clear:
        return f"No single step of any number moves {name} clearly."
    told = [
        f"{each.key} {step_of(each.largest)} ({_change(study, each.largest)}{' points' * study.is_chance})"
        for each in clear[:3]
    ]
    return f"Of single steps, {name} is moved most by {listed(told)}."


def step_of(effect: Effect) -> str:
    first, *others = effect.nudge.steps
    return f"{first:+,g}" + (f" to {others[-1]:+,g}" if others else "")


def _change(study: Sensitivity, effect: Effect | None) -> str:
    if not effect:
        return "out of range"
    return measures.change(effect.change, study.measure, study.is_chance) if effect.changed_a_trial else "no change"


def tables(study: Sensitivity, most: int | None = None) -> Document:
    mattering = [influence for influence in study.influences if influence.matters]
    rows = [
        [each.key, step_size(each), _change(study, each.down), _change(study, each.up)] for each in mattering[:most]
    ]
    title = f"The change in {study.measure}{', in points' * study.is_chance}"
    parts: Document = [Table(title, ["number", "step", "one step down", "one step up"], rows)] if rows else []
    if smaller := mattering[len(rows) :]:
        parts.append(Paragraph(f"Smaller still: {measures.some((each.key for each in smaller), 12)}.", aside=True))
    if idle := [influence.key for influence in study.influences if not influence.matters]:
        parts.append(
            Paragraph(f"Changed {study.measure} in no trial: {measures.some(idle, most or len(idle))}.", aside=True)
        )
    return parts


def step_size(influence: Influence) -> str:
    return step_of(influence.largest).replace("+", "").replace("-", "")


def notes(study: Sensitivity) -> list[str]:
    cut_short = f"Interrupted: only {counted(len(study.influences), 'number')} had been tried, some perhaps in part."
    return [cut_short] * study.interrupted + study.model.notes()


def plain(study: Sensitivity) -> Record:
    def effect(each: Effect | None) -> Record | None:
        return {"steps": each.nudge.steps, **interval(each.change), "clear": each.is_clear} if each else None

    return measures.about(study.model, study.sample, study.interrupted) | {
        "measure": study.measure.text,
        "baseline": interval(study.baseline),
        "keys": [{"key": each.key, "down": effect(each.down), "up": effect(each.up)} for each in study.influences],
        "notes": notes(study),
    }


def records(study: Sensitivity) -> list[Record]:
    return [
        {"key": each.key, "step": effect.nudge.steps[-1], **interval(effect.change), "clear": effect.is_clear}
        for each in study.influences
        for effect in each.effects
    ]
