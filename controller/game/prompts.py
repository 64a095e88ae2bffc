"""What the table can ask for. A prompt names seats, never pieces."""

from collections.abc import Iterable
from enum import Enum
from typing import Literal, NamedTuple

Kind = Literal["wait", "repair", "question", "fault"]


class Topic(Enum):
    """Each thing that the table may need. The value is the prompt's `topic` in the public view."""

    PUT_DOWN = "put-down"  # these seats should set their pieces on their own pads
    PRESS = "press"  # guided pace: others have played on, and this seat has not pressed a button
    DRAW = "draw"  # this seat should set what it drew on its pad
    LOST_DRAW = "lost-draw"  # a new deal lies on the pads, but this seat's draw was never seen
    DEAL = "deal"  # these seats have not been dealt a piece
    CROWDED = "crowded"  # these pads hold two pieces during the deal
    GARBLED = "garbled"  # this pad seems to hold more tags than it can read
    FRESH = "fresh"  # these seats need a fresh piece
    MOVE = "move"  # the piece at the first seat belongs at the second
    HOME = "home"  # the piece that belongs at this seat is in somebody's hand
    REMOVE = "remove"  # this pad holds a piece that is not in play
    ROUND_OVER = "round-over"  # is the round over?
    NEW_DEAL = "new-deal"  # in an open round: has the next deal begun?
    IS_DEAL = "is-deal"  # is what lies on the pads the deal?
    LEFT_STANDING = "left-standing"  # these seats' pieces stood there before: is it the deal all the same?
    IS_DRAW = "is-draw"  # is the piece on this seat's pad the one that it drew?
    WAS_DRAW = "was-draw"  # a new deal lies on the pads: did this seat draw before they were cleared?
    CHALLENGED = "challenged"  # at a showdown: did the first seat challenge the second, who refused?
    READER = "reader"  # these seats' readers have failed, and play goes on
    UNKNOWN = "unknown"  # these pads hold tags that are not in the pieces file, and play goes on
    REVERSED = "reversed"  # the same, and the pieces file has their UIDs backwards
    BLIND_DEAL = "blind-deal"  # this seat's dealt piece must be named, or touched on `pad`
    BLIND_TURN = "blind-turn"  # the table cannot see what this seat did: it needs a button or the console
    BLIND_DRAW = "blind-draw"  # this seat's drawn piece must be named, or touched on `pad`

    @property
    def kind(self) -> Kind:
        """The prompt's `kind` in the public view."""
        if self in (Topic.MOVE, Topic.HOME, Topic.REMOVE):
            return "repair"
        if self in _QUESTIONS:
            return "question"
        if self in _FAULTS:
            return "fault"
        return "wait"


_FAULTS = (Topic.READER, Topic.UNKNOWN, Topic.REVERSED, Topic.BLIND_DEAL, Topic.BLIND_TURN, Topic.BLIND_DRAW)
_QUESTIONS = (
    Topic.ROUND_OVER,
    Topic.NEW_DEAL,
    Topic.IS_DEAL,
    Topic.LEFT_STANDING,
    Topic.IS_DRAW,
    Topic.WAS_DRAW,
    Topic.CHALLENGED,
)


class Prompt(NamedTuple):
    """The one thing that the table needs."""

    topic: Topic
    seats: tuple[int, ...] = ()
    pad: int | None = None


def touch_pad(seat: int, working: Iterable[int]) -> int | None:
    """The working pad nearest to a seat whose own has failed."""
    return min(working, key=lambda other: (abs(other - seat), -other), default=None)
