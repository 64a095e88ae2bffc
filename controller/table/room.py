"""The waiting room: whose phone has which seat, and the file that remembers it through a restart."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from controller.files import write_private
from controller.game.match import Match
from controller.rules import IllegalError
from controller.rules.names import name_key
from web_display.contract.view import PlaceView


@dataclass(frozen=True)
class Guest:
    """A person with a phone."""

    phone: int  # its public number. Its ticket is a secret.
    name: str
    seat: int
    player: int | None = None  # an index into the game's players, once the host has let them in


_STORED = TypeAdapter(tuple[int, dict[str, Guest]])


class Room:
    """Only the host lets a phone play: by starting a game that has its name, or later by `admit`."""

    def __init__(self, path: Path | None, seats: int) -> None:
        """A file that is missing or damaged gives an empty room."""
        self.guests: dict[str, Guest] = {}  # by ticket
        self.typed: Mapping[int, str] = {}  # the names that the host has typed for the next game
        self._path, self._seats = path, range(1, seats + 1)
        self._game = 0
        self._match: Match | None = None
        self._followed = False
        with suppress(OSError, ValueError):
            if path is not None:
                self._game, self.guests = _STORED.validate_json(path.read_bytes())
        self._saved = (self._game, dict(self.guests))

    def follow(self, match: Match | None, game: int) -> None:
        """Keep up with the host's game, in which players are renamed, moved and replaced."""
        if self._followed and match is self._match:
            return
        players = match.players if match is not None and self.guests else ()
        names = {name_key(player.name): index for index, player in enumerate(players)}
        for ticket, guest in self.guests.items():
            named = names.get(name_key(guest.name))
            if game != self._game:
                self.guests[ticket] = replace(guest, player=named)
            elif not self._followed and guest.player != named:  # The journal is not the one that it knew.
                self.guests[ticket] = replace(guest, player=None)
        if game != self._game:
            self.typed = {}
        self._game, self._match, self._followed = game, match, True
        self._reseat()

    def seat_of(self, ticket: str) -> int | None:
        """The seat that this ticket plays in the game under way."""
        guest, match = self.guests.get(ticket), self._match
        if guest is None or match is None or match.over:
            return None
        return next((seat for seat, player in match.seated.items() if player == guest.player), None)

    def playing(self) -> dict[str, int]:
        """The same for every ticket that plays."""
        return {ticket: seat for ticket in self.guests if (seat := self.seat_of(ticket))}

    def shown(self) -> list[PlaceView]:
        """As anyone may see it: those with a phone, and those whom the host has named for the next game."""
        places: dict[int, PlaceView] = {
            seat: {"seat": seat, "name": name, "phone": None, "playing": False}
            for seat, name in ({} if self.under_way else self._named()).items()
        }
        for ticket, guest in self.guests.items():
            playing = self.seat_of(ticket) is not None
            places[guest.seat] = {
                "seat": guest.seat,
                "name": guest.name,
                "phone": guest.phone,
                "playing": playing,
            }
        return [places[seat] for seat in sorted(places)]

    def join(self, ticket: str, name: str, seat: int | None) -> str:
        """Take a place, or move to another. Returns the ticket, which is new unless this one is known."""
        if self.seat_of(ticket) is not None:
            raise IllegalError("You are in the game. Ask the host to move or rename you.")
        if any(name_key(g.name) == name_key(name) for other, g in self.guests.items() if other != ticket):
            raise IllegalError(
                "{name} is here already. Add an initial, or ask the host to free that seat.", name=name
            )
        own = [at for at, named in self._named().items() if name_key(named) == name_key(name)]
        if own and (seat is None or self.under_way):
            seat = own[0]
        seat = seat or self._first_free(ticket, name)
        if seat is None:
            raise IllegalError("Every seat is taken.")
        if not self._is_free(seat, ticket, name):
            raise IllegalError("Seat {seat} is taken.", seat=seat)
        if ticket in self.guests:
            self.guests[ticket] = replace(self.guests[ticket], name=name, seat=seat, player=None)
        else:
            ticket = secrets.token_urlsafe(16)
            self.guests[ticket] = Guest(secrets.randbits(48), name, seat)
        self._save()
        return ticket

    def admit(self, ticket: str) -> None:
        """Let a phone play the seat that it has asked for, in the game under way."""
        assert self._match is not None
        self.guests[ticket] = replace(
            self.guests[ticket], player=self._match.seated[self.guests[ticket].seat]
        )
        self._reseat()

    def free(self, ticket: str) -> None:
        """Forget a phone. Its player stays in the game."""
        self.guests.pop(ticket, None)
        self._save()

    def erase(self, name: str) -> None:
        """Forget a name, and the phone that has it."""
        key = name_key(name)
        self.typed = {seat: typed for seat, typed in self.typed.items() if name_key(typed) != key}
        self.guests = {ticket: guest for ticket, guest in self.guests.items() if name_key(guest.name) != key}
        self._save()

    @property
    def under_way(self) -> bool:
        """Whether a game of the host's is under way."""
        return self._match is not None and not self._match.over

    def _named(self) -> dict[int, str]:
        """Whose each seat is, by the game under way or else by the host's form."""
        if self._match is not None and self.under_way:
            return self._match.names
        here = {name_key(guest.name) for guest in self.guests.values()}
        return {seat: name for seat, name in self.typed.items() if name_key(name) not in here}

    def _is_free(self, seat: int, ticket: str, name: str) -> bool:
        taken = any(guest.seat == seat for other, guest in self.guests.items() if other != ticket)
        return seat in self._seats and not taken and name_key(self._named().get(seat, name)) == name_key(name)

    def _first_free(self, ticket: str, name: str) -> int | None:
        return next((seat for seat in self._seats if self._is_free(seat, ticket, name)), None)

    def _reseat(self) -> None:
        """Players' phones go with them. Another phone gives way, to a free seat if there is one."""
        if self._match is not None and self.under_way:
            for ticket, guest in self.guests.items():
                seat = self.seat_of(ticket)
                self.guests[ticket] = (
                    replace(guest, seat=seat, name=self._match.names[seat])
                    if seat
                    else replace(guest, player=None)
                )
        for ticket, guest in list(self.guests.items()):
            if self.seat_of(ticket) is None and not self._is_free(guest.seat, ticket, guest.name):
                if free := self._first_free(ticket, guest.name):
                    self.guests[ticket] = replace(guest, seat=free)
                else:
                    del self.guests[ticket]
        self._save()

    def _save(self) -> None:
        """A disk that fails does not stop the game. The file holds names, so an empty room has none."""
        if self._path is None or (self._game, self.guests) == self._saved:
            return
        with suppress(OSError):
            if self.guests:
                write_private(self._path, _STORED.dump_json((self._game, self.guests)))
            else:
                self._path.unlink(missing_ok=True)
            self._saved = (self._game, dict(self.guests))
