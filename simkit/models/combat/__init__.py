"""Fifth-edition combat, with momentum."""

from simkit.models.combat.model import Combat

__all__ = ["Combat"]
