"""The table's one thread and one queue. It owns the clock and all changing state; others send it work."""

import gc
import logging
import queue
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Literal, Protocol, TypeVar

from controller.files.pieces import Tag
from controller.journal import Journal
from controller.referee.habits import Habits
from controller.rules import Library, RuleSet
from controller.table.core import TICK_MS, Table
from controller.table.health import problems_of
from controller.table.recordings import GameRecordings
from controller.views.rulebook import rule_page
from firmware_bridge.readings import Sweep
from firmware_bridge.recordings import Entry, Recorder
from firmware_bridge.timeline import Timeline
from hardware.layout import Layout
from web_display.contract.rulebook import RulePage
from web_display.contract.services import Health, MalformedError, NotNowError, Preview, StuckError
from web_display.contract.view import View
from web_display.contract.words import say

STUCK_S = 5.0
ANSWER_S = 10.0
LAMPS_MS = 1000
MOST_WAITING = 20_000

T = TypeVar("T")
log = logging.getLogger(__name__)


class Wires(Protocol):
    """Sends lines to the hubs."""

    def send(self, hub: str, line: str) -> None:
        """Queue a line for a hub, without blocking."""

    def problems(self) -> list[str]:
        """What is wrong with the ports."""


class Borrower(Protocol):
    """Something that uses the pads and lamps between games. It is called on the loop's thread."""

    def hear(self, sweep: Sweep, now: int) -> None:
        """One sweep."""

    def lamps(self) -> Mapping[int, int]:
        """The lamps that it wants lit."""


