"""A scenario at every combination of some values."""

import json
import math
from collections.abc import Iterable, Mapping
from itertools import islice, product
from typing import Any

from simkit.errors import InputError


def combinations(vary: Mapping[str, Iterable[Any]], most: int) -> list[dict[str, Any]]:
    """The changes that make each point. The last path varies fastest."""
    values = {}
    for path, given in vary.items():
        if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
            raise InputError("needs a list of values to try", (path,))
        values[path] = [each.item() if hasattr(each, "item") else each for each in islice(given, most + 1)]
        if not values[path]:
            raise InputError("needs at least one value to try", (path,))
    if math.prod(map(len, values.values())) > most:
        raise InputError(f"this makes more than the limit of {most:,} combinations")
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]


def label(changes: Mapping[str, Any]) -> str:
    return ", ".join(f"{path}={shown(value)}" for path, value in changes.items())


def shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)
