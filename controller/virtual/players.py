"""The virtual table's players: hands that deal, offer, draw and press buttons at a person's pace.

They learn of the game from its public views, and reach the table by hub lines. When the game moves on they
drop what they were doing, put the pieces where the view says that they belong, and do what comes next. So
no console command needs special handling. The caller supplies the time and a seeded `Random`.
"""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

from controller.bots.odds import Move, Odds, best_move, odds
from controller.rules import RuleSet
from controller.rules.events import Knock
from controller.views.advice import advice
from controller.virtual.round import View, VirtualRound, public_events
from controller.virtual.tabletop import VirtualTabletop
from hardware.layout import Layout
from web_display.contract.words import Message

# A series of hand movements. It yields the milliseconds to wait between one and the next.
Gesture = Iterator[int]


class Tempo(NamedTuple):
    """How long things take, in milliseconds."""

    hand: int = 350  # carrying a piece
    thought: int = 900  # a bot's decision, on average; less at a large table
    call: int = 1400  # hearing a call
    showdown: int = 6500  # looking at the pieces
    patience: int = 90_000  # for a person whose turn it is


class Choice(NamedTuple):
    """A move, and the odds behind it. It names a hidden piece, so show it with care."""

    seat: int
    piece: str
    move: Move
    odds: Odds


_ANSWER_MS = 4000  # the table answers long before this; if it has not, the hands begin again
_POLL_MS = 100
_WORTH_A_PAUSE = ("knock", "face-up", "pass", "refusal", "fine", "return", "tie", "tie-draw")
_TRIES = 5  # at one move, before the players give up and ask for a redeal
_BUTTON_SHARE = 0.3  # the share of swaps made by the button, and not by offering the piece


