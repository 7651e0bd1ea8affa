"""The whole wilderness game in one trial, with the party's state carried from each part to the next."""

from simkit.models.expedition.model import Expedition

__all__ = ["Expedition"]
