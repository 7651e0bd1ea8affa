"""What the code says about each key, for the manual and for new scenarios."""

import json
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter
from pydantic.fields import FieldInfo

from simkit.keys.params import Params


@dataclass(frozen=True)
class KeyInfo:
    key: str
    required: bool
    default: Any
    meaning: str


def keys_of(table: type[Params]) -> list[KeyInfo]:
    table.model_rebuild()
    return [
        KeyInfo(field.alias or name, field.is_required(), _default(field), " ".join((field.description or "").split()))
        for name, field in table.model_fields.items()
    ]


def _default(field: FieldInfo) -> Any:
    if field.is_required():
        return None
    adapter: TypeAdapter[Any] = TypeAdapter(field.rebuild_annotation())
    default = adapter.validate_python(field.get_default(call_default_factory=True))
    return adapter.dump_python(default, mode="json", by_alias=True, exclude_defaults=True)


def as_toml(value: Any) -> str:
    """Plain data as one line of TOML."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {as_toml(item)}' for key, item in value.items())} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value, ensure_ascii=False)
