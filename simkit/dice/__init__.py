"""Dice expressions: `Dice.parse("4d6dl1")` is a plain value, and `sample` rolls it for many trials."""

from simkit.dice.expression import Dice
from simkit.dice.sampling import sample

__all__ = ["Dice", "sample"]
