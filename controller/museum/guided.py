"""The visitors' game: an ordinary game on the real table, with the museum in the referee's place."""

from collections.abc import Mapping

from controller.museum import lessons, remedies
from controller.museum.acts import ROUNDS, WARNING_MS, House, Scene, countdown
from controller.museum.remedies import Remedy
from controller.museum.signs import Signs
from controller.museum.watched import MINUTE_MS, Limits, Watched
from controller.referee.prompts import Topic
from controller.referee.tempo import MIXING_MS
from web_display.contract.museum import Mode
from web_display.contract.view import View
from web_display.contract.words import Message, say

LIMITS = Limits(
    unstirred=75_000, paused=75_000, unmoved=3 * MINUTE_MS, whole=30 * MINUTE_MS, warning=WARNING_MS
)
NOTICE_MS = 12_000
# A piece that has been off its pad this long is no longer being peeked at.
PEEK_MS = 10_000

_TURN_TOPICS = (Topic.PRESS, Topic.READER)
_WITHOUT_A_REFEREE = {
    Topic.READER: say("A pad is out of order. Play on with the buttons."),
    **dict.fromkeys(
        (Topic.LOST_DRAW, Topic.BLIND_TURN, Topic.BLIND_DEAL, Topic.BLIND_DRAW),
        say("The table cannot follow this round."),
    ),
}


