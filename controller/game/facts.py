"""The journal's events: all that a game is made of. Their names and fields are a stored format.

A *tag* is a piece's UID, or a stand-in that starts with `?` for a piece that was named and never read.
"""

from dataclasses import dataclass
from typing import Literal

from controller.rules import RuleSet

Pace = Literal["free", "guided"]
STAND_IN = "?"


@dataclass(frozen=True)
class Started:
    """A new game, with its whole rule set. `set` is the set of pieces that was asked for, if any."""

    rules: RuleSet
    names: dict[int, str]
    tokens: dict[int, int]
    dealer: int
    pace: Pace
    set: str | None = None
    casual: bool = False  # left out of the club's standings
    fact: Literal["started"] = "started"


@dataclass(frozen=True)
class Dealt:
    """A deal was accepted: each seat's tag, and the piece that it is."""

    tags: dict[int, str]
    pieces: dict[int, str]
    fact: Literal["dealt"] = "dealt"


@dataclass(frozen=True)
class Stood:
    """The seat in turn stood."""

    seat: int
    inferred: bool = False  # from what others did: nobody pressed stand for it
    fact: Literal["stood"] = "stood"


@dataclass(frozen=True)
class Swapped:
    """The seat in turn said swap."""

    seat: int
    fact: Literal["swapped"] = "swapped"


@dataclass(frozen=True)
class Drew:
    """A piece came out of the bag."""

    tag: str
    piece: str
    fact: Literal["drew"] = "drew"


@dataclass(frozen=True)
class Called:
    """A scorekeeper told of a call. `seat` held the piece, if that was said."""

    piece: str
    challenger: int
    seat: int | None
    offered: str | None = None  # the challenger's piece, where the fine depends on it
    fact: Literal["called"] = "called"


@dataclass(frozen=True)
class Lost:
    """A scorekeeper ended the round, and these seats pay."""

    seats: tuple[int, ...]
    fact: Literal["lost"] = "lost"


@dataclass(frozen=True)
class Named:
    """The piece entered for a seat whose reader has failed. In an open round, it corrects that entry."""

    seat: int
    tag: str
    piece: str
    fact: Literal["named"] = "named"


@dataclass(frozen=True)
class Identified:
    """The referee said which piece an unknown tag at this seat is."""

    seat: int
    tag: str
    piece: str
    fact: Literal["identified"] = "identified"


@dataclass(frozen=True)
class Unnamed:
    """The pieces were mixed again, so what was named no longer holds."""

    fact: Literal["unnamed"] = "unnamed"


@dataclass(frozen=True)
class Recognised:
    """A piece that had only been named was read on a pad."""

    stand_in: str
    tag: str
    fact: Literal["recognised"] = "recognised"


@dataclass(frozen=True)
class Cleared:
    """True: the pads were all empty. False: the round turned out to be going on after all."""

    cleared: bool
    fact: Literal["cleared"] = "cleared"


@dataclass(frozen=True)
class Displaced:
    """These pieces must return to their own pads before play goes on. Empty: they all have."""

    tags: tuple[str, ...]
    fact: Literal["displaced"] = "displaced"


@dataclass(frozen=True)
class Sign:
    """Something seen at a seat. `what` is "stand" or "swap" for a press, the tag that arrived, or "unknown".

    The other fields are for an arrival that may belong to the next deal. `lull` is how many milliseconds the
    pads had been empty before it, and how many they had held at most one piece. `rested` means that it stayed
    longer than a dealer pauses. `asked` marks that deal's first piece, if the table has asked about it.
    """

    seat: int
    what: str
    lull: tuple[int, int] | None = None
    rested: bool = False
    asked: bool = False


@dataclass(frozen=True)
class Noted:
    """Presses and arrivals that are not yet ruled on, oldest first. The `unsure` may not be moves.

    Only older journals hold this, `Sign` and `Displaced`. The stored stories now tell the same.
    """

    signs: tuple[Sign, ...] = ()
    unsure: tuple[Sign, ...] = ()
    fact: Literal["noted"] = "noted"


