"""Records each recent game's hub lines and commands. `serve --record` shares only `header_of`."""

import os
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from controller.journal.reserve import is_nearly_full
from controller.journal.schema import STEP
from controller.rules import Library
from controller.table.core import TICK_MS, Table
from controller.table.learning import learned
from firmware_bridge.recordings import Entry, Header, RecordingError, read_recording, to_text, with_stand_ins

KEPT_GAMES = 20
MOST_BYTES = 16 << 20  # for one game, compressed
MOST_PARTS = 50
# Lines wait in memory until the game moves. A break whose compressed lines exceed this is left out.
MOST_WAITING = 512 << 10
# A game's recording begins this long before it, so that a replay knows what stood on the pads.
LEAD_IN_MS = 12_000

ANY_PART = "game-*-*.jsonl.gz"


def header_of(table: Table, resumed: bool) -> Header:
    """All that a replay needs besides the entries: house rules, and the game so far if it is `resumed`."""
    shipped = list(Library.shipped())
    stored = table.journal.last_game() if resumed else None
    extra: dict[str, Any] = {
        "rules": [rules.model_dump(mode="json") for rules in table.library if rules not in shipped],
        "journal": [] if stored is None else [STEP.dump_python(step, mode="json") for step in stored.steps],
        "buttons": table.journal.buttons if resumed else {},
        "stories": table.journal.stories if resumed else "",
        "habits": learned(table.habits),
        # Where the pieces stood when the game before this one ended.
        "bygone": sorted([seat, tag] for seat, tag in table.last_game_pieces),
    }
    pieces = {tag.uid: tag.piece for tag in table.tags}
    sets = {tag.uid: tag.set for tag in table.tags if tag.set}
    return Header(table.layout, pieces, sets, {key: value for key, value in extra.items() if value})


