"""Reads TOML, YAML and JSON as plain data."""

import json
import math
import tomllib
import warnings
from collections.abc import Callable
from datetime import date, time
from pathlib import Path
from typing import Any

from simkit import files, limits
from simkit.errors import InputError, KeyPath, quoted


def read_document(path: Path) -> Any:
    if (parse := _PARSERS.get(path.suffix.lower())) is None:
        raise InputError(f"cannot tell the format: the name must end in {', '.join(_PARSERS)}")
    return parsed(files.read_text(path), parse)


def parsed(text: str, parse: Callable[[str], Any]) -> Any:
    try:
        return _Plain().copy(parse(text), ())
    except RecursionError:
        raise InputError(f"lists and tables may be at most {limits.NESTING} deep") from None
    except InputError:
        raise
    except ValueError as error:
        too_long = "integer string conversion" in str(error)
        raise InputError("a number has too many digits" if too_long else f"cannot be read: {error}") from None


def parse_json(text: str) -> Any:
    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        keys: dict[str, Any] = {}
        for key, value in pairs:
            if key in keys:
                raise InputError(f"the key {quoted(key)} is given twice")
            keys[key] = value
        return keys

    return json.loads(text, object_pairs_hook=table)


def parse_toml(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at line ")
        if not place:
            raise
        line = int(place.split(",")[0])
        advice = {
            "Cannot overwrite a value": "this key is given twice",
            "Invalid value": "text must stand in straight quotes",
        }
        raise InputError(
            f"line {line}, {quoted(text.split(chr(10))[line - 1].strip())}: {advice.get(cause, cause)}"
        ) from None


def _parse_yaml(text: str) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    try:
        with warnings.catch_warnings(action="ignore"):
            return YAML(typ="safe", pure=True).load(text)
    except MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{line}{error.problem}") from None
    except (YAMLError, TypeError) as error:
        raise InputError(f"cannot be read: {' '.join(str(error).split())}") from None


_PARSERS = {".toml": parse_toml, ".yaml": _parse_yaml, ".yml": _parse_yaml, ".json": parse_json}
SUFFIXES = tuple(_PARSERS)


class _Plain:
    """Copies parsed data, and stops at YAML aliases that multiply or refer to themselves."""

    def __init__(self) -> None:
        self._values = 0

    def copy(self, value: Any, path: KeyPath) -> Any:
        self._values += 1
        if self._values > limits.FILE_VALUES:
            raise InputError(
                f"the file holds more than the limit of {limits.FILE_VALUES:,} values, counting each alias in full"
            )
        if len(path) > limits.NESTING:
            raise InputError(
                f"lists and tables may be at most {limits.NESTING} deep, and may not contain themselves", path[:1]
            )
        if isinstance(value, dict):
            return {str(key): self.copy(item, (*path, str(key))) for key, item in value.items()}
        if isinstance(value, list):
            return [self.copy(item, (*path, place)) for place, item in enumerate(value)]
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"{value} is not a number that can be played", path)
        if isinstance(value, int) and value.bit_length() > limits.SEED.bit_length():
            raise InputError("this number has too many digits", path)
        return str(value) if isinstance(value, date | time) else value