@dataclass(frozen=True)
class Continued:
    """This step has the same cause as the one before, and one undo takes back both."""

    fact: Literal["continued"] = "continued"


@dataclass(frozen=True)
class Ordered:
    """A console command caused the other facts in this step."""

    do: Literal["stand", "swap", "showdown", "deal", "place", "challenged", "yes", "no", "undo"]
    seat: int | None = None
    dropped: bool = False  # with "deal": it was dropped, and not accepted
    quiet: bool = False  # a player's own move, so the display does not announce it as the referee's
    fact: Literal["ordered"] = "ordered"


DEAL_DROPPED = Ordered("deal", dropped=True)


@dataclass(frozen=True)
class Challenged:
    """What was taken for this seat's stand was a challenge, and was refused. The round is played again."""

    seat: int
    fact: Literal["challenged"] = "challenged"


@dataclass(frozen=True)
class StandConfirmed:
    """The table asked whether this seat had challenged, and it had not."""

    seat: int
    fact: Literal["stand-confirmed"] = "stand-confirmed"


@dataclass(frozen=True)
class Assumed:
    """A prompt went unheeded, and play went on. The table took it that this had happened."""

    what: Literal["stand", "swap", "deal", "repair"]
    seat: int | None = None
    fact: Literal["assumed"] = "assumed"


@dataclass(frozen=True)
class Accepted:
    """A wrong move was allowed to stand. These seats now hold these tags, which are these pieces."""

    tags: dict[int, str]
    pieces: dict[int, str]
    fact: Literal["accepted"] = "accepted"


@dataclass(frozen=True)
class Adjusted:
    """The referee changed a seat's tokens by this much."""

    seat: int
    tokens: int
    reason: str
    fact: Literal["adjusted"] = "adjusted"


@dataclass(frozen=True)
class Joined:
    """A player is in from the next deal."""

    seat: int
    name: str
    tokens: int
    fact: Literal["joined"] = "joined"


@dataclass(frozen=True)
class Left:
    """A player gave up."""

    seat: int
    fact: Literal["left"] = "left"


@dataclass(frozen=True)
class Moved:
    """A player sits elsewhere from the next deal."""

    seat: int
    to: int
    fact: Literal["moved"] = "moved"


@dataclass(frozen=True)
class Renamed:
    """A player's name was changed."""

    seat: int
    name: str
    fact: Literal["renamed"] = "renamed"


@dataclass(frozen=True)
class Redealt:
    """The round is void."""

    fact: Literal["redealt"] = "redealt"


@dataclass(frozen=True)
class Undone:
    """The last step is taken back."""

    fact: Literal["undone"] = "undone"


@dataclass(frozen=True)
class Paused:
    """Play stops, or goes on again."""

    paused: bool
    fact: Literal["paused"] = "paused"


@dataclass(frozen=True)
class Abandoned:
    """The game ends with no winner."""

    fact: Literal["abandoned"] = "abandoned"


# What the console does, which the display announces.
Change = Challenged | Accepted | Adjusted | Joined | Left | Moved | Renamed | Redealt
Notice = Change | Ordered | StandConfirmed | Assumed | Undone | Paused | Abandoned

# What a scorekeeper tells, with no piece entered.
Told = Called | Lost

# What an undo takes back, with everything else in its step.
Undoable = Named | Dealt | Stood | Swapped | Drew | Told | Change

# What the referee stores so that it can go on after a restart. The game has not moved on.
Memo = Identified | Recognised | Cleared | Displaced | Noted | Continued | Unnamed

Fact = Started | Dealt | Stood | Swapped | Drew | Told | Named | Memo | Notice

# All the facts that one move, press or command caused.
Step = tuple[Fact, ...]