class TableLoop:
    """A `Table` in real time. Set `wires`, `recorder`, `recordings` and `each_turn` before `start`."""

    def __init__(
        self,
        layout: Layout,
        tags: Sequence[Tag],
        library: Library,
        journal: Journal,
        habits: Habits | None = None,
    ) -> None:
        self.wires: Wires | None = None
        self.recorder: Recorder | None = None  # one recording of the whole run, for `serve --record`
        self.recordings: GameRecordings | None = None  # one recording for each game
        self.each_turn: list[Callable[[int], None]] = []  # called with the time, ten times a second
        self.each_sweep: list[Callable[[Sweep, int], None]] = []  # called once the table has heard it
        self.spare_lamps: Mapping[int, int] = {}  # lit while neither a game nor a borrower lights any
        self._listeners: list[Callable[[View], None]] = []
        self._view_lock = threading.Lock()
        self._queue: queue.SimpleQueue[tuple[int, str | Callable[[], None] | None]] = queue.SimpleQueue()
        self._timeline: Timeline[Callable[[], None]] = Timeline()
        self._thread = threading.Thread(target=self._run, name="table", daemon=True)
        self._epoch = self._last_tick = time.monotonic()
        self._borrower: Borrower | None = None
        self._lamps: Mapping[int, int] = {}
        self._lamps_due = self._chores_due = 0
        self._last_fault: int | None = None
        self._pages = [rule_page(rules) for rules in library]
        self.now = 0  # as the table has it, in ms
        self.table = Table(layout, tags, library, journal, 0, self._publish, habits)

    @property
    def rule_set(self) -> RuleSet | None:
        """The rules of the current game, with its options."""
        return self.table.rule_set

    @property
    def lent(self) -> bool:
        """Whether a borrower has the pads."""
        return self._borrower is not None

    def start(self) -> None:
        """Set the clock to zero, and start the thread."""
        self._epoch = self._last_tick = time.monotonic()
        if self.recordings is not None:
            self.recordings.attach(self.table, 0)
        self._thread.start()

    def stop(self) -> None:
        """Let the thread finish the queued work and end. Wait at most `ANSWER_S` for that."""
        if self._thread.is_alive():
            self._queue.put((0, None))
            self._thread.join(ANSWER_S)

    def hear(self, line: str) -> None:
        """A hub's line, from any thread. It is timed here, so a slow disk does not look like a silent hub."""
        if self._queue.qsize() < MOST_WAITING:
            self._queue.put((self._clock(), line))

    def ask(self, work: Callable[[], T]) -> T:
        """Do something on the loop's thread, and wait for its result."""
        if threading.current_thread() is self._thread:
            return work()
        future: Future[T] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(error)

        self._queue.put((self._clock(), run))
        try:
            return future.result(ANSWER_S)
        except TimeoutError:
            future.cancel()
            raise StuckError(
                say("The table did not answer. Look at the display before you try again.")
            ) from None

    def subscribe(self, listener: Callable[[View], None]) -> None:
        """Call `listener` with the view now, and with each new one."""
        with self._view_lock:
            self._listeners.append(listener)
            listener(self._view)

    def command(self, command: object) -> View:
        """Carry out a command, and return the view once it is stored."""
        return self.ask(lambda: self._command(command))

    def preview(self, do: Literal["undo", "redeal"]) -> Preview:
        """What the command would take back."""
        return self.ask(lambda: self.table.preview(do))

    def rulebook(self) -> Sequence[RulePage]:
        """Every game that this table knows."""
        return self._pages

    def offer(self, library: Library, first: Sequence[str]) -> None:
        """Know these games from now on, and list some first. Once started, call it on the loop's thread."""
        self.table.library.become(library)
        pages = {rules.name: rule_page(rules) for rules in library}
        self._pages = [pages[name] for name in dict.fromkeys([*first, *pages])]

    def health(self) -> Health:
        """The state of the hubs, and any problems. It answers even if the loop is stuck."""
        hubs = self.table.decoder.health(self._clock() + self._timeline.ahead_ms)
        problems = problems_of(self.table.journal, hubs)
        if time.monotonic() - self._last_tick > STUCK_S:
            problems.insert(0, "The table's loop is stuck. Restart the table: the game is in the journal.")
        if self._last_fault is not None and self.now - self._last_fault < 60_000:
            problems.append(
                "The referee met a fault in itself, and started again from the journal. See the log."
            )
        if self.wires is not None:
            problems += self.wires.problems()
        if self.recorder is not None and self.recorder.problem:
            problems.append(self.recorder.problem)
        return {"ok": not problems, "problems": problems, "hubs": hubs, "strays": self.table.decoder.strays}

    def lend(self, borrower: Borrower) -> None:
        """Let something else have the pads. No game can start meanwhile."""

        def lend() -> None:
            if self.table.under_way:
                raise NotNowError(say("A game is under way. Finish it or abandon it first."))
            self._borrower = borrower

        self.ask(lend)

    def take_back(self, borrower: Borrower) -> None:
        """End a loan, if it is this borrower's."""
        if self._borrower is borrower:
            self._borrower = None

    def retag(self, tags: Sequence[Tag]) -> None:
        """Use a new list of pieces from the next game on."""
        self.ask(lambda: self.table.retag(tags))

    def _clock(self) -> int:
        return int((time.monotonic() - self._epoch) * 1000)

    def _publish(self, view: View) -> None:
        with self._view_lock:
            self._view = view
            for listener in self._listeners:
                listener(view)

    def _run(self) -> None:
        while True:
            try:
                at, work = self._queue.get(timeout=(TICK_MS - self._clock() % TICK_MS) / 1000)
            except queue.Empty:
                at, work = self._clock(), self._nothing
            for now, due in self._timeline.flush() if work is None else self._timeline.put(at, work):
                self.now = now
                try:
                    self._handle(due)
                except Exception as error:
                    self._recover(error)
            if work is None:
                self._flush_recordings()
                return

    def _nothing(self) -> None:
        """Stands for work when the queue is empty, so that the table still ticks."""

    def _handle(self, work: str | Callable[[], None]) -> None:
        if isinstance(work, str):
            sweep = self.table.hear(work, self.now)
            self._record(Entry(self.now, work))
            if sweep is not None and (borrower := self._borrower) is not None:
                borrower.hear(sweep, self.now)
            if sweep is not None:
                for listener in self.each_sweep:
                    listener(sweep, self.now)
        else:
            self.table.tick(self.now)
            work()
        self._send_lamps()
        if self.now >= self._chores_due:
            self._chores_due = self.now - self.now % TICK_MS + TICK_MS
            self._last_tick = time.monotonic()
            self._flush_recordings()
            for chore in self.each_turn:
                chore(self.now)

    def _command(self, command: object) -> View:
        if self._borrower is not None and not self.table.under_way:
            raise NotNowError(say("The pads are being used for enrolment or a test. Finish that first."))
        steps = self.table.steps
        try:
            view = self.table.command(command, self.now)
        except (NotNowError, MalformedError):
            raise
        except Exception as error:
            self._recover(error)
            raise StuckError(
                say("The table could not do that, and has gone back to what was stored.")
            ) from None
        if isinstance(command, dict) and self.table.steps != steps:
            if command["do"] == "start":
                gc.collect()  # Play makes so little garbage that Python would keep dead tuples for hours.
            # A replay counts its versions from its own start.
            self._record(Entry(self.now, command={k: v for k, v in command.items() if k != "if_version"}))
        return view

    def _record(self, entry: Entry) -> None:
        if self.recorder is not None:
            self.recorder.write(entry)
        if self.recordings is not None:
            self.recordings.write(entry, self.table)

    def _flush_recordings(self) -> None:
        for recording in filter(None, [self.recorder, self.recordings]):
            recording.flush()

    def _send_lamps(self) -> None:
        borrower = self._borrower
        lamps = (self.table.lamps or self.spare_lamps) if borrower is None else dict(borrower.lamps())
        if self.wires is not None and (lamps != self._lamps or self.now >= self._lamps_due):
            self._lamps, self._lamps_due = lamps, self.now - self.now % TICK_MS + LAMPS_MS
            for hub, line in self.table.decoder.lamp_lines(lamps).items():
                self.wires.send(hub, line)

    def _recover(self, error: Exception) -> None:
        """Rebuild the table from the journal. The error's message is not logged: it could hold a UID."""
        if self._last_fault is None or self.now - self._last_fault > 10_000:
            log.error(
                "%s in the table:\n%s",
                type(error).__name__,
                "".join(traceback.format_tb(error.__traceback__)),
            )
            self._last_fault = self.now
        self._borrower, old = None, self.table
        self.table = Table(
            old.layout, old.tags, old.library, old.journal, self.now, self._publish, old.habits
        )
        if self.recorder is not None:
            self.recorder.write(Entry(self.now, restart=True))
        if self.recordings is not None:
            self.recordings.attach(self.table, self.now)
