"""Removes from a journal what the console may not know: every piece dealt since the last finished round.

Removing the open round is not enough. A deal that was undone, voided or abandoned may still be on the pads,
and become the next one.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import takewhile

from controller.game import facts
from controller.game.match import Match, apply, close_step
from controller.journal.schema import Row

LATEST_GAMES = 100  # No deal stays on the pads for longer.

# Any other kind of fact may reveal a piece.
_NamesNoPiece = facts.Notice | facts.Told | facts.Stood | facts.Swapped | facts.Cleared | facts.Unnamed
_Position = tuple[int, int]  # a step's number, and a fact's within it


def without_hidden_pieces(games: Iterable[list[Row]]) -> Iterator[list[Row]]:
    """The same games, with the latest cut short. An unfinished one then waits for a deal."""
    latest: list[list[Row]] = []
    for rows in games:
        latest.append(rows)
        if len(latest) > LATEST_GAMES:
            yield latest.pop(0)
    for index in reversed(range(len(latest))):
        end = _last_round_end(latest[index])
        latest[index] = _cut([_without_next_deal(row) for row in latest[index]], end or (0, 1))
        if end is not None:
            break
    yield from latest


def counts_only(tally: bytes) -> bytes:
    """A museum's file without its record of when each piece was last read."""
    try:
        book = json.loads(tally)
        return json.dumps({key: book[key] for key in ("museum", "days")}).encode()
    except (ValueError, LookupError, TypeError):
        return b"{}"


def _last_round_end(rows: list[Row]) -> _Position | None:
    """The position just after the fact that last ended a round by play."""
    end = None
    match: Match | None = None
    for row in rows:
        before, step = match, row.step()
        for index, fact in enumerate(step):
            was_open = isinstance(fact, facts.Dealt | facts.Lost) or _is_open(match)
            match = apply(match, fact)
            if was_open and not _is_open(match) and not isinstance(fact, facts.Undone | facts.Redealt):
                end = row.n, index + 1
        match = match and close_step(before, match, step)
    return end


def _without_next_deal(row: Row) -> Row:
    """Drop what was noted on a cleared table, or named: it may be the first pieces of the next deal."""
    step = row.step()
    public = tuple(facts.Noted() if _may_hold_next_deal(fact) else fact for fact in step)
    return row if public == step else Row.of(row.game, row.n, row.version, row.at, row.command, public)


def _may_hold_next_deal(fact: facts.Fact) -> bool:
    noted = isinstance(fact, facts.Noted) and bool(fact.unsure or any(sign.lull for sign in fact.signs))
    return noted or isinstance(fact, facts.Identified)


def _names_no_piece(fact: facts.Fact) -> bool:
    return isinstance(fact, _NamesNoPiece) and not isinstance(fact, facts.Accepted)


def _is_open(match: Match | None) -> bool:
    return match is not None and match.game.in_round


def _cut(rows: list[Row], end: _Position) -> list[Row]:
    """All up to `end`, and from there up to the first fact that may reveal a piece."""
    kept, start = rows[: end[0]], end[1]
    for row in rows[end[0] :]:
        step = row.step()
        public = (*step[:start], *takewhile(_names_no_piece, step[start:]))
        if public != step:
            steps = [public] if public else []
            steps += [(facts.Abandoned(),)] if facts.Abandoned() in rows[-1].step() else []
            numbered = enumerate(steps, row.n)
            return kept + [Row.of(row.game, n, rows[-1].version, row.at, None, new) for n, new in numbered]
        kept, start = [*kept, row], 0
    return kept
