"""A guide's two activities: a game on the real table with open hands, and one call staged on the screen."""

from collections.abc import Mapping

from controller.museum import lessons
from controller.museum.activity import WARNING_MS, Content, Setup
from controller.museum.bot_table import BotTable, with_open_hands
from controller.museum.guided import GuidedGame
from controller.museum.seat_input import SeatInput
from controller.museum.watched import MINUTE_MS, Limits
from controller.views.rulebook import piece_rule
from controller.virtual.players import Tempo
from web_display.contract.museum import Lesson, Mode
from web_display.contract.services import NotNowError
from web_display.contract.words import phrase, say

OPEN_LIMITS = Limits(
    untouched=15 * MINUTE_MS, paused=15 * MINUTE_MS, unmoved=30 * MINUTE_MS, whole=1 << 60, warning=WARNING_MS
)
MOVE_MS = 3500  # between the moves of a staged call
STAGED_MS = 5 * MINUTE_MS
# For this long the screen is the guide's. After it, visitors' buttons and pieces work as during the show.
RESERVED_MS = MINUTE_MS
_NEVER = 1 << 60


class OpenGame(GuidedGame):
    """Only a game that a guide has started is shown open. Nothing in it runs out while the guide talks."""

    mode: Mode = "guide"
    limits = OPEN_LIMITS
    deserted_ms = 3 * MINUTE_MS

    def order(self, do: str, now: int) -> None:
        """Stand or swap for the seat in turn, which answers a question too; or undo, or deal again."""
        view = self._view
        command: Mapping[str, object] = {"do": do}
        if do in ("stand", "swap") and view["prompt"] and view["prompt"]["kind"] == "question":
            command = {"do": "answer", "yes": do == "stand"}
        elif do in ("stand", "swap"):
            command = {"do": do, "seat": view["turn"] or view["dealer"]}
        self.note_players(now)
        if not self._command(command, now):
            raise NotNowError(say("That cannot be done just now."))

    def content(self, now: int) -> Content:
        """Every seat's piece, and beside the lesson that of the seat in turn."""
        content, table, pack = super().content(now), self._setup.table, self._setup.pack
        view, lesson = content.view, content.lesson
        assert view is not None
        assert lesson is not None
        if view["phase"] == "playing" and table.match is not None and table.match.game.play is not None:
            hands = table.match.game.play.hands()
        elif lesson["step"] == "deal":
            hands = {seat: pack[tag] for seat in table.seats for tag in table.tags_on(seat) if tag in pack}
        else:
            return content
        if lesson["step"] in ("peek", "turn") and view["turn"] in hands and not view["prompt"]:
            piece = hands[view["turn"]]
            lesson = {**lesson, "piece": piece, "lines": lessons.about(self._setup.rules, piece)}
        return content._replace(view=with_open_hands(view, hands), lesson=lesson)

    def _pause_until_mixed(self, now: int) -> None:
        """The guide may have laid out the pieces on purpose."""

    def _choose_time_out(self, now: int) -> None:
        """There are none."""


class StagedCall:
    """Four players on the screen, with open hands. The third has the piece.

    deal ... first swaps with second ... second challenges third ... the call stays on the screen

    With a piece that is no matador, all stand and show their pieces. `then` is the game to go back to.
    """

    mode: Mode = "guide"

    def __init__(self, setup: Setup, piece: str, then: OpenGame | None, now: int) -> None:
        rules = setup.rules
        self.over = False
        self.then = then
        self._setup, self._piece = setup, piece
        plain = [each for each in rules.ranking if each != piece and not piece_rule(rules, each)]
        plain = plain or [each for each in rules.pack if each != piece]
        others = [plain[len(plain) * fifths // 5] for fifths in (3, 2, 1)]
        self._order = [1, 2, 3, 4] if rules.direction == "clockwise" else [4, 3, 2, 1]
        dealt = dict(zip(self._order, [others[0], others[1], piece, others[2]], strict=True))
        self._bots = BotTable(
            setup, [1, 2, 3, 4], self._order[-1], Tempo(showdown=_NEVER, patience=_NEVER), dealt
        )
        self._bots.players.people.update(self._order)
        self._began = self._stepped = self._moved = now

    def is_free(self, now: int) -> bool:
        """Whether visitors may take over."""
        return self.then is None and now - self._began >= RESERVED_MS

    def step(self, seat_input: SeatInput, now: int) -> None:
        """Make the next move when it is due. A move on the real table brings back the game there."""
        self._bots.run(now - self._stepped)
        self._stepped, turn = now, self._bots.view["turn"]
        matador = self._setup.rules.pieces[self._piece].matador
        if turn is None or not self._bots.players.awaits(turn) or (matador and self._bots.view["calls"]):
            self._moved = now
        elif now - self._moved >= (MOVE_MS if matador else MOVE_MS // 2):
            self._bots.players.choose_move(turn, "swap" if matador else "stand")
        if seat_input.presses:
            self._setup.visit.reply(say("A guide is using the table."))
        self.over = now - self._began >= STAGED_MS or bool(seat_input.moves)

    def content(self, now: int) -> Content:
        """The table with open hands, and what the piece does."""
        return Content(self._bots.open_view, lesson=self._lesson())

    def _lesson(self) -> Lesson:
        rules, view = self._setup.rules, self._bots.view
        kind, holder = rules.pieces[self._piece], self._setup.name(self._order[2])
        if view["calls"] or view["phase"] in ("showdown", "finished"):
            lines = piece_rule(rules, self._piece) or lessons.about(rules, self._piece)
            return lessons.lesson("call", phrase(kind.call or kind.name), *lines, piece=self._piece)
        words = say("{name} has {piece}.", name=holder, piece=phrase(kind.meaning))
        return lessons.lesson("watch", say("Watch closely"), words, piece=self._piece)
