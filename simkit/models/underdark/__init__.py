"""Miles of tunnels, in which every wrong turn costs hours."""

from simkit.models.underdark.model import Underdark

__all__ = ["Underdark"]
