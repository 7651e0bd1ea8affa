"""A crossing of the Netherworld, by the rules of another game."""

from simkit.models.netherworld.model import Netherworld

__all__ = ["Netherworld"]
