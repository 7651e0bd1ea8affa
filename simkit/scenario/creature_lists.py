"""A side as people say it: `fighter 5, 2x rogue 4`, or `ogre, 4 goblins`."""

import re
from collections.abc import Collection
from typing import Any

from simkit.errors import InputError, quoted, unknown
from simkit.parsing import check_size

_COUNT = re.compile(r"(\d{1,9}) ?[x×*]? (.+)|(\d{1,9})[x×](\D.*)")
_COUNT_AFTER = re.compile(r"(.+?) ?\(?[x×] ?(\d{1,9})\)?")
_LEVEL = re.compile(r"(?:(?:level|lvl|lv|l) ?(\d{1,4}) )?([a-z][a-z' -]*?)s?(?: ?(?:level|lvl|lv)? ?(\d{1,4}))?")


def creatures_in(text: str, classes: Collection[str]) -> list[dict[str, Any]]:
    """A class needs a level. Any other name is a monster's."""
    check_size(text)
    # A comma also stands inside a name such as "Werewolf, Hybrid Form".
    items = [item.strip() for item in re.split(r"(?i)[,;+](?! *\w+ form\b)| and ", text) if item.strip()]
    if not items:
        raise InputError('must name at least one creature, as in "fighter 3, 2x rogue 3" or "ogre, 4x goblin"')
    return [_creature(" ".join(item.split()), classes) for item in items]


def _creature(item: str, classes: Collection[str]) -> dict[str, Any]:
    count = 1
    if found := _COUNT.fullmatch(item.replace("X ", "x ", 1)):
        count, item = int(found[1] or found[3]), found[2] or found[4]
    elif found := re.fullmatch(rf"(?=.* \(?[x×]){_COUNT_AFTER.pattern}", item):
        count, item = int(found[2]), found[1]
    keys: dict[str, Any] = {"count": count} if count != 1 else {}
    found = _LEVEL.fullmatch(item.lower())
    if found and (level := found[1] or found[3]):
        if found[2] not in classes:
            raise InputError(f"{unknown('class', found[2], classes)} For several of a monster, write 3x {found[2]}")
        return {"class": found[2], "level": int(level)} | keys
    if found and found[2] in classes and found[2] != "druid":
        raise InputError(f"{quoted(item)} needs a level, as in {quoted(found[2] + ' 3')}")
    return {"monster": item} | keys
