"""A map as plain data: what a model can offer to have drawn."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable


@dataclass(frozen=True)
class Place:
    name: str
    stratum: int


@dataclass(frozen=True)
class Link:
    ends: tuple[str, str]
    # The height of its mouth in each place.
    heights: tuple[int, int]
    label: str
    # Any of "narrow", "wide", "hidden", "difficult" and "dangerous".
    kinds: frozenset[str]
    on_route: bool


@dataclass(frozen=True)
class Diagram:
    places: list[Place]
    links: list[Link]


@runtime_checkable
class Drawable(Protocol):
    def diagram(self) -> Diagram | None: ...
