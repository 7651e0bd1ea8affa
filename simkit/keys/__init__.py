"""The keys of a scenario: tables of them, their types, and paths into them."""

from simkit.keys.params import Params
from simkit.keys.types import (
    AnyCase,
    Chance,
    ConditionKey,
    Count,
    DiceKey,
    Label,
    Natural,
    OneOrMany,
    Real,
    StepLimit,
    Whole,
    word,
)

__all__ = [
    "AnyCase",
    "Chance",
    "ConditionKey",
    "Count",
    "DiceKey",
    "Label",
    "Natural",
    "OneOrMany",
    "Params",
    "Real",
    "StepLimit",
    "Whole",
    "word",
]
