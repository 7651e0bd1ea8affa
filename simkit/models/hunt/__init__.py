"""Hunting a quarry that can notice, run, hide and strike back."""

from simkit.models.hunt.model import Hunt

__all__ = ["Hunt"]
