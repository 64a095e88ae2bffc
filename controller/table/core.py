"""A whole table without threads or a clock: lines, commands and time go in, and stored views come out."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from controller.files.pieces import Tag, pack_for
from controller.game import commands, facts
from controller.game.commands import Command, CommandError
from controller.game.match import Match, fold
from controller.journal import Journal
from controller.journal.store import COMPACTING, RESCUING
from controller.pads import Pads, Pair
from controller.referee import console
from controller.referee.habits import Habits
from controller.referee.reader import Listener, Reader
from controller.referee.referee import Referee
from controller.referee.story import Scene
from controller.rules import IllegalError, Library, RuleSet
from controller.rules.errors import quoted, suggestion
from controller.rules.names import word_key
from controller.table.buttons import missed_presses
from controller.table.room import Room
from controller.table.scorekeeping import check_unseen_round, keep_score
from controller.views.no_readers import without_readers
from controller.views.preview import preview
from controller.views.prompts import show_prompt
from controller.views.public import game_view, lobby_view, sent_back_at_the_end, swap_back_first, with_table
from firmware_bridge.decoder import Decoder
from firmware_bridge.readings import Sweep
from hardware.layout import Layout
from web_display.contract.services import MalformedError, NotNowError, Preview
from web_display.contract.view import View
from web_display.contract.words import Message, phrase, say

# Timers are looked at on multiples of this, whenever lines come, so that a replay does just the same.
TICK_MS = 100
# No timer runs longer. The rest of a gap is skipped.
LONGEST_TIMER_MS = 15_000
RETRY_MS = 2000
# After a restart, the presses made meanwhile wait this long for a hub that is found later than the others.
FINDING_MS = 5000
# A lifted piece changes the view and is not stored, so a restart skips any version that may have been shown.
VERSION_GAP = 100_000


class Table:
    """Goes on with the journal's last game. Times are whole milliseconds, and never go back."""

    def __init__(
        self,
        layout: Layout,
        tags: Sequence[Tag],
        library: Library,
        journal: Journal,
        now: int = 0,
        publish: Callable[[View], None] | None = None,
        habits: Habits | None = None,
        listener: Listener | None = None,
    ) -> None:
        self.habits, self._listener = habits or Habits(), listener
        self.layout, self.tags, self.library, self.journal = layout, tags, library, journal
        self.decoder = Decoder(layout, now)
        self.pads = Pads(layout.seats, {tag.uid for tag in tags})
        if not layout.hubs:
            self.pads.fail(range(1, layout.seats + 1), now)
        self.referee: Referee | None = None
        self.last_game_pieces: set[Pair] = set()  # where the pieces stood when the game before this one ended
        self.steps = 0  # how many this table has stored
        self.now = now
        self.room = Room(journal.path and journal.path.with_suffix(".phones"), layout.seats)
        self.publish = publish
        self.allows_same_names = False
        self._buttons_before = journal.buttons  # until the pads have been read after a restart
        self._finding_until = now + FINDING_MS
        self._swapped_back_in = -1  # the last deal after whose showdown nothing was left to swap back
        self._silent: list[str] = []
        self._without_buttons = {seat for hub in layout.hubs if not hub.buttons for seat in hub.seats}
        self._seats_of = {hub.name: hub.seats for hub in layout.hubs}
        self._next_tick = now - now % TICK_MS + TICK_MS
        self._number = 0
        self._warning: Message | None = None
        self._game_view = lobby_view(layout.seats)
        self._viewed: Match | None = None
        self._shown: object = None
        self._old_news: Path | None = None  # a rescue from before this game began
        self.view = self._game_view
        self._take_up_last_game(now)
        self._moved_on = self.view["version"] + 1
        self._show()

    @property
    def match(self) -> Match | None:
        """The game that is under way, or the last one. It holds hidden pieces."""
        return None if self.referee is None else self.referee.match

    @property
    def hosted_match(self) -> Match | None:
        """The same, unless a visitor started it: phones play the host's games only."""
        return None if (self.journal.start_command or "").startswith(f'"{commands.VISITOR}') else self.match

    @property
    def under_way(self) -> bool:
        """Whether a game has begun and not ended."""
        return self.referee is not None and not self.referee.match.over

    @property
    def rule_set(self) -> RuleSet | None:
        """The rules of that game, with its options."""
        return None if self.referee is None else self.referee.match.game.rules

    @property
    def lamps(self) -> dict[int, int]:
        """The lamps that are on (1) or blinking (2), by seat."""
        return {} if self.referee is None else self.referee.lamps()

    def hear(self, line: str, now: int) -> Sweep | None:
        """A line from a hub. Its sweep is returned, for those who use the pads between games."""
        if now >= self._next_tick:
            self.tick(now)
        self.now = now
        sweep = self.decoder.hear(line, now)
        if sweep is not None:
            self.pads.hear(sweep, now)
            if self.referee is None:
                self.pads.arrivals.clear()
            elif sweep.seats[0] in self._buttons_before:
                self._catch_up(self.referee, now)
            elif self.referee.hear(sweep.presses, now):
                self._settle()
        return sweep

    def tick(self, now: int) -> None:
        """Let time pass."""
        skip_at = self._next_tick + LONGEST_TIMER_MS
        while self._next_tick <= now:
            at = self.now = self._next_tick
            self._next_tick = (at if at < skip_at else now - now % TICK_MS) + TICK_MS
            was_silent, self._silent = self._silent, self.decoder.silent(at)
            for hub in self._silent:
                self.pads.fail(self._seats_of[hub], at)
            if self.journal.unsaved and at % RETRY_MS == 0:
                self.journal.retry()
                self._show()
            if self.referee is not None and (self.referee.tick(at) or self._silent != was_silent):
                self._settle()

    def command(self, data: object, now: int) -> View:
        """Carry out a command, and return the view once it is stored."""
        self.tick(now)
        self.now = now
        try:
            command = commands.parse_command(data, self.layout.seats)
            key = None if command.id is None else json.dumps(command.id)
            if key is not None and self.journal.has_done(key):
                return self.view
            if (
                command.if_version is not None
                and not self._moved_on <= command.if_version <= self.view["version"]
            ):
                raise IllegalError("The game has moved on since that view. Look again, and then decide.")
            self._carry_out(command, key, now)
        except CommandError as error:
            raise MalformedError(reason_of(error.args[0])) from None
        except IllegalError as error:
            raise NotNowError(reason_of(error)) from None
        return self.view

    def preview(self, do: Literal["undo", "redeal"]) -> Preview:
        """What the command would take back. It is refused as the command would be."""
        try:
            if self.referee is None:
                raise IllegalError("No game is under way.")
            question, lines = preview(self.referee.match, console.taking_back(self.referee, do))
        except IllegalError as error:
            raise NotNowError(reason_of(error)) from None
        return {"version": self.view["version"], "question": question, "lines": lines}

    def retag(self, tags: Sequence[Tag]) -> None:
        """Use a new list of pieces from the next game on."""
        self.tags = tags
        if not self.under_way:
            self.pads.know({tag.uid for tag in tags})

    def show_room(self) -> None:
        """Show a change in the waiting room."""
        self._shown = ()
        self._show()

    def warn(self, warning: Message | None) -> None:
        """Show a warning while this game is under way, or take it away."""
        self._warning = warning
        self._show()

    def reread(self) -> None:
        """Take a game that is over from the journal again, as a name in it has been erased."""
        stored = self.journal.last_game()
        if stored is not None and (match := fold(stored.steps)) is not None:
            self._referee_for(match, self.now)
            self._show()

    def _carry_out(self, command: Command, key: str | None, now: int) -> None:
        self._buttons_before = {}  # The console has gone on without those presses.
        if not self.allows_same_names:
            console.check_names(command, self.match if self.under_way else None)
        if isinstance(command, commands.Start):
            self._start(command, key, now)
        elif self.referee is None:
            raise IllegalError("No game is under way.")
        else:
            if isinstance(command, commands.Call | commands.Lose):
                keep_score(self.referee, self.pads, command, now)
            else:
                check_unseen_round(self.referee.match, command)
                own = isinstance(command, commands.OwnMove) and (command.quiet or not self.layout.hubs)
                with self.referee.pending.quietly(own):
                    console.carry_out(self.referee, command, now)
            self.referee.look(now)
            self._settle(key)

    def _start(self, command: commands.Start, key: str | None, now: int) -> None:
        started = console.starting(command, self.library)
        sets = sorted({tag.set for tag in self.tags if tag.set})
        if command.set and word_key(command.set) not in map(word_key, sets):
            advice = suggestion(command.set, sets) if sets else "Leave it out."
            raise CommandError(f"set: no tagged pieces belong to {quoted(command.set)}. {advice}")
        if self.under_way:
            raise IllegalError("A game is under way. Finish it or abandon it first.")
        match = fold([(started,)])
        assert match is not None
        self.last_game_pieces = self.last_game_pieces if self.match is None else set(self.match.last_seen())
        self._moved_on = self.view["version"] + 1
        self.journal.stories = ""
        self._number = self.journal.begin((started,), self._moved_on, key)
        self.steps += 1
        self._old_news, self._shown, self._warning = self.journal.set_aside, None, None
        self._referee_for(match, now).look(now)
        self._settle()

    def _referee_for(self, match: Match, now: int, stories: str = "") -> Referee:
        pack = pack_for(self.tags, match.game.rules, match.set)
        reader = Reader(Scene(match, self.pads, pack, self.habits, now), self._listener)
        reader.begin(stories, self.last_game_pieces)
        self.referee = Referee(reader)
        return self.referee

    def _take_up_last_game(self, now: int) -> None:
        stored = self.journal.last_game()
        match = None if stored is None else fold(stored.steps)
        if stored is not None and match is not None:
            self._number = stored.number
            self.view = {**self.view, "version": stored.version + VERSION_GAP}
            self.journal.skip_to(self.view["version"])
            self.pads.noisy = not match.over  # What was known of the readers is lost.
            self._referee_for(match, now, self.journal.stories)

    def _settle(self, key: str | None = None) -> None:
        """Store what the referee has found, and only then show it."""
        assert self.referee is not None
        step, stored = self.referee.pending.close(), (self.journal.buttons, self.journal.stories)
        self.journal.stories = self.referee.reader.to_store(moved_on=bool(step))
        self._note_buttons()
        if step:
            version = self.view["version"] + 1
            self.journal.append(step, version, key)
            self.steps += 1
            if not all(isinstance(fact, facts.Memo) for fact in step):
                self._moved_on, self._shown = version, None
        elif (self.journal.buttons, self.journal.stories) != stored:
            self.journal.retry()
        self._show()

    def _note_buttons(self) -> None:
        """While a question shows, a press is an answer and no move. A restart asks again, and needs none."""
        assert self.referee is not None
        prompt = self.referee.prompt
        idle = not self.under_way or self.referee.match.paused or (prompt and prompt.topic.kind == "question")
        self.journal.buttons = {} if idle else self.decoder.counters() | self._buttons_before

    def _catch_up(self, referee: Referee, now: int) -> None:
        """After a restart, presses wait until the pads have told what stands on them."""
        referee.look(now)
        before, counters = self._buttons_before, self.decoder.counters()
        if self.pads.warm(before) and (before.keys() <= counters.keys() or now >= self._finding_until):
            self._buttons_before = {seat: old for seat, old in before.items() if seat not in counters}
            missed = missed_presses(before, counters)
            referee.hear_missed(missed.presses, missed.clear, now)
        self._settle()

    def _show(self) -> None:
        match = self.match
        prompt = None if self.referee is None else self.referee.prompt
        disk = (self.journal.unsaved, self.journal.on_reserve, self.journal.set_aside)
        shown = (self.pads.changes, prompt, self._silent, disk, self._warning)
        if shown == self._shown and match is self._viewed:
            return
        if match is not None and match is not self._viewed:
            self._game_view = game_view(match, self._number, self.layout.seats)
        moved_on = self._shown is None
        self._shown, self._viewed = shown, match
        silent = {seat for hub in self._silent for seat in self._seats_of[hub]}
        words = prompt and show_prompt(prompt, silent, self._without_buttons)
        view = with_table(self._game_view, self.pads.state, words, self._warnings())
        self.room.follow(self.hosted_match, self._number)
        view["room"], view["hosted"] = self.room.shown(), self.room.under_way
        if not self.layout.hubs:
            view = without_readers(view, match)
        elif match is not None and (seats := self._to_swap_back(match)):
            view["status"] = swap_back_first(match, seats, view["status"])
        view["version"] = self.view["version"]
        if moved_on or view != self.view:
            view["version"] += 1
            self.view = view
            if self.publish is not None:
                self.publish(view)

    def _to_swap_back(self, match: Match) -> tuple[int, ...]:
        """The seats that the round's last call sent back, until their pieces are home or gathered."""
        seats, homes = sent_back_at_the_end(match), match.homes()
        home = all([homes.get(stay.tag) for stay in self.pads.on(seat)] == [seat] for seat in seats)
        if seats and (home or self.pads.all_empty(match.game.tokens)):
            self._swapped_back_in = match.deals
        elif match.game.open:
            self._swapped_back_in = -1
        return () if self._swapped_back_in == match.deals else seats

    def _warnings(self) -> list[Message]:
        warnings = [self._warning] if self._warning and self.under_way else []
        if self.journal.unsaved in (RESCUING, COMPACTING):
            warnings.append(say("The game is not being saved just now. Leave the table on."))
        elif self.journal.unsaved:
            warnings.append(
                say("The game is not being saved. Make room on the disk, and leave the table on.")
            )
        elif self.journal.on_reserve:
            warnings.append(
                say("The disk is full. Games are still saved, but not for long. Make room on it.")
            )
        if self.journal.set_aside != self._old_news:
            warnings.append(say("The saved games were damaged. What could be read has been rescued."))
        if self.referee is not None and self.under_way and self.layout.hubs:
            pack, match = self.referee.pack, self.referee.match
            if len(pack) <= len(match.seated):
                warnings.append(say("Too few pieces are tagged for this game. The referee must enter them."))
            elif not match.deals and (untagged := Counter(match.game.rules.pack) - Counter(pack.values())):
                words = say(
                    "Pieces of this game that are not tagged: {count}. "
                    "Leave them out of the bag, or tag them.",
                    count=untagged.total(),
                )
                warnings.append(words)
        return warnings


def reason_of(cause: object) -> Message:
    """A refusal by the game can be translated. What is said of a malformed command stays in English."""
    if isinstance(cause, IllegalError):
        return {"id": cause.sentence, "args": dict(cause.fields), "text": str(cause)}
    return phrase(str(cause))
