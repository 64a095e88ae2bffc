"""Cuts a game's recording for download, so that it reveals no piece that could still be played.

Pieces stay on the pads when a round is voided, undone or abandoned, and `deal` plays them as they stand, even
in the next game. They are a secret until each of their seats has been in a later showdown.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from controller.journal.reading import Reader, intact_steps
from controller.rules import Library
from controller.table.playback import Playback
from controller.table.recordings import GameRecordings
from controller.views.game_history import GameHistory, history_of
from firmware_bridge.recordings import Entry, Header, RecordingError, to_text, with_stand_ins
from web_display.contract.services import MalformedError, NotNowError

_UID = re.compile("[0-9A-F]{8,}")
# Any other key of the header may tell where pieces stood before the recording began.
_NAME_NO_PIECE = ("rules", "habits")


def for_download(
    recordings: GameRecordings, reader: Reader, number: int, game: GameHistory
) -> Iterator[str] | None:
    """The lines of a finished game's recording, with stand-in UIDs; or None if it is not kept."""
    if _all_seats_shown_since(reader, number, game):
        return recordings.shared(number)
    first, second = recordings.read(number), recordings.read(number)
    if first is None or second is None:
        return None
    header, entries = second
    shown = _entries_shown(*first, game)
    if not shown:
        extra = {key: value for key, value in header.extra.items() if key in _NAME_NO_PIECE}
        header = replace(header, extra=extra)
    header, entries = with_stand_ins(header, _cut(entries, shown))
    return (to_text(item) for part in ([header], entries) for item in part)


def _all_seats_shown_since(reader: Reader, number: int, game: GameHistory) -> bool:
    seats = {*game.end.seated, *game.end.moves.values()}
    for each in range(number + 1, reader.newest() + 1):
        later = history_of(intact_steps(reader.rows(each)))
        seats -= {seat for finished in (later.rounds if later else ()) for seat in finished.play.hands()}
    return not seats


def _entries_shown(header: Header, entries: Iterable[Entry], game: GameHistory) -> int:
    """How many entries lead up to the last showdown that turned up every piece read since its deal.

    Any other piece may belong to a new deal, begun before the table knew that the round was over.
    The journal must agree on the showdown, in case the replay goes differently.
    """
    try:
        playback = Playback(header, Library.shipped(), lambda ms, view: None)
    except RecordingError:
        return 0
    showdowns = [finished.play for finished in game.rounds]
    read: set[str] = set()
    shown = 0
    for count, entry in enumerate(entries, 1):
        before = playback.table.match
        with suppress(MalformedError, NotNowError):
            playback.play(entry)
        match = playback.table.match
        if match is None or before is None:
            continue
        if match.deals != before.deals:
            read.clear()
        read.update(uid for uid in _UID.findall((entry.line or "").upper()) if uid in header.pieces)
        ended = not match.game.open and (match.game.play != before.game.play or match.deals != before.deals)
        if ended and match.game.play in showdowns and not match.named:
            # A piece that the referee entered has no tag in the round, but is shown with it.
            entered = {piece for tag, piece in match.pieces.items() if tag not in header.pieces}
            if all(uid in match.tags or header.pieces[uid] in entered for uid in read):
                shown = count
    return shown


def _cut(entries: Iterable[Entry], shown: int) -> Iterator[Entry]:
    """The first entries, and of the rest only how the game began and ended."""
    last_ms = 0  # Those are moved up, or a replay would take the gap for a silent hub.
    for count, entry in enumerate(entries, 1):
        if count <= shown:
            last_ms = entry.ms
            yield entry
        elif (entry.command or {}).get("do") in ("start", "abandon"):
            yield entry._replace(ms=last_ms)
