"""Keeps pieces that everybody may have been shown out of a game's deals."""

from collections.abc import Callable, Collection, Mapping

from controller.table.access import TableAccess

# Pieces that are back on their pads sooner than this have not been mixed in the bag.
MIXING_MS = 2500
_PAUSE = "mixing:"  # how the `id` of its pause begins


class Mixing:
    """Outside a game the screen names each piece, so one that is on a pad when a game starts is no deal.

    The game is paused while a player has one, a latecomer too, and until all the players' pads are clear.

    old pieces on pads    all lifted                         MIXING_MS later
    |------ paused -------|- one put back pauses it again ---|-- normal play
    """

    def __init__(self, table: TableAccess, seats: Collection[int], new: bool, now: int) -> None:
        """After a restart the pads have yet to be read, so any piece may lie on one that has had no deal."""
        self._table, self._seats, self.paused = table, seats, table.paused_by(_PAUSE)
        undealt = set(seats) - (set() if self.paused else self._dealt_to())
        old = self._on_pads() if new else {(seat, tag.uid) for seat in undealt for tag in table.tags}
        self._old = dict.fromkeys(old, now)  # by seat and tag, when each last lay there

    @property
    def in_the_way(self) -> set[tuple[int, str]]:
        """The seat and tag of what is on the players' pads. A latecomer's counts once a round is cleared."""
        view, on_pads = self._table.view, self._on_pads()
        waiting = {seat["seat"]: seat["waiting"] for seat in view["seats"] if not seat["out"]}
        held = {(seat, tag) for seat, tag in on_pads if seat in waiting}
        dealt = {(seat, tag) for seat, tag in held if not waiting[seat]}
        return dealt if dealt or view["phase"] == "playing" else held

    def step(self, command: Callable[[Mapping[str, object]], bool], now: int) -> None:
        """Give the commands that are needed, if any."""
        if not self._old:
            return
        table, on_pads, held = self._table, self._on_pads(), self.in_the_way
        playing = table.view["phase"] == "playing"
        # A pad that cannot be read may still have its piece, until a round is played without it.
        unread = {seat for seat in self._seats if not table.reader_ready(seat)}
        unread = set() if playing and len(unread) < len(self._seats) else unread
        self._old |= {at: now for at in self._old if self.paused or at in on_pads or at[0] in unread}
        self._old = {at: since for at, since in self._old.items() if now - since < MIXING_MS}
        if held & self._old.keys() or (held and self.paused):
            if playing:
                command({"do": "redeal"})
            pause = {"do": "pause", "id": f"{_PAUSE}{table.view['version']}"}
            self.paused = table.view["paused"] or command(pause)
            self._old |= dict.fromkeys(held, now)
        elif self.paused and all(map(table.reader_failed, unread)):
            if table.paused_by(_PAUSE):
                command({"do": "resume"})
            self.paused = False

    def _dealt_to(self) -> set[int]:
        """The seats at which a piece may be an honest one. Between rounds, the next deal may have begun."""
        view = self._table.view
        seats = view["seats"] if view["round"] else []
        if view["phase"] == "playing":
            return {seat["seat"] for seat in seats if not seat["waiting"]}
        return {at for seat in seats for at in (seat["seat"], seat["moving_to"]) if at}

    def _on_pads(self) -> set[tuple[int, str]]:
        return {(seat, tag) for seat in self._seats for tag in self._table.tags_on(seat)}
