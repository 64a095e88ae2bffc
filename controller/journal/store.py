"""Writes the journal. One thread owns it, and a disk that fails never stops a game."""

import logging
import sqlite3
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from controller.game.facts import Fact, Step
from controller.journal import rewriting
from controller.journal.checks import BackgroundCheck, inodes, is_intact, log_is_intact
from controller.journal.rescue import recreate, rescue
from controller.journal.reserve import Reserve
from controller.journal.schema import (
    BUTTONS,
    COLUMNS,
    INSERT,
    STORIES,
    VERSION,
    DamageError,
    JournalError,
    Row,
    check_version,
    connect,
    is_damage,
    reading,
)
from firmware_bridge.readings import Counters

# A larger journal is checked in the background, so that the table comes up at once.
CHECKED_BYTES = 16 << 20
REMEMBERED_COMMANDS = 10_000
# A running table waits this long for a rescue. Then the game goes on, and is stored afterwards.
RESCUE_S = 0.2
RESCUING = "it is damaged, and is being rescued"
COMPACTING = "it is being compacted"
_FULL_DISK_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)

log = logging.getLogger(__name__)


def behind_marker(path: Path) -> Path:
    """A file that exists while the table has unsaved steps, so that other processes can tell."""
    return Path(f"{path}-behind")


class StoredGame(NamedTuple):
    """A game's number and steps, and the version of the view after the last of them."""

    number: int
    steps: list[Step]
    version: int


