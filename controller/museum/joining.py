"""Visitors joining a game: from the first button press until the game begins."""

from controller.museum.activity import Content, Setup, countdown
from controller.museum.lessons import TELL_THE_STAFF, how_to_join, lesson
from controller.museum.looking import Showcase
from controller.museum.seat_input import SeatInput
from controller.rules.ruleset import NEVER_DEALT
from controller.views.public import lobby_view
from firmware_bridge.readings import Button
from web_display.contract.museum import Mode
from web_display.contract.view import SeatView
from web_display.contract.words import Message, say

WAIT_MS = 10_000
# A lone visitor who is choosing a language or looking at pieces gets more time, up to this.
LONGEST_MS = 60_000
STORY_MS = 20_000
# A second press this soon after joining is a double press, and chooses nothing.
DOUBLE_PRESS_MS = 1500


class Joining:
    """Afterwards two or more `players` play on the real table. Otherwise `first` plays against bots."""

    mode: Mode = "gathering"

    def __init__(self, setup: Setup, seats: list[int], now: int, showcase: Showcase | None = None) -> None:
        self.over = False
        self.showcase = showcase or Showcase(setup)
        self._setup = setup
        self._most_players = min(setup.rules.most_players, len(setup.pack) - NEVER_DEALT)
        self._joined = dict.fromkeys(seats, now)
        self._by_piece: dict[str, int] = {}  # at a table with no buttons, the seat that each tag has joined
        self._began = self._since = now
        self._wait = WAIT_MS
        self._several = self._telling = False

    @property
    def first(self) -> int:
        """The visitor who has waited longest."""
        return next(iter(self._joined))

    @property
    def players(self) -> list[int]:
        """The visitors whose pads work, but no more than there are pieces for."""
        working = [seat for seat in self._joined if not self._setup.table.reader_failed(seat)]
        return sorted(working[: max(0, self._most_players)])

    def step(self, seat_input: SeatInput, now: int) -> None:
        """Add the new visitors. The countdown restarts for the second one only."""
        for press in seat_input.presses:
            self._telling = False
            if now - self._joined.get(press.seat, now) >= DOUBLE_PRESS_MS:
                self.choose(press.button, now)
            elif now > self._joined.get(press.seat, now):
                self._setup.visit.reply(
                    say("Seat {seat} is {name}.", seat=press.seat, name=self._setup.name(press.seat))
                )
        self.add(seat_input, now)
        if seat_input.placed and len(self.players) > 1 and self._setup.has_buttons:
            self._setup.visit.reply(say("The game is about to begin."))  # They may be dealing: show nothing.
        elif self.showcase.watch(seat_input):
            self._telling = True
            self._give_time(STORY_MS, now)
        if len(self.players) > 1 and not self._several:
            self._several, self._since, self._wait = True, now, WAIT_MS
        self.over = now >= self._due

    def add(self, seat_input: SeatInput, now: int) -> None:
        """A press joins. So does a piece, at a table with no buttons."""
        for seat, tag in () if self._setup.has_buttons else seat_input.placed:
            if tag in self._by_piece:  # One piece, carried from pad to pad, is one visitor.
                del self._joined[self._by_piece.pop(tag)]
            if seat not in self._joined:
                self._joined[seat], self._by_piece[tag] = now, seat
        for press in seat_input.presses:
            self._joined.setdefault(press.seat, now)

    def choose(self, button: Button, now: int) -> None:
        """Swap goes to the next language. Stand ends the countdown, for a visitor who is alone."""
        if button is Button.SWAP:
            self._setup.next_language()
            self._give_time(WAIT_MS, now)
        elif len(self.players) < 2:
            self._since, self._wait = now, 0
        else:
            self._setup.visit.reply(say("The game is about to begin."))

    def content(self, now: int) -> Content:
        """Every seat of the table, with the names of those who have joined."""
        setup, alone = self._setup, len(self.players) < 2
        view = lobby_view(len(setup.table.seats))
        view["rules"] = setup.rules.name
        view["seats"] = [self._seat(seat) for seat in range(1, view["table_seats"] + 1)]
        view["status"] = how_to_join(setup)
        names = [say("Seat {seat} is {name}.", seat=seat, name=setup.name(seat)) for seat in self._joined]
        then = say("Alone? Then you play against bots.") if alone else say("The game is about to begin.")
        return Content(
            view,
            object=self.showcase.shown if self._telling else None,
            lesson=lesson(
                "join",
                say("Welcome!"),
                *names[-3:],
                stand=say("Play against bots now") if alone else None,
                swap=say("Another language"),
            ),
            notice=self._problem(),
            countdown=countdown(self._due, now, then, setup.stretch(max(self._wait, WAIT_MS))),
            touches=("stand", "swap") if alone else ("swap",),
            lamps=dict.fromkeys(self._joined, 1),
        )

    @property
    def _due(self) -> int:
        return self._since + self._setup.stretch(self._wait)

    def _give_time(self, ms: int, now: int) -> None:
        if not self._several and now - self._began < self._setup.stretch(LONGEST_MS):
            self._since, self._wait = now, ms

    def _seat(self, seat: int) -> SeatView:
        joined, failed = seat in self._joined, self._setup.table.reader_failed(seat)
        return {
            "seat": seat,
            "name": self._setup.name(seat) if joined else "",
            "tokens": self._setup.tokens if joined else 0,
            "out": not joined,
            "pad": "fault" if failed else "piece" if joined else "empty",
            "piece": None,
            "waiting": False,
            "moving_to": None,
        }

    def _problem(self) -> Message | None:
        if not self._setup.playable:
            return TELL_THE_STAFF
        broken = [str(seat) for seat in self._joined if self._setup.table.reader_failed(seat)]
        if broken:
            return say("The pad at seat {seats} is out of order. Please take another seat.", seats=broken)
        if len(self.players) < len(self._joined) > 1:
            return say("There are too few pieces for everyone to play.")
        return None