class Guided:
    """Made once the game has been started."""

    mode: Mode = "guided"

    def __init__(self, house: House, now: int) -> None:
        self._house = house
        self._watched = Watched(house, now, LIMITS)
        self._lying = self._standing()  # what stood on the pads at the start, until it has been mixed
        self._cleared: int | None = None
        self._holding = False
        self._empty_since: dict[int, int] = {}
        self._absent: set[int] = set()
        self._remedy: Remedy | None = None
        self._occasion: object = None
        self._due = now
        self._notice: tuple[Message | None, int] = (None, now)
        self._own: set[tuple[int, int, str]] = set()  # the announcements of the museum's own commands
        house.tally.count(visitors=len(self._view["seats"]), games=1)
        self._hold_for_mixing(now)

    @property
    def game(self) -> int | None:
        """Its number in the journal."""
        return self._watched.game

    @property
    def over(self) -> bool:
        """Whether the screen is done with it."""
        return self._watched.over

    @property
    def ended(self) -> int | None:
        """When the game ended."""
        return self._watched.ended

    def step(self, signs: Signs, now: int) -> None:
        """Keep the game moving."""
        playing = self.ended is None
        self._watched.step(signs, now)
        if not self._house.host.table.under_way:
            if playing:
                self._house.tally.count(finished=bool(self._view["winners"]))
            return
        self._absent -= {press.seat for press in signs.presses}
        for press in signs.presses:
            self._welcome(press.seat, now)
        self._hold_for_mixing(now)
        self._choose_remedy(now)
        if self._remedy is not None and now >= self._due:
            self._apply(self._remedy, now)

    def scene(self, now: int) -> Scene:
        """The real table's public view, in words for visitors."""
        view, (notice, since) = self._for_visitors(self._view), self._notice
        waiting = self._watched.scene(now).countdown
        if waiting is None and self._remedy is not None and self.ended is None:
            waiting = countdown(self._due, now, self._remedy.threat, min(WARNING_MS, self._remedy.patience))
        lesson = lessons.guide(self._view)
        if self._holding and self.ended is None:
            lesson = lessons.lesson("clear", say("Clear the table"), lessons.CLEAR, lessons.AIM)
            view = {**view, "paused": False, "status": lessons.CLEAR}
        return Scene(
            view,
            lesson=lesson,
            notice=notice if now - since < NOTICE_MS else None,
            countdown=waiting,
            lamps={seat: 2 for seat, _ in self._standing()} if self._holding else {},
        )

    @property
    def _view(self) -> View:
        return self._house.host.table.view

    def _standing(self) -> set[tuple[int, str]]:
        seats = [seat["seat"] for seat in self._view["seats"] if not seat["out"]]
        return {(stay.seat, stay.tag) for stay in self._house.host.table.pads.standing(seats)}

    def _hold_for_mixing(self, now: int) -> None:
        """Pieces that stood at the start are no deal, even if they are lifted and put straight back."""
        if not self._lying:
            return
        standing = self._standing()
        if standing & self._lying or (standing and self._holding):
            if self._view["phase"] == "playing":
                self._order({"do": "redeal"}, now)
            self._holding = self._view["paused"] or self._order({"do": "pause"}, now)
            self._lying, self._cleared = self._lying | standing, None
        elif self._cleared is None:
            self._order({"do": "resume"}, now)
            self._holding, self._cleared = False, now
        elif now - self._cleared >= MIXING_MS:
            self._lying = set()

    def _welcome(self, seat: int, now: int) -> None:
        """A latecomer plays from the next deal, with as few tokens as anyone."""
        view, house = self._view, self._house
        new = all(each["seat"] != seat for each in view["seats"]) and not house.host.table.pads.failed(seat)
        tokens = min((each["tokens"] for each in view["seats"] if each["tokens"]), default=1)
        join = {"do": "join", "seat": seat, "name": house.name(seat), "tokens": tokens}
        if new and view["round"] < ROUNDS and self._order(join, now):
            words = say("{name} joins at seat {seat} from the next deal.", name=house.name(seat), seat=seat)
            self._notice = (words, now)
            house.tally.count(visitors=1)

    def _choose_remedy(self, now: int) -> None:
        view, prompt = self._view, self._view["prompt"]
        seats = [each for each in view["seats"] if not (each["out"] or each["waiting"])]
        empty = [each["seat"] for each in seats if each["pad"] == "empty" and view["phase"] == "playing"]
        self._empty_since = {seat: self._empty_since.get(seat, now) for seat in empty}
        gone = [seat for seat, since in self._empty_since.items() if now - since >= PEEK_MS]
        if self._holding:
            remedy = remedies.without(view, sorted({seat for seat, _ in self._standing()}))
        elif view["paused"]:
            remedy = None
        elif gone and not view["drawing"] and (prompt is None or Topic(prompt["topic"]) in _TURN_TOPICS):
            remedy = remedies.walked_off(gone)
        else:
            remedy = remedies.remedy(view, self._absent)
        question = prompt["topic"] if prompt and prompt["kind"] == "question" else None
        occasion = (remedy and remedy.commands, question, view["round"], view["turn"], len(view["events"]))
        if remedy is not None and (occasion != self._occasion or self._remedy is None):
            self._due = now + remedy.patience
        elif remedy is not None and self._remedy is not None:
            self._due += max(0, remedy.patience - self._remedy.patience)
        self._remedy, self._occasion = remedy, occasion

    def _apply(self, remedy: Remedy, now: int) -> None:
        table = self._house.host.table
        assert table.match is not None
        bare = self._empty_since.keys() - {self._view["turn"] if self._view["drawing"] else None}
        lost = [tag for tag, seat in table.match.homes().items() if seat in bare and not table.pads.find(tag)]
        self._remedy = None
        for command in remedy.commands:
            if command["do"] == "stand" and self._view["turn"] is not None:
                self._absent.add(self._view["turn"])
            if self._order(command, now):
                self._notice = (remedy.notice, now)
                if command["do"] == "redeal":
                    self._house.tally.miss(lost)

    def _order(self, command: Mapping[str, object], now: int) -> bool:
        before = self._announcements(self._view)
        done = self._house.order(command)
        self._own |= self._announcements(self._view) - before
        self._watched.excuse(now)
        return done

    @staticmethod
    def _announcements(view: View) -> set[tuple[int, int, str]]:
        events = enumerate(view["events"])
        return {
            (view["round"], at, each["message"]["text"]) for at, each in events if each["kind"] == "console"
        }

    def _for_visitors(self, view: View) -> View:
        """There is no referee to speak of, or to ask."""
        events = [
            event
            for at, event in enumerate(view["events"])
            if (view["round"], at, event["message"]["text"]) not in self._own
        ]
        prompt = view["prompt"]
        if prompt and prompt["pad"] is None and (words := _WITHOUT_A_REFEREE.get(Topic(prompt["topic"]))):
            prompt = {**prompt, "message": words, "text": words["text"]}
        return {**view, "events": events, "prompt": prompt}
