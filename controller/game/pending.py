"""Collects the facts of one step, until the table writes them to the journal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from controller.game import facts
from controller.game.facts import Fact, Step
from controller.game.match import Match, apply, close_step, is_undoable


class PendingStep:
    """The match as it stands, and the facts of the step that is being made."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self._before = match
        self._facts: list[Fact] = []
        self._quiet = False

    @contextmanager
    def quietly(self, quiet: bool) -> Iterator[None]:
        """If `quiet`, the command that is carried out in this block is a player's own move."""
        self._quiet = quiet
        try:
            yield
        finally:
            self._quiet = False

    @property
    def moved(self) -> bool:
        """Whether the step holds something that an undo would take back."""
        return is_undoable(self._facts)

    def record(self, *new: Fact) -> None:
        """Add facts to the step: all of them, or none if the game does not allow one."""
        match = self.match
        if self._quiet:
            new = tuple(
                replace(fact, quiet=True) if isinstance(fact, facts.Ordered) else fact for fact in new
            )
        for fact in new:
            match = apply(match, fact)
        self.match = match
        self._facts += new

    def close(self) -> Step:
        """End the step, and return its facts."""
        if not self._facts:
            return ()
        step, self._facts = tuple(self._facts), []
        self.match = self._before = close_step(self._before, self.match, step)
        return step
