"""Runs the stories: gives them what the pads see and what people say, and rules what they agree on."""

from collections.abc import Callable, Collection, Iterable, Mapping

from controller.game import facts
from controller.game.match import Match
from controller.game.pending import PendingStep
from controller.game.prompts import Prompt
from controller.pads import Pair, pair
from controller.referee import restart
from controller.referee.beam import Beam
from controller.referee.ending import play_out, weigh
from controller.referee.moves import Move, Rounds, play_of
from controller.referee.observations import Observation
from controller.referee.progress import advance
from controller.referee.story import Scene, Story
from controller.referee.transitions import follow
from controller.referee.unknown import UnknownTags, recognise
from controller.rules import IllegalError, Stage

WEIGHED_MS = 200  # How often stories are weighed again while nothing is seen.


Event = Observation | Move | Prompt
Listener = Callable[["Reader", Event], None]


class Reader:
    """Facts go to `pending`. Others may record there too: the stories are then tried against the new game."""

    def __init__(self, scene: Scene, listener: Listener | None = None) -> None:
        """The `listener` is told of each observation, ruling and question, before it has had its effect."""
        self.scene, self.pending, self._listener = scene, PendingStep(scene.rounds.match), listener
        self.beam = Beam([Story()], lambda story: weigh(scene, story))
        self.unknown = UnknownTags(scene)
        self.ruled_at = scene.now
        self.assumed: facts.Assumed | None = None  # to be announced with the next deal
        self._cause: tuple[int, object] = (0, None)  # the last ruling's sign, and the last line that it told
        self._changes = self._weighed_at = -WEIGHED_MS
        self._stored: tuple[object, str] = (None, "")
        self._kept: list[Story] = []

    @property
    def match(self) -> Match:
        """The game as it has been ruled."""
        return self.pending.match

    @property
    def waiting(self) -> bool:
        """Whether one more reading of a piece that is standing could let a ruling be made."""
        return any(story.signs or story.owed for story in self.beam.likely)

    def is_calm(self) -> bool:
        """Whether nothing could be asked or ruled until something changes."""
        scene, best = self.scene, self.beam.best
        if best.is_pending or any(story.moves or story.dealt for story in self.beam.stories):
            return False
        if not self.match.game.open:
            return not self.unknown.alone()
        homes, play = scene.forecast(best).homes, play_of(self.match)
        away = (homes.get(stay.tag) != seat for seat in play.order for stay in scene.pads.tags_on(seat))
        return play.stage is Stage.TURN and scene.observer.bare_since is None and not any(away)

    def report(self, event: Event) -> None:
        """Tell the listener."""
        if self._listener is not None:
            self._listener(self, event)

    def to_store(self, moved_on: bool) -> str:
        """What a restart needs besides the game's facts. It changes only when the stories that count do.

        Those are the likely ones, and any deal, since that is asked about however unlikely.
        """
        likely, unlikely = self.beam.likely, self.beam.stories[len(self.beam.likely) :]
        between = not self.match.game.open
        kept = [*likely, *(story for story in unlikely if story.deal or (between and story.dealt))]
        if moved_on or (kept != self._kept and not any(story.unsettled for story in likely)):
            self._kept, gist = kept, [(story.gist, story.owed, story.unseen) for story in kept]
            if moved_on or gist != self._stored[0]:
                self._stored = gist, restart.store(kept, self.scene.now)
        return "" if self.match.over else self._stored[1]

    def begin(self, stored: str, old: Collection[Pair]) -> None:
        """Go on from stored stories, if they fit the game. What stands on the pads has then just arrived."""
        scene, now, self._stored = self.scene, self.scene.now, (None, stored)
        self.catch_up()
        if not self.beam.keep(filter(self._fits, restart.recall(stored, now))):
            self.beam.keep([restart.noted_story(self.match, old, now)])
        standing = scene.pads.arrivals = scene.pads.standing(scene.observer.seats)
        if any(stay.found or now - stay.since >= scene.habits.fresh_ms for stay in standing):
            scene.observer.idle_until = now

    def observe(self, touches: Mapping[int, int]) -> bool:
        """Take in all that the pads have seen. False if that is nothing."""
        scene, now = self.scene, self.scene.now
        self.catch_up()
        if self.match.paused:
            scene.observer.idle_until = now
        if self._changes == scene.pads.changes and not scene.observer.busy and not scene.pads.arrivals:
            return False
        self._changes = scene.pads.changes
        while (recognised := recognise(scene, self.beam.best)) is not None:
            self.pending.record(recognised)
            self.beam.stories = restart.renamed(self.beam.stories, recognised.stand_in, recognised.tag)
            self.catch_up()
        seen = None
        for seen in scene.observer.observe(now, touches):
            self.follow(seen)
        return seen is not None

    def follow(self, seen: Observation) -> None:
        """Every story goes on with one observation."""
        self.report(seen)
        self.advance(new for story in self.beam.stories for new in follow(self.scene, story, seen))

    def advance(self, stories: Iterable[Story]) -> bool:
        """Go on with these stories, if there are any. Each makes the moves that have become sure."""
        scene = self.scene
        self._weighed_at = scene.now
        warm = scene.pads.warm(scene.observer.seats)
        return self.beam.keep(
            new for story in stories for new in (advance(scene, story) if warm else [story])
        )

    def rule(self) -> bool:
        """Rule what is agreed. True at the end of a round or a deal: each is seen, and undone, alone."""
        beam = self.beam
        if beam.best.signs or beam.best.owed or self.scene.now - self._weighed_at >= WEIGHED_MS:
            self.advance(beam.stories)
        was_open = self.match.game.open
        while self.match.game.open == was_open and (move := self.beam.agreed) is not None:
            if self._cause == (move.at, self.match.story[-1:]) and move.at and not self.pending.moved:
                self.pending.record(facts.Continued())
            self._record(move)
            self._cause = move.at * (move.what != "deal"), self.match.story[-1:]
        return self.match.game.open != was_open

    def tell(self, move: Move, asked: bool = True) -> None:
        """The console says what happened next. That needs no sign, and waits for no repair."""
        scene, late = self.scene, 0 if asked else self.scene.habits.late_command
        self.catch_up()
        self.beam.extend(
            lambda story: [
                story.pay("late_command", late * story.ended) if story.moves else scene.make(story, move)
            ]
        )
        self._record(move)

    def call_showdown(self) -> None:
        """Every story makes the moves that it has signs of, and lets all other seats stand."""
        scene = self.scene

        def ended(story: Story) -> Iterable[Story]:
            late = story.pay("late_command", scene.habits.late_command * story.round_is_over)
            over = late if story.deal else play_out(scene, late._replace(unseen=frozenset()))
            undrawn = not story.deal and play_of(scene.match(over)).stage is Stage.DRAW
            return [over.pay("unexplained", scene.habits.unexplained * undrawn)]

        self.beam.extend(ended)

    def name_for_deal(self, seat: int, piece: str) -> None:
        """A seat whose pad cannot say was dealt this piece."""
        tag, habits = f"{facts.STAND_IN}{seat}", self.scene.habits
        self.scene.named[tag] = piece
        self.pending.record(facts.Named(seat, tag, piece))

        def named(story: Story) -> Iterable[Story]:
            had = dict((story.deal or story).dealt).get(seat, tag)
            story = story.pay("unexplained", habits.unexplained * (self.scene.pack.get(had, piece) != piece))
            if story.deal:
                return [story]
            dealt = sorted([*(place for place in story.dealt if place[0] != seat), (seat, tag)])
            early = habits.named_early * (not story.dealt and bool(self.scene.awaited(story)))
            return [story._replace(dealt=tuple(dealt), anew=True).pay("named_early", early)]

        self.beam.extend(named)

    def name_tag(self, tag: str, piece: str, seat: int) -> None:
        """An unknown tag is a piece. A story that took it for a bank card needs a wrong move instead."""
        scene, habits = self.scene, self.scene.habits
        self.pending.record(facts.Identified(seat, tag, piece))
        scene.take_pack(self.match)
        scene.rounds = Rounds(self.match, scene.pieces)
        wrong_move = habits.stray + habits.replaced + scene.which_piece - habits.lone_card

        def named(story: Story) -> Iterable[Story]:
            if all(tag != other for _, other in story.strays):
                return [story]
            return [story.pay("stray", wrong_move)] * (scene.is_playing(story) and not story.dealt)

        if not self.beam.extend(named):
            self.read_again()

    def start_afresh(self, before: Match, old: Collection[Pair] = ()) -> None:
        """Begin again with one story, in which nothing that lies on the pads is a move."""
        scene, match = self.scene, self.match
        scene.take_pack(match)
        self._take_match()
        present = {pair(stay) for stay in scene.observer.present()}
        story = restart.plain_story(match, old, scene.now)
        scene.observer.idle_until = self.ruled_at = scene.now
        if match.game.open:
            homes = match.homes()
            wrong = {(seat, tag) for seat, tag in present if homes.get(tag) != seat}
            aside = {place for place in wrong if place[1] in match.tags and place[1] not in homes}
            moved = {tag for tag, _ in homes.items() - before.homes().items()}
            owed = frozenset(moved | {tag for _, tag in wrong if tag in homes})
            self.beam.keep([story._replace(strays=frozenset(wrong - aside), owed=owed, owed_since=scene.now)])
        else:
            self.beam.keep([story])
            self._arrive_again()

    def send_strays_home(self) -> None:
        """After a pause, what was moved meanwhile must go back at once."""

        def owing(story: Story) -> Iterable[Story]:
            homes = {} if story.has_moved_on else self.scene.forecast(story).homes
            astray = {tag for _, tag in self.scene.standing_strays(story) if tag in homes}
            return [
                story._replace(owed=story.owed | astray, owed_since=self.scene.now)
                if astray and self.match.game.open
                else story
            ]

        self.scene.observer.idle_until = self.scene.now
        self.beam.extend(owing)

    def read_again(self) -> None:
        """No story is left. Begin with one, to which all that stands on the pads has just been found."""
        self._take_match()
        self.beam.keep([restart.plain_story(self.match, (), 0)])
        self._arrive_again()

    def catch_up(self) -> None:
        """Keep the stories that the game still allows, after others have changed it."""
        if self.scene.rounds.match is not self.match or not self.scene.observer.seats:
            self._take_match()
            if not self.beam.keep(map(self._with_names, filter(self._fits, self.beam.stories))):
                self.read_again()

    def _arrive_again(self) -> None:
        scene = self.scene
        stays = [stay for seat in scene.observer.seats for stay in scene.pads.tags_on(seat)]
        new = [stay for stay in stays if pair(stay) not in self.beam.best.been]
        scene.pads.arrivals = sorted(new, key=lambda stay: stay.since)

    def _take_match(self) -> None:
        match = self.match
        self.scene.rounds, self._changes = Rounds(match, self.scene.pieces), -1
        self._weighed_at = -WEIGHED_MS
        playing = match.game.play.order if match.game.play is not None and match.game.open else ()
        self.scene.observer.seats = sorted({*playing, *match.next_seats})

    def _fits(self, story: Story) -> bool:
        try:
            self.scene.forecast(story)
        except (IllegalError, KeyError):
            return False
        return True

    def _with_names(self, story: Story) -> Story:
        """An undo may have taken back a piece that was named for the next deal."""
        named = self.match.named
        return story._replace(
            dealt=tuple(p for p in story.dealt if p[1] not in self.scene.named or p[0] in named)
        )

    def _record(self, move: Move) -> None:
        self.report(move)
        self.pending.record(self.scene.rounds.fact(move))
        self.ruled_at = self.scene.now
        if move.what == "deal":
            self.scene.dealt_at = self.scene.now
            self.pending.record(*filter(None, [self.assumed]))
            self.assumed = None
        self._take_match()
        if not self.beam.drop_first(move):
            self.read_again()