class GameRecordings:
    """Records each game, in a new file after each restart or long break.

    Entries are buffered in memory until the game takes a step. They are compressed and written by `flush`,
    between sweeps, since that work would hold up the view that is being sent to the screens.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lead_in: deque[Entry] = deque(maxlen=10_000)
        self._game: int | None = None
        self._steps = 0
        self._last_step_ms = 0  # the time of the last step
        self._attached_ms = 0
        self._origin = 0
        self._path: Path | None = None
        self._compressor = zlib.compressobj()
        self._waiting: list[Entry] = []  # yet to be compressed
        self._buffer = bytearray()
        self._moved = False  # the game has taken a step that the file lacks
        self._size = 0
        self._continuous = False
        self._last_recorded = 0  # the time of the last entry in the recording

    def attach(self, table: Table, now: int) -> None:
        """Follow a table that has just started, perhaps in the middle of a game."""
        self.flush()
        self._game, self._steps, self._path = table.view["game"], table.steps, None
        self._attached_ms = now
        if table.under_way:
            self._begin(table, now, resumed=True)

    def write(self, entry: Entry, table: Table) -> None:
        """Record an entry that the table has just handled."""
        if table.view["game"] != self._game:
            self._game = table.view["game"]
            self._begin_with_lead_in(table, entry.ms, resumed=False)
        if entry.line is not None:
            self._lead_in.append(entry)
            while self._lead_in[0].ms < entry.ms - LEAD_IN_MS:
                self._lead_in.popleft()
        # Nothing is recorded after a game ends. If an undo reopens it, the lead-in is added first.
        if table.under_way or table.steps != self._steps:
            for missed in self._lead_in if not self._continuous else ():
                if missed.ms > self._last_recorded and missed is not entry:
                    self._add(missed)
            self._add(entry)
        self._continuous = table.under_way
        if table.steps != self._steps:
            self._steps, self._last_step_ms, self._moved = table.steps, entry.ms, True
            # No pad shows a command again after a kill, and a finished game may be asked for at once.
            if entry.line is None or not table.under_way:
                self.flush()
        elif len(self._buffer) > MOST_WAITING and self._last_step_ms < entry.ms - LEAD_IN_MS:
            self._begin_with_lead_in(table, entry.ms, resumed=True)

    def flush(self) -> None:
        """Compress what has come, and write it all out if the game has moved. Call this at each tick."""
        entries, self._waiting = self._waiting, []
        if entries and self._path is not None:
            text = "".join(to_text(entry._replace(ms=entry.ms - self._origin)) for entry in entries)
            self._buffer += self._compressor.compress(text.encode())
            if self._size + len(self._buffer) > MOST_BYTES:
                self._path, self._buffer = None, bytearray()
        if self._moved and self._path is not None:
            self._append_to(self._path)
        self._moved = False

    def read(self, game: int) -> tuple[Header, Iterator[Entry]] | None:
        """A game's recording, with its parts joined. Any thread may call this."""
        parts = self._parts(game)
        try:
            header, first = read_recording(parts[0])
        except (IndexError, RecordingError):
            return None
        first.close()
        return header, _joined(parts)

    def shared(self, game: int) -> Iterator[str] | None:
        """A game's recording as lines of text, with made-up UIDs. It reveals even the hidden pieces."""
        recording = self.read(game)
        if recording is None:
            return None
        header, entries = with_stand_ins(*recording)
        return (to_text(item) for part in ([header], entries) for item in part)

    def has(self, game: int) -> bool:
        """Whether a game's recording is still kept. Any thread may call this."""
        return bool(self._parts(game))

    def forget(self, game: int) -> None:
        """Delete a game's recording."""
        for path in self._parts(game):
            path.unlink(missing_ok=True)

    def _parts(self, game: int | None) -> list[Path]:
        """A game's files, in order. One glob serves all games, since Python caches every pattern."""
        return sorted(path for path in self._folder.glob(ANY_PART) if path.name.startswith(f"game-{game}-"))

    def _begin_with_lead_in(self, table: Table, now: int, resumed: bool) -> None:
        # Start a full lead-in earlier, or a replay would not know that a hub had been silent.
        began = max(self._attached_ms, now - LEAD_IN_MS)
        self._begin(table, min(began, self._lead_in[0].ms) if self._lead_in else began, resumed)
        for earlier in self._lead_in:
            self._add(earlier)

    def _begin(self, table: Table, now: int, resumed: bool) -> None:
        assert self._game is not None
        self.flush()
        if not resumed:
            self.forget(self._game)
        part = len(self._parts(self._game)) + 1
        self._path = self._folder / f"game-{self._game}-{part:03}.jsonl.gz" if part <= MOST_PARTS else None
        self._origin, self._size, self._continuous = now - now % TICK_MS, 0, True
        self._compressor = zlib.compressobj(wbits=31)
        self._buffer = bytearray(self._compressor.compress(to_text(header_of(table, resumed)).encode()))
        for path in self._folder.glob(ANY_PART):
            number = path.name.split("-")[1]
            if number.isdecimal() and not self._game - KEPT_GAMES < int(number) <= self._game:
                path.unlink(missing_ok=True)

    def _add(self, entry: Entry) -> None:
        self._last_recorded = entry.ms
        self._waiting.append(entry)

    def _append_to(self, path: Path) -> None:
        """A disk that fails or is nearly full ends the recording, and not the game."""
        self._path = None
        data, self._buffer = self._buffer + self._compressor.flush(zlib.Z_SYNC_FLUSH), bytearray()
        if is_nearly_full(self._folder.parent):
            return
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                self._size += file.write(data)
            self._path = path


def _joined(parts: list[Path]) -> Iterator[Entry]:
    origin = last = 0
    for number, path in enumerate(parts):
        if number:
            origin = last = last - last % TICK_MS + TICK_MS
            yield Entry(origin, restart=True)
        with suppress(RecordingError):
            for entry in read_recording(path)[1]:
                last = origin + entry.ms
                yield entry._replace(ms=last)
