"""A chase's runners and track as they will be played."""

from collections.abc import Sequence
from typing import Any

from simkit.models.base import Sheets
from simkit.models.chase.side import Side
from simkit.models.chase.terms import Terms


def chase_sheets(terms: Terms, sides: Sequence[Side]) -> Sheets:
    runners = [
        {
            "name": name,
            "side": side.name,
            "hp": each.hp.written,
            "exhaustion": each.exhaustion,
            "strategy": str(strategy),
        }
        for side in sides
        for name, each, strategy in zip(side.roster.names, side.roster, side.strategies, strict=True)
    ]
    track, obstacles = terms.track, []
    for place, card in enumerate(track.cards):
        on_tough_path = place >= track.lap
        if card.short_cut or (on_tough_path and card is track.cards[place - track.lap]):
            continue
        for tough, obstacle in enumerate(card.obstacles):
            row: dict[str, Any] = {
                "card" if track.shuffled else "position": f"{place % track.lap}{' (tough path)' * on_tough_path}",
                "obstacle": ": ".join(filter(None, ("tough" if tough else "easy", obstacle.name or card.stretch.name))),
                "check": f"{' or '.join(obstacle.skill)} DC {obstacle.dc + terms.dc_shift}"
                if obstacle.dc is not None
                else "",
                "damage": obstacle.damage.written or "",
            }
            if track.fights:
                row["fight"] = ", ".join(f"{each.count}x {each.name or 'foe'}" for each in obstacle.fight)
            for side in sides:
                chances = side.chances[tough].values[:, place]
                row[f"{side.name} chances"] = " ".join(f"{chance:.0%}" for chance in chances)
            obstacles.append(row)
    return {"Runners": runners, "Track, with each runner's chance to pass": obstacles}
