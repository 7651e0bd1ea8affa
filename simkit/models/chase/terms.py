"""The rules of one chase that both sides run under."""

from dataclasses import dataclass

from simkit.models.chase.track import Track
from simkit.rules.exhaustion import ExhaustionRules
from simkit.rules.momentum import MomentumPool


@dataclass(frozen=True)
class Terms:
    track: Track
    length: int | None
    dc_shift: int
    pool: MomentumPool
    # Without momentum rules, the point from a tough success has to be spent at once, as a skip.
    must_spend: bool
    locked_tough: bool
    loses_turn_to_second_failure: bool
    exhaustion: ExhaustionRules
    # The goal, or with none in reach a position past any that a creature can get to.
    finish: int
