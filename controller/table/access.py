"""What a part that runs games by itself, such as the museum, may ask of the table."""

from collections.abc import Sequence
from typing import Protocol

from controller.files.pieces import Tag
from controller.game.facts import Paused, Started
from controller.game.match import Match
from controller.rules import Library
from controller.table.core import Table
from web_display.contract.view import View
from web_display.contract.words import Message


class TableOwner(Protocol):
    """A `TableLoop`, or a test in its place. After a fault, `table` is a new one."""

    @property
    def table(self) -> Table: ...

    @property
    def lent(self) -> bool: ...

    def command(self, command: object) -> View: ...


class TableAccess:
    """Reads the game and the pads, and gives commands. Use it on the loop's thread only."""

    def __init__(self, owner: TableOwner) -> None:
        self._owner = owner

    def command(self, command: object) -> View:
        """Carry out a command, as if the console had sent it."""
        return self._owner.command(command)

    def warn(self, warning: Message | None) -> None:
        """Tell every screen why the game is paused, or stop telling."""
        self._owner.table.warn(warning)

    @property
    def view(self) -> View:
        """The public view."""
        return self._owner.table.view

    @property
    def under_way(self) -> bool:
        """Whether a game has begun and not ended."""
        return self._owner.table.under_way

    @property
    def match(self) -> Match | None:
        """The game that is under way, or the last one. It holds hidden pieces."""
        return self._owner.table.match

    @property
    def started(self) -> Started | None:
        """How that game was started."""
        stored = self._owner.table.journal.last_game()
        first = None if stored is None else stored.steps[0][0]
        return first if isinstance(first, Started) else None

    def paused_by(self, prefix: str) -> bool:
        """Whether the game is paused, by a command whose id began so."""
        command = self._owner.table.journal.command_behind(Paused(True)) if self.view["paused"] else None
        return (command or "").startswith(f'"{prefix}')

    @property
    def library(self) -> Library:
        """The games that the table knows."""
        return self._owner.table.library

    @property
    def tags(self) -> Sequence[Tag]:
        """The tagged pieces."""
        return self._owner.table.tags

    @property
    def seats(self) -> range:
        """The number of every seat."""
        return range(1, self._owner.table.layout.seats + 1)

    @property
    def unplugged_seats(self) -> list[int]:
        """The seats whose hub is silent. Their pads, buttons and lamps are all dead."""
        table = self._owner.table
        silent = table.decoder.silent(table.now)
        return sorted(seat for hub in table.layout.hubs if hub.name in silent for seat in hub.seats)

    @property
    def has_buttons(self) -> bool:
        """Whether any seat has buttons."""
        return any(hub.buttons for hub in self._owner.table.layout.hubs)

    @property
    def pads_lent(self) -> bool:
        """Whether the pads are being used for enrolment or a test."""
        return self._owner.lent

    @property
    def pad_changes(self) -> int:
        """A count that rises whenever an answer below may have changed."""
        return self._owner.table.pads.changes

    def tags_on(self, seat: int) -> frozenset[str]:
        """The UIDs of the pieces on a seat's pad."""
        return frozenset(stay.tag for stay in self._owner.table.pads.on(seat))

    def reader_failed(self, seat: int) -> bool:
        """Whether a seat's reader is broken or unplugged."""
        return self._owner.table.pads.failed(seat)

    def reader_ready(self, seat: int) -> bool:
        """Whether it works, and has had time to tell what is on its pad."""
        pads = self._owner.table.pads
        return bool(pads.on(seat)) or pads.all_empty([seat])
