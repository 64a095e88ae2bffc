"""The one prompt: which to show, what an answer does, and what to do when nobody answers."""

from collections.abc import Iterator

from controller.game import facts
from controller.game.prompts import Prompt, Topic
from controller.referee.beam import ASKED_MARGIN, MARGIN
from controller.referee.needs import find_need
from controller.referee.observations import Pressed
from controller.referee.playing import as_a_move
from controller.referee.questions import answered, find_doubt, has_news, left_standing, lies_ready
from controller.referee.reader import Reader
from controller.referee.story import Story


class Asker:
    """Times are the scene's."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._scene, self._beam = reader, reader.scene, reader.beam
        self.prompt: Prompt | None = None
        self.about_a_turn = False  # it asks what a seat did, and is not just waiting for that seat to move
        self.hurried = -1  # when the console last asked for a ruling: a doubt from before is raised at once
        self._asked = self._answerable = 0
        self._unanswered = 0  # since when one question after another has shown
        self._replaced: Prompt | None = None  # the question whose place this one took
        self._refused: tuple[Prompt, int | None] | None = None
        self._touches: dict[int, tuple[int, int]] = {}  # by pad, the seat that was asked, and until when

    @property
    def asks_the_dealer(self) -> bool:
        """Whether a question shows that the dealer's buttons answer. Stand is then yes."""
        prompt = self.prompt
        return prompt is not None and prompt.topic.kind == "question" and prompt.topic is not Topic.CHALLENGED

    def dealers(self) -> list[int]:
        """Who answers questions. Between rounds the display still names the last dealer, so both may."""
        match = self._reader.match
        if match.game.open:
            return [match.game.dealer]
        dealing = match.moves.get(match.game.next_dealer, match.game.next_dealer)
        return [dealing] if match.game.is_out(match.game.dealer) else [dealing, match.game.dealer]

    def asks(self, seat: int) -> bool:
        """Whether this seat's buttons answer now. A press before the question can be read may be a move."""
        unread = self._scene.now - self._asked < self._scene.habits.reading_ms and len(self._beam.likely) > 1
        if self.prompt is None or unread:
            return False
        return (
            seat in self.prompt.seats
            if self.about_a_turn
            else self.asks_the_dealer and seat in self.dealers()
        )

    def may_be_answering(self, seat: int) -> bool:
        """Whether a press may have been meant for a question that has just come, or just gone."""
        return (self.asks_the_dealer or self._scene.now < self._answerable) and seat in self.dealers()

    def touches(self) -> dict[int, int]:
        """For each pad, the seat that is asked to show its piece there, or was a moment ago."""
        scene, prompt = self._scene, self.prompt
        if prompt and prompt.topic is Topic.BLIND_DEAL and scene.now - self._asked >= scene.habits.reading_ms:
            return dict.fromkeys(scene.observer.seats, prompt.seats[0])
        return {pad: seat for pad, (seat, until) in self._touches.items() if scene.now <= until}

    def show(self, prompt: Prompt | None) -> None:
        """Put this prompt on the screen."""
        now, habits = self._scene.now, self._scene.habits
        if prompt != self.prompt:
            self._replaced = self.prompt if self.asks_the_dealer else None
            self._unanswered = self._unanswered if self._replaced else now
            self._answerable = now + habits.answering_ms if self.asks_the_dealer else self._answerable
            self.prompt, self._asked = prompt, now
            if prompt is not None and (self.asks_the_dealer or self.about_a_turn):
                self._reader.report(prompt)
        if self.asks_the_dealer:
            self._beam.margin = ASKED_MARGIN
        elif self._reader.match.paused or self._scene.observer.bare_since is not None:
            self._beam.margin = MARGIN
        if prompt is not None and prompt.pad is not None:
            self._touches[prompt.pad] = prompt.seats[0], now + habits.patience_ms

    def most_needed(self, spoken: Prompt | None) -> Prompt | None:
        """A doubt that has lasted, or else what the best story waits for. `spoken` holds nothing up."""
        scene, doubt = self._scene, find_doubt(self._scene, self._beam, self.prompt)
        need, asked = self._need(in_doubt=doubt is not None), False
        if doubt and not (self._was_refused(doubt.prompt) or (need and need.topic is Topic.BLIND_DEAL)):
            waited, kind = scene.now - doubt.since, need and need.topic.kind
            patience = max(doubt.patience, scene.habits.still_ms if kind == "fault" else 0)
            asked = waited >= patience or doubt.since <= self.hurried or doubt.prompt == self.prompt
            meanwhile = doubt.meanwhile if waited >= scene.habits.doubt_ms else None
            need = doubt.prompt if asked else meanwhile or (None if kind == "question" else need)
        turn = need is not None and need.topic in (Topic.PRESS, Topic.BLIND_TURN)
        self.about_a_turn = turn and (asked or self._beam.best.ended)
        unknown = self._reader.unknown.prompt()
        # People deal nothing to a seat that the refusal put out.
        if need is None or (spoken and need == Prompt(Topic.DEAL, spoken.seats[:1]) and not doubt):
            failed = tuple(seat for seat in scene.observer.seats if scene.pads.failed(seat))
            return spoken or unknown or (Prompt(Topic.READER, failed) if failed else None)
        if unknown is None or need.topic.kind == "repair" or need.topic is Topic.BLIND_DEAL:
            return need
        self.about_a_turn = False
        return unknown  # It explains why the table waits, so it comes before the waiting.

    def _need(self, in_doubt: bool) -> Prompt | None:
        """The best story's. If it waits for nothing, a rival's, since people may be waiting for the table."""
        scene, best = self._scene, self._beam.best
        likely, between = self._beam.likely, not self._reader.match.game.open
        for story in self._beam.stories if between else likely:
            still = scene.now - story.at >= scene.habits.still_ms and scene.observer.bare_since is None
            overdue = bool(story.dealt) and still and has_news(scene, story)
            if story in likely:
                heard = story is best or overdue or bool(best.moves and not in_doubt)
            else:
                ready = bool(left_standing(scene, story)) and lies_ready(scene, story)
                heard = overdue and ready and not best.moves
            need = find_need(scene, story, self._reader.ruled_at, self.prompt) if heard else None
            if need is not None and not self._was_refused(need):
                return need
            if need is not None and need.topic is Topic.LEFT_STANDING:
                return Prompt(Topic.FRESH, need.seats)
        return None

    def _was_refused(self, prompt: Prompt) -> bool:
        return self._refused == (prompt, self._occasion(prompt))

    def _occasion(self, prompt: Prompt) -> int | None:
        """A no holds until the pads are filled again, or another piece is dealt."""
        return self._scene.observer.bare_since if prompt.topic is Topic.ROUND_OVER else self._beam.best.at

    def answer(self, yes: bool, press: Pressed | None = None) -> None:
        """Answer what is showing. A press may instead be the move of somebody who has not looked up."""
        scene, beam = self._scene, self._beam
        unread = press is None and scene.now - self._asked < scene.habits.answering_ms
        prompt = (self._replaced if unread else None) or self.prompt
        assert prompt is not None
        beam.margin = MARGIN
        heedless = list(self._heedless(press)) if press and len(beam.likely) > 1 else []
        agreeing = [new for story in beam.stories for new in answered(scene, story, prompt, yes)]
        if not self._reader.advance([*agreeing, *heedless]):
            self._reader.start_afresh(self._reader.match)
        if not heedless:
            self._drop_rivals_that_would_ask(prompt)
        self._replaced = self.prompt = None
        self._refused = None if yes or heedless else (prompt, self._occasion(prompt))

    def _drop_rivals_that_would_ask(self, again: Prompt) -> None:
        """An answered question is not put twice. Any question widens the margin, so look that far."""
        beam = self._beam
        beam.margin = ASKED_MARGIN
        beam.keep(beam.stories)
        doubt = find_doubt(self._scene, beam, again)
        rivals = beam.rivals() if doubt is not None and doubt.prompt == again else []
        beam.margin = MARGIN
        beam.keep(story for story in beam.stories if story not in rivals)

    def _heedless(self, press: Pressed) -> Iterator[Story]:
        for story in self._beam.stories:
            play = self._scene.forecast(story).match.game.play
            playing = (play is not None and play.turn == press.seat) or story.at > self._asked
            moved = as_a_move(self._scene, story, press) if playing else None
            if moved is not None and (story.deal or not self.about_a_turn):
                yield moved.pay("heedless", self._scene.habits.heedless)

    def note_repairs(self) -> None:
        """A repair that is still owed when the pieces are gathered is announced with the next deal."""
        reader, best, unmended = self._reader, self._beam.best, facts.Assumed("repair")
        if self.prompt is not None and self.prompt.topic is Topic.MOVE:
            reader.assumed = unmended
        elif reader.assumed == unmended and reader.match.game.open and not best.round_is_over:
            homes = self._scene.forecast(best).homes
            astray = any(homes.get(tag, seat) != seat for seat, tag in best.strays)
            reader.assumed = unmended if astray or best.owed else None

    def give_up_if_ignored(self) -> None:
        """If people have played on into the next round, take the cheapest story, and say so."""
        beam, prompt = self._beam, self.prompt
        if prompt is None or not (self.about_a_turn or self.asks_the_dealer) or not self._is_ignored():
            return
        best, seat = beam.best, prompt.seats[0] if prompt.seats else None
        swapped = any((move.what, move.seat) == ("swap", seat) for move in best.this_round)
        about_a_deal = seat is None or prompt.topic is Topic.LEFT_STANDING
        assumed = (
            facts.Assumed("deal") if about_a_deal else facts.Assumed("swap" if swapped else "stand", seat)
        )
        if best.deal is not None:
            agreed = [move.gist for move in (*best.this_round, best.deal)]
            beam.keep(s for s in beam.stories if [move.gist for move in s.moves[: len(agreed)]] == agreed)
        elif not (about_a_deal and beam.keep(answered(self._scene, best, prompt, yes=True))):
            return  # Nobody is charged for a move that no pad could see.
        self._reader.assumed = assumed

    def _is_ignored(self) -> bool:
        scene, best, bare_since = self._scene, self._beam.best, self._scene.observer.bare_since
        shown_ms = scene.now - self._unanswered
        played_on = best.held or (best.deal and (best.moves[-1] != best.deal or best.signs))
        if played_on and shown_ms >= scene.habits.ignored_ms:
            return True
        cleared = bare_since is not None and scene.now - bare_since >= scene.habits.ending_ms
        played_out = best.deal and not scene.match(best).game.open
        over = played_out or all(story.deal for story in self._beam.likely)
        return cleared and shown_ms >= scene.habits.patience_ms and bool(over)
