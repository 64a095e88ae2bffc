"""What any game on the real table gets: shown pieces are mixed first, and it ends once nobody plays."""

from typing import NamedTuple

from controller.museum.activity import ENDING_MS, STILL_THERE, Content, Setup, countdown
from controller.museum.mixing import Mixing
from controller.museum.seat_input import SeatInput
from web_display.contract.museum import Mode
from web_display.contract.view import View
from web_display.contract.words import say

MINUTE_MS = 60_000
HOUR_MS = 60 * MINUTE_MS
_MIX_FIRST = say("The pieces on the pads may have been shown. Put them in the bag, and deal again.")


class Limits(NamedTuple):
    """When a game is given up, in milliseconds. A flickering reader looks like a touch, but makes no move."""

    untouched: int  # with no piece or button touched
    paused: int  # the same, while the game is paused
    unmoved: int  # with no move made
    whole: int  # for the whole game
    warning: int  # how long before the end the countdown begins


STAFF = Limits(
    untouched=HOUR_MS // 2, paused=2 * HOUR_MS, unmoved=2 * HOUR_MS, whole=1 << 60, warning=2 * MINUTE_MS
)


class WatchedGame:
    """The game that is under way when this is made. It is abandoned, after a warning, once nobody plays."""

    mode: Mode = "staff"
    limits = STAFF

    def __init__(self, setup: Setup, now: int, new: bool = True) -> None:
        """A game that is not `new` goes on after a restart or an undo, with the pieces that it has."""
        self.game = setup.table.view["game"]  # its number in the journal
        self.over = False
        self.ended: int | None = None
        self._setup = setup
        self._mixing = Mixing(setup.table, setup.table.seats if setup.has_seats else (), new, now)
        self._began = self._touched = self._moved = now
        self._progress = self._find_progress()

    def step(self, seat_input: SeatInput, now: int) -> None:
        """Abandon the game if its time is up. When it has ended, show its winners for a while, if any."""
        table = self._setup.table
        for press in seat_input.presses:
            self._answer(press.seat, now)
        if not table.under_way:
            self.ended = now if self.ended is None else self.ended
            self.over = not table.view["winners"] or now - self.ended >= self._setup.stretch(ENDING_MS)
            return
        self.ended = None
        self._pause_until_mixed(now)
        if seat_input.touched & self.players:
            self._touched = now
        if self._find_progress() != self._progress:
            self._progress, self._touched, self._moved = self._find_progress(), now, now
        if now >= self._due:
            self.over = self._setup.try_command({"do": "abandon"})

    @property
    def players(self) -> set[int]:
        """The seats at which a touch shows that the players are still there."""
        return {seat["seat"] for seat in self._view["seats"]}

    def _answer(self, seat: int, now: int) -> None:
        """A press that was no move."""
        if seat not in self.players:
            self._setup.visit.reply(say("The staff are running this game. Ask them if you may join."))

    def _pause_until_mixed(self, now: int) -> None:
        self._mixing.step(self._setup.try_command, now)
        self._setup.table.warn(_MIX_FIRST if self._mixing.paused else None)

    def _note_automatic_move(self, now: int) -> None:
        """The museum has just moved for the players, which must not count as their being there."""
        self._progress, self._moved = self._find_progress(), now

    def content(self, now: int) -> Content:
        """The real table, as it is."""
        words = say("The table is not working, so the game will end.") if self.all_unplugged else STILL_THERE
        warning = countdown(self._due, now, words, self._setup.stretch(self.limits.warning), warning=True)
        return Content(self._view, countdown=warning if self.ended is None else None)

    @property
    def all_unplugged(self) -> bool:
        """Whether no player's pad or buttons work."""
        unplugged = self._setup.unplugged
        return all(seat["seat"] in unplugged for seat in self._view["seats"] if not seat["out"])

    @property
    def _view(self) -> View:
        return self._setup.table.view

    @property
    def _due(self) -> int:
        limits = Limits(*map(self._setup.stretch, self.limits))
        rest = limits.paused if self._view["paused"] else limits.untouched
        return min(self._touched + rest, self._moved + limits.unmoved, self._began + limits.whole)

    def _find_progress(self) -> object:
        view = self._view
        return view["round"], view["phase"], view["turn"], view["drawing"], len(view["events"])
