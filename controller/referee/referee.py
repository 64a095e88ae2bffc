"""The referee of one game: it passes sweeps, presses and time to the reader, and its needs to the players."""

from controller.game import facts
from controller.game.match import Match
from controller.game.prompts import Prompt, Topic
from controller.pads import Pair
from controller.referee.asking import Asker
from controller.referee.moves import play_of
from controller.referee.observations import Pressed
from controller.referee.reader import Reader
from controller.referee.spoken import SpokenRefusals
from controller.referee.story import Story
from firmware_bridge.readings import Button, Press

# A command comes between sweeps, so a piece that the last sweeps read counts as standing when it came.
SWEEP_MS = 150


class Referee:
    """Every method may add facts to `pending`; the caller closes the step and stores it."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.asker, self._spoken = reader, Asker(reader), SpokenRefusals(reader.scene)
        self.pending, self.pads, self.pack = reader.pending, reader.scene.pads, reader.scene.pack
        self._changes, self._due = -1, True
        self._acted = self._stirred = (
            reader.scene.now
        )  # the last step that an undo takes back; the last change
        self._drawn_until = 0  # the dealer may not yet have seen that a draw was taken after all

    @property
    def match(self) -> Match:
        """The game as it stands."""
        return self.pending.match

    @property
    def prompt(self) -> Prompt | None:
        """What the table needs."""
        return self.asker.prompt

    @property
    def challenger(self) -> int | None:
        """The seat that is being asked whether it challenged. Its own buttons answer, and swap is yes."""
        return self.prompt.seats[0] if self.prompt and self.prompt.topic is Topic.CHALLENGED else None

    @property
    def unread(self) -> bool:
        """Whether the last move or press has led to no ruling yet."""
        return self.match.game.open and any(
            move.at > self._acted for move in self.reader.beam.best.this_round
        )

    def hear(self, presses: tuple[Press, ...], now: int) -> bool:
        """The pads have taken in a sweep, with these presses. False if nothing can have changed."""
        changed, waiting = self.pads.changes != self._changes, self.reader.waiting
        if not (presses or changed or waiting or self.reader.scene.observer.busy):
            return False
        if self._observe(now) or waiting or self.challenger:
            self.look(now)
        elif not presses:
            self._due = True  # The prompt can wait for the next tick.
            return changed
        for press in presses:
            self.press(press, now)
        return True

    def hear_missed(self, presses: list[Press], clear: bool, now: int) -> None:
        """Presses made while the server was down. Those that may be of another round are asked for again."""
        game = self.match.game
        order = game.after(game.dealer, [press.seat for press in presses])
        doubtful = not clear or not game.open or self.reader.beam.best.has_moved_on
        for press in sorted(presses, key=lambda press: order.index(press.seat)):
            self.press(press, now, doubtful=doubtful)
        self.look(now)

    def tick(self, now: int) -> bool:
        """Time has passed. False if nothing can have changed."""
        if not (self._due or self.pads.changes != self._changes):
            return False
        self.look(now)
        return True

    def look(self, now: int) -> None:
        """Make every ruling that is certain, up to the end of a round or a deal, and choose the prompt."""
        reader, habits, before = self.reader, self.reader.scene.habits, self.match.game.play
        if self.pads.changes != self._changes or self.pending.moved:
            self._changes, self._stirred = self.pads.changes, now
        self._observe(now)
        if self.challenger is not None and self._spoken.is_offered(self.match):
            self.tell_of_challenge(self.challenger, True, now)
        ready = not (self.match.over or self.match.paused) and self.pads.warm(reader.scene.observer.seats)
        self.asker.note_repairs()
        turned = ready and reader.rule()
        play = self.match.game.play
        if before and play and play.draws > before.draws and now - reader.beam.best.at > habits.reading_ms:
            self._drawn_until = now + habits.reading_ms
        self._acted = now if self.pending.moved else self._acted
        spoken = self._spoken.question(self.match, now)
        self.asker.show(self.asker.most_needed(spoken) if ready and not self.match.over else spoken)
        if ready and not turned:
            self.asker.give_up_if_ignored()
        timing = now - self._stirred < 2 * habits.empty_ms and not reader.is_calm()
        busy = self.pending.moved or reader.waiting or reader.scene.observer.busy
        self._due = busy or timing or self.prompt is not None

    def press(self, press: Press, now: int, by_console: bool = False, doubtful: bool = False) -> None:
        """A button, or the console in its place."""
        match, asker, best, swap = self.match, self.asker, self.reader.beam.best, press.button is Button.SWAP
        seen = Pressed(press.seat, "swap" if swap else "stand", now - SWEEP_MS * by_console)
        self.reader.scene.now = self._stirred = now
        dealt = not match.over and (best.deal or (best.dealt and self._could_play(press.seat, best)))
        if swap and not dealt and not match.paused:
            self._spoken.ask_about(press.seat, match)
        if press.seat == self.challenger and not dealt:
            self.tell_of_challenge(press.seat, swap, now)
        elif match.over or match.paused:
            return
        elif asker.asks(press.seat):
            asker.answer(swap == asker.about_a_turn, None if by_console else seen)
        elif match.pace == "free" or (match.game.play is not None and press.seat == match.game.play.turn):
            in_turn = match.game.open and play_of(match).turn == press.seat
            doubtful = doubtful or asker.may_be_answering(press.seat) or (swap and now < self._drawn_until)
            self.reader.follow(seen._replace(doubtful=doubtful, in_turn=in_turn))
        self.look(now)

    def _could_play(self, seat: int, story: Story) -> bool:
        """Whether a deal that is not yet whole has reached this seat, and all that play before it."""
        game, scene = self.match.game, self.reader.scene
        undealt = set(scene.awaited(story))
        first = game.after(game.next_dealer, sorted({seat, *undealt}))[0]
        return seat in dict(story.dealt) and (first == seat or len(undealt) < 2)

    def tell_of_challenge(self, seat: int, challenged: bool, now: int) -> None:
        """Say whether what was taken for a seat's stand was a challenge that was refused."""
        before = self.match
        self.pending.record(facts.Challenged(seat) if challenged else facts.StandConfirmed(seat))
        self.asker.prompt, self._due = None, True
        if challenged and self.match.game.open:
            self.start_afresh(before, now)

    def start_afresh(self, before: Match, now: int, old: frozenset[Pair] = frozenset()) -> None:
        """After an undo or a redeal: nothing on the pads is a move, and what is `old` is not dealt."""
        self.reader.scene.now = self._stirred = now
        for stand_in, tag in zip(self.match.tags, before.tags, strict=False):
            if self.match.game.open and stand_in.startswith(facts.STAND_IN) and stand_in != tag:
                self.pending.record(facts.Recognised(stand_in, tag))
        self.reader.start_afresh(before, old)

    def lamps(self) -> dict[int, int]:
        """The lamps that are on (1) or blinking (2), by seat."""
        match, prompt = self.match, self.prompt
        lamps = {}
        if match.pace == "guided" and match.game.play is not None and not (match.over or match.paused):
            lamps = {} if match.game.play.turn is None else {match.game.play.turn: 1}
        if prompt is not None:
            asked = self.asker.dealers()[:1] if self.asker.asks_the_dealer else []
            lamps |= {seat: 2 for seat in (*prompt.seats, *asked, prompt.pad) if seat is not None}
        return lamps

    def _observe(self, now: int) -> bool:
        self.reader.scene.now = now
        if self.match.over:
            self.pads.arrivals.clear()
            return False
        return self.reader.observe(self.asker.touches())