class Journal:
    """`append` returns once a step is on the disk, or else keeps it for `retry` and sets `unsaved`."""

    def __init__(self, path: Path | None, reserve: Reserve | None = None) -> None:
        self.path, self._reserve = path, reserve
        self.set_aside: Path | None = None  # where a damaged journal was put
        self.unsaved: str | None = None  # why the disk cannot be written to
        self.buttons: dict[int, Counters] = {}  # stored together with the next step, or by `retry`
        self.stories = ""  # what the referee has yet to rule on, stored in the same way
        self.compacting = False  # While another connection runs VACUUM, steps wait in memory.
        self._stored_buttons, self._stored_stories = self.buttons, self.stories
        self._connection: sqlite3.Connection | None = None
        self._inodes: list[int | None] = []  # those that the connection has open
        self._background_check: BackgroundCheck | None = None
        self._damaged = False
        self._rescuing: Future[Path] | None = None
        self._waiting: list[Row] = []
        self._newest_game: list[Row] = []
        self._commands: dict[str, None] = {}

    @classmethod
    def in_memory(cls) -> "Journal":
        """For replays and simulations."""
        journal = cls(None)
        journal._connection = connect(None)
        return journal

    @classmethod
    def open(cls, path: Path, reserve: Reserve | None = None) -> "Journal":
        """Make the journal if it is missing, and rescue it if it is damaged."""
        journal = cls(path, reserve)
        try:
            try:
                if not log_is_intact(path):
                    raise DamageError
                journal._start(path)
            except (sqlite3.Error, DamageError, UnicodeDecodeError) as error:
                if not is_damage(error):
                    raise
                journal._disconnect()
                journal.set_aside = _rescue_at_start(path)
                journal._start(path)
        except (sqlite3.Error, OSError) as error:
            journal._start_unwritable(path, error)
        return journal

    @property
    def on_reserve(self) -> bool:
        """Whether the disk is full, so that steps use up the space that `Reserve` set aside."""
        return self._reserve is not None and self._reserve.in_use

    def waiting(self) -> list[Row]:
        """The steps kept in memory while `unsaved` is set. Any thread may ask."""
        return list(self._waiting) if self.unsaved else []

    def last_game(self) -> StoredGame | None:
        """The newest game, stored or waiting to be."""
        rows = self._newest_game
        return StoredGame(rows[0].game, [row.step() for row in rows], rows[-1].version) if rows else None

    @property
    def start_command(self) -> str | None:
        """The JSON-encoded id of the command that started the newest game."""
        return self._newest_game[0].command if self._newest_game else None

    def command_behind(self, fact: Fact) -> str | None:
        """The same for the command that last caused this fact in that game."""
        return next((row.command for row in reversed(self._newest_game) if fact in row.step()), None)

    def started_by(self, prefix: str) -> list[int]:
        """The games, oldest first, whose `start_command` has this prefix. It includes the opening quote."""
        query = "SELECT game FROM steps WHERE n = 0 AND instr(command, ?) = 1 ORDER BY game"
        return [game for (game,) in self._try_execute(query, prefix)]

    def delete(self, game: int) -> None:
        """Delete a game other than the newest, if the disk lets us."""
        self._waiting = [row for row in self._waiting if row.game != game]
        self._try_execute("DELETE FROM steps WHERE game = ?", game)

    def has_done(self, command: str) -> bool:
        """Whether a command with this id was carried out recently."""
        return command in self._commands

    def begin(self, step: Step, version: int, command: str | None = None) -> int:
        """Store the first step of a new game, and return the game's number."""
        number = self._newest_game[0].game + 1 if self._newest_game else 1
        self._newest_game = []
        self._add(number, step, version, command)
        return number

    def append(self, step: Step, version: int, command: str | None = None) -> None:
        """Store a further step of the newest game."""
        self._add(self._newest_game[0].game, step, version, command)

    def skip_to(self, version: int) -> None:
        """Raise the view version stored with the last step, so that the next restart does not reuse it."""
        last = self._newest_game[-1] = self._newest_game[-1]._replace(version=version)
        self._try_execute("UPDATE steps SET version = ? WHERE game = ? AND n = ?", version, last.game, last.n)

    def retry(self) -> None:
        """Store what is waiting, if the disk now lets us."""
        if self.compacting:
            self.unsaved = COMPACTING
            return
        try:
            try:
                self._write_with_reserve()
            except (sqlite3.Error, DamageError) as error:
                if self.path is None or not is_damage(error):
                    raise
                self._rescue(self.path)
                self._write()
        except (sqlite3.Error, OSError, DamageError) as error:
            self.unsaved = _cause(error)
            if self.path is not None and self._waiting:
                with suppress(OSError):
                    behind_marker(self.path).touch(mode=0o600)
        else:
            if self.path is not None and self.unsaved:
                with suppress(OSError):
                    behind_marker(self.path).unlink()
            self.unsaved = None

    def rewrite(self, rows: list[Row]) -> None:
        """Replace stored rows with these. Unlike `append`, this raises if the disk fails."""
        rewriting.replace_rows(self._connected(), rows)
        new = {(row.game, row.n): row for row in rows}
        self._newest_game = [new.get((row.game, row.n), row) for row in self._newest_game]

    def empty_log(self) -> bool:
        """Leave nothing in the write-ahead log. False if a reader prevents it just now."""
        return rewriting.empty_log(self._connected())

    def close(self) -> None:
        """Make a last try to store what is waiting."""
        if self._waiting:
            self.retry()
        if self._rescuing is not None:
            wait([self._rescuing])
            self.retry()
        self._disconnect()

    def __del__(self) -> None:
        self._disconnect()

    def _add(self, game: int, step: Step, version: int, command: str | None) -> None:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        row = Row.of(game, len(self._newest_game), version, at, command, step)
        self._newest_game.append(row)
        self._waiting.append(row)
        self._remember(command)
        self.retry()

    def _remember(self, command: str | None) -> None:
        if command is not None:
            self._commands[command] = None
            if len(self._commands) > REMEMBERED_COMMANDS:
                del self._commands[next(iter(self._commands))]

    def _connected(self) -> sqlite3.Connection:
        if self._damaged:
            raise DamageError
        if self.path is not None and self._connection is not None and inodes(self.path) != self._inodes:
            recreate(self._connection, self.path, self._disconnect)
            log.warning("%s was deleted or replaced while in use, and has been written anew.", self.path)
        if self._connection is None:
            self._connection = connect(self.path)
            self._inodes = [] if self.path is None else inodes(self.path)
        return self._connection

    def _try_execute(self, statement: str, *values: object) -> list[Any]:
        """Run a statement that the game can do without. If the disk fails, there are no rows."""
        with suppress(sqlite3.Error, OSError, DamageError):
            return self._connected().execute(statement, values).fetchall()
        return []

    def _write_with_reserve(self) -> None:
        while True:
            try:
                self._write()
                break
            except (sqlite3.Error, OSError) as error:
                if not (_may_be_full(error) and self._reserve is not None and self._reserve.release()):
                    raise
            self._try_execute("PRAGMA wal_checkpoint(PASSIVE)")  # The log then reuses the space that it has.
        if self._reserve is not None:
            self._reserve.grow()

    def _write(self) -> None:
        with self._connected() as connection:
            connection.execute("BEGIN IMMEDIATE")
            connection.executemany(INSERT, self._waiting)
            if self._waiting and check_version(connection, self.path) < VERSION:
                connection.execute(f"PRAGMA user_version = {VERSION}")
            if self.buttons != self._stored_buttons:
                connection.execute(BUTTONS)
                connection.execute("DELETE FROM buttons")
                rows = [(seat, *counters) for seat, counters in self.buttons.items()]
                connection.executemany("INSERT INTO buttons VALUES (?, ?, ?, ?)", rows)
            if self.stories != self._stored_stories:
                connection.execute(STORIES)
                connection.execute("REPLACE INTO stories VALUES (1, ?)", (self.stories,))
        self._waiting, self._stored_buttons, self._stored_stories = [], self.buttons, self.stories

    def _start(self, path: Path) -> None:
        connection = self._connected()
        self._read(connection)
        if path.stat().st_size > CHECKED_BYTES:
            self._background_check = BackgroundCheck(path, self._found_damage)
        elif not is_intact(connection) or not all(
            Row(*row).intact for row in connection.execute(f"SELECT {COLUMNS} FROM steps")
        ):
            raise DamageError

    def _found_damage(self) -> None:
        """Called on any thread. The next `retry` begins the rescue."""
        self._damaged, self.unsaved = True, RESCUING

    def _start_unwritable(self, path: Path, cause: Exception) -> None:
        """On a full disk SQLite cannot even make its working files. The journal can still be read."""
        self._disconnect()
        self.unsaved = _cause(cause)
        try:
            with reading(path) as connection:
                self._read(connection)
        except (sqlite3.Error, OSError, DamageError):
            raise JournalError(
                f"{path}: cannot be opened ({self.unsaved}). Check the disk and its owner."
            ) from None

    def _read(self, connection: sqlite3.Connection) -> None:
        newest = f"SELECT {COLUMNS} FROM steps WHERE game = (SELECT max(game) FROM steps) ORDER BY n"
        rows = [Row(*row) for row in connection.execute(newest)]
        for n, row in enumerate(rows):
            row.step()
            if row.n != n:
                raise DamageError
        self._newest_game = rows
        if connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'buttons'").fetchone():
            seats = connection.execute("SELECT seat, boot, stands, swaps FROM buttons")
            self.buttons = self._stored_buttons = {seat: Counters(*counters) for seat, *counters in seats}
        if connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'stories'").fetchone():
            for (self.stories,) in connection.execute("SELECT CAST(json AS TEXT) FROM stories"):
                self._stored_stories = self.stories
        recent = "SELECT command FROM steps WHERE seq > (SELECT max(seq) FROM steps) - ? ORDER BY seq"
        for (command,) in connection.execute(recent, (REMEMBERED_COMMANDS,)):
            self._remember(command)

    def _rescue(self, path: Path) -> None:
        """A large journal takes longer than a game can wait, so another thread does the work."""
        begun = self._rescuing is not None
        if self._rescuing is None:
            self._damaged = True
            self._disconnect()
            pool = ThreadPoolExecutor(1, "rescue")
            self._rescuing = pool.submit(rescue, path)
            pool.shutdown(wait=False)
        if wait([self._rescuing], 0 if begun else RESCUE_S).not_done:
            raise DamageError
        done, self._rescuing = self._rescuing, None
        self.set_aside = done.result()
        log.warning("The journal was damaged, and is kept as %s. The rest was rescued.", self.set_aside)
        self._damaged = False
        self._waiting = sorted([*self._waiting, *self._newest_game], key=lambda row: row[:2])

    def _disconnect(self) -> None:
        if self._background_check is not None:
            self._background_check.stop()
        if self._connection is not None:
            with suppress(sqlite3.Error):
                self._connection.close()
            self._connection = None


def _rescue_at_start(path: Path) -> Path:
    try:
        return rescue(path)
    except (sqlite3.Error, OSError) as error:
        raise JournalError(
            f"{path}: is damaged, and cannot be rescued ({_cause(error)}). "
            "Make room for three copies of it, or move it to another disk."
        ) from None


def _may_be_full(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, OSError) or code in _FULL_DISK_CODES


def _cause(error: Exception) -> str:
    return (error.strerror if isinstance(error, OSError) else None) or str(error) or RESCUING