class VirtualPlayers:
    """Give it each view with `see`, and call `advance` by `due` at the latest.

    Bots play every seat but those in `people`, which wait for `choose_move`. A person who runs out of time
    is taken out of that set. `commands` collects the few console commands that the players need: the caller
    sends and removes them.
    """

    def __init__(
        self,
        layout: Layout,
        packs: Mapping[str, Mapping[str, str]],
        random: Random,
        tempo: Tempo | None = None,
    ) -> None:
        self.people: set[int] = set()
        self.commands: list[dict[str, Any]] = []
        self.next_deal: dict[int, str] = {}  # pieces that these seats are to be dealt, once
        self.tempo = tempo or Tempo()
        self._packs, self._random = packs, random
        self._tabletop = VirtualTabletop(layout, f"{random.getrandbits(16):04X}")
        self._view: View = {"phase": "lobby"}
        self._rules: RuleSet | None = None
        self._round: VirtualRound | None = None
        self._latest_round: VirtualRound | None = None  # kept after a redeal, which may be undone
        self._choices: dict[int, Choice] = {}  # by the number of events before each
        self._situation: object = None
        self._chosen_move: Move | None = None
        self._gesture: Gesture | None = None
        self._wake = 0
        self._waited = 0  # how long the seat in turn has been choosing

    @property
    def time_left(self) -> int:
        """How much longer a person in turn is waited for."""
        return self.tempo.patience - self._waited

    @property
    def due(self) -> int:
        """When there is next something to do."""
        return min(self._tabletop.due, self._wake) if self._gesture else self._tabletop.due

    def see(self, view: View, rules: RuleSet | None) -> None:
        """Take a new view. `rules` are those of its game, with their options."""
        self._view, self._rules = view, rules
        self._follow_round()
        played = len(self._round.events) if self._round else 0
        keys = ("game", "round", "phase", "paused", "turn", "drawing")
        situation = (
            [view[key] for key in keys],
            played,
            None if view["phase"] == "playing" else self._to_deal(),
        )
        if situation != self._situation:
            self._situation, self._chosen_move, self._wake, self._waited = situation, None, 0, 0
            self._choices = {
                at: choice for at, choice in self._choices.items() if at < played or view["drawing"]
            }
            self._gesture = self._act()

    def advance(self, now: int) -> list[str]:
        """Move the hands up to `now`, and return the lines that the hubs then send."""
        self._tabletop.now = now
        while self._gesture and self._wake <= now:
            wait = next(self._gesture, None)
            if wait is None:
                self._gesture = None
            else:
                self._wake = now + wait
        return self._tabletop.sweep()

    def pieces(self) -> dict[int, str]:
        """What every seat holds. This is the secret of the round: a person may be told only their own."""
        play = self._round
        return {seat: play.pack[uid] for seat, uid in play.homes.items()} if play else {}

    def choices(self) -> list[Choice]:
        """This round's moves so far, people's too."""
        return list(self._choices.values())

    def advice(self, seat: int) -> list[Message]:
        """The odds behind a seat's moves, in words. Empty until the round is over."""
        if self._rules is None or self._view["phase"] not in ("showdown", "finished"):
            return []
        own = [choice for choice in self.choices() if choice.seat == seat]
        return [
            line for choice in own for line in advice(self._rules, choice.piece, choice.move, choice.odds)
        ]

    def seat_person(self, seat: int) -> None:
        """A person takes over a seat. Its moves so far were not theirs, so they leave `choices`."""
        self.people.add(seat)
        self._choices = {at: choice for at, choice in self._choices.items() if choice.seat != seat}
        if self._view["turn"] == seat:
            self._waited = 0

    def awaits(self, seat: int) -> bool:
        """Whether this seat has a move to choose."""
        view = self._view
        choosing = view["phase"] == "playing" and not view["paused"] and not view["drawing"]
        return bool(choosing and view["turn"] == seat and self._round and self._chosen_move is None)

    def choose_move(self, seat: int, move: Move) -> bool:
        """Choose a person's move, for the simulated hands to make. False if it is not their turn."""
        if not self.awaits(seat):
            return False
        self._chosen_move = move
        return True

    def peek(self, seat: int) -> None:
        """Lift a seat's piece for a moment."""
        if self._round and seat in self._round.homes and self._view["phase"] == "playing":
            self._tabletop.peek(self._round.homes[seat], seat)

    def _follow_round(self) -> None:
        view, last = self._view, self._latest_round
        if last and last.key == (view["game"], view["round"]) and self._round_continues():
            self._round = last
            last.follow(view)
            return
        self._round, self._choices = None, {}
        if view["phase"] == "playing" and self._rules:
            # The console may have taken the deal from pads that were just being cleared.
            on_pads = self._tabletop.last_put | {seat: uid for uid, seat in self._tabletop.where.items()}
            pack, seats = self._packs.get(self._rules.name, {}), self._in_round()
            dealt = {seat: on_pads[seat] for seat in seats if on_pads.get(seat) in pack}
            if len(set(dealt.values())) == len(seats):
                self._round = self._latest_round = VirtualRound(self._rules, pack, dealt, view)

    def _round_continues(self) -> bool:
        """Whether the view shows `_latest_round`. A redeal and its undo both keep the round's number."""
        if self._view["phase"] == "dealing":
            return False
        played = any(not isinstance(event, Knock) for event in public_events(self._view))
        return bool(self._round) or played or not set(self._in_round()) <= set(self._tabletop.where.values())

    def _in_round(self) -> list[int]:
        return [shown["seat"] for shown in self._view["seats"] if not shown["out"] and not shown["waiting"]]

    def _to_deal(self) -> list[int]:
        return [shown["seat"] for shown in self._view["seats"] if shown["waiting"] or not shown["out"]]

    def _act(self) -> Gesture:
        """All that the hands do until the game moves on."""
        phase = self._view["phase"]
        if phase == "lobby" or self._view["paused"]:
            return
        if phase == "playing":
            yield from self._play()
            return
        yield from self._put_pieces_in_place()
        if phase == "showdown":
            yield self.tempo.showdown
        for shown in self._view["seats"]:
            if shown.get("buy_back"):  # It costs nothing on the screen, so everyone does.
                yield from self._send_command(
                    {"do": "adjust", "seat": shown["seat"], "tokens": shown["buy_back"]}
                )
        while phase != "finished":
            yield from self._deal()

    def _deal(self) -> Gesture:
        pack = self._packs.get(self._view["rules"])
        if pack is None:
            yield from self._send_command({"do": "abandon"})  # its rule file is gone, and its pieces with it
            return
        for uid in self._tabletop.where:
            self._tabletop.lift(uid)
        yield 1000
        bag = self._random.sample(list(pack), len(pack))
        yield from self._deal_to(self._to_deal(), bag)
        for _ in range(3):
            yield _ANSWER_MS // 2
            if prompt := self._view["prompt"]:
                if prompt["topic"] == "deal":
                    yield from self._deal_to(prompt["seats"], bag)
                yield from self._answer_question()

    def _deal_to(self, seats: list[int], bag: list[str]) -> Gesture:
        pack, chosen, self.next_deal = self._packs[self._view["rules"]], self.next_deal, {}
        kept = {}
        for seat, piece in chosen.items():
            if uid := next((uid for uid in bag if pack[uid] == piece), None):
                kept[seat] = bag.pop(bag.index(uid))
        for seat in seats:
            if bag and seat not in self._tabletop.where.values():
                self._tabletop.put(kept.get(seat) or bag.pop(), seat)
                yield min(self.tempo.hand // 2, 2000 // len(seats))

    def _answer_question(self) -> Gesture:
        prompt = self._view["prompt"]
        if prompt and prompt["kind"] == "question" and prompt["topic"] != "challenged":
            # These players never deal during a round, so a new piece in a round is always a draw.
            yes = self._view["phase"] != "playing" or prompt["topic"] == "is-draw"
            yield from self._send_command({"do": "answer", "yes": yes})

    def _send_command(self, command: dict[str, Any]) -> Gesture:
        self.commands.append(command | {"if_version": self._view["version"]})
        yield _ANSWER_MS

    def _play(self) -> Gesture:
        play = self._round
        if play is not None and not play.lost:
            yield from self._pause_to_look(play)
            for _ in range(_TRIES):
                yield from self._put_pieces_in_place()
                yield from self._answer_question()
                seat = self._view["turn"]
                if seat is not None:
                    yield from self._draw(play, seat) if self._view["drawing"] else self._turn(play, seat)
                yield _ANSWER_MS
        # A restart leaves a round with no pieces on the table, and nobody knows what they were.
        while True:
            yield from self._send_command({"do": "redeal"})

    def _pause_to_look(self, play: VirtualRound) -> Gesture:
        """The pause after a deal, in which the bots look at their pieces, or after something was shown."""
        if all(isinstance(event, Knock) for event in play.events) and not self._view["drawing"]:
            bots = [seat for seat in play.homes if seat not in self.people]
            for seat in self._random.sample(bots, len(bots)):
                yield self.tempo.thought // len(bots)
                self.peek(seat)
        if any(event["kind"] in _WORTH_A_PAUSE for event in self._view["events"][-1:]):
            yield self.tempo.call

    def _put_pieces_in_place(self) -> Gesture:
        """Put each piece where it belongs: the rest of an exchange, the way back after an undo, a discard."""
        if self._round is None:
            return
        wanted = {uid: seat for seat, uid in self._round.homes.items()}
        pending = self._round.pending if self._view["drawing"] else None
        where = self._tabletop.where
        strays = [uid for uid, seat in where.items() if wanted.get(uid) != seat and uid != pending]
        missing = [uid for uid, seat in wanted.items() if where.get(uid) != seat]
        for uid in strays:
            self._tabletop.lift(uid)
        if strays or missing:
            yield self.tempo.hand
        for uid in missing:
            self._tabletop.put(uid, wanted[uid])
            yield self.tempo.hand // 2

    def _draw(self, play: VirtualRound, seat: int) -> Gesture:
        uid = play.draw(self._random)
        self._tabletop.lift(uid)
        yield 2 * self.tempo.hand
        self._tabletop.put(uid, seat)

    def _turn(self, play: VirtualRound, seat: int) -> Gesture:
        known = play.knowledge(seat, self._view)
        chances = odds(known)
        yield from self._think(seat, len(play.homes))
        move = self._chosen_move = self._chosen_move or best_move(chances)
        self._choices[len(play.events)] = Choice(seat, known.piece, move, chances)
        facing = self._view["facing"]
        if move == "stand" or facing is None or self._random.random() < _BUTTON_SHARE:
            self._tabletop.press(seat, move)
            return
        self._tabletop.lift(play.homes[seat])
        yield self.tempo.hand
        self._tabletop.put(play.homes[seat], facing)

    def _think(self, seat: int, players: int) -> Gesture:
        pause = self.tempo.thought * self._random.uniform(0.6, 1.4) * max(0.4, min(1, 8 / players))
        while self._chosen_move is None and (seat in self.people or self._waited < pause):
            yield _POLL_MS
            self._waited += _POLL_MS
            if self.time_left <= 0:
                self.people.discard(seat)
