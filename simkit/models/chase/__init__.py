"""Chases along a track of easy and tough obstacles."""

from simkit.models.chase.model import Chase

__all__ = ["Chase"]
