"""The public view: all that a person standing by the table may know."""

from typing import Literal, NotRequired, TypedDict

from web_display.contract.words import Message

Phase = Literal["lobby", "dealing", "playing", "showdown", "finished"]

EventKind = Literal[
    "deal",  # `seat` dealt
    "knock",  # `seat` was dealt `piece`, and knocks
    "stand",  # `seat` stood
    "exchange",  # `seat` and `other` exchanged pieces
    "face-up",  # `seat` was handed `piece` in the open
    "pass",  # `seat` (null for the bag) showed `piece`, and the challenge of `other` went past it
    "refusal",  # `seat` (null for the bag) showed `piece`, and refused `other`
    "return",  # the exchanges of `seats` were taken back
    "draw",  # `seat` took a piece from the bag
    "tie",  # `seats` are tied for lowest, and draw
    "tie-draw",  # `seat` drew `piece` to settle a tie
    "fine",  # `seat` paid `tokens` during play
    "beside",  # `seat` was taken to stand, and `other` would have refused it with `piece`
    "showdown",  # the pieces were turned over
    "loss",  # `seat` paid `tokens` at the showdown
    "gain",  # `seat` got `tokens`
    "spared",  # nobody paid at the showdown, or `seat` plays on with no token
    "out",  # `seat` is out
    "win",  # `seats` won
    "console",  # the referee did something, or `seat` bought back
]


class SeatView(TypedDict):
    """A seat that plays. `waiting` is a player who is in from the next deal."""

    seat: int
    name: str
    tokens: int
    out: bool
    pad: Literal["piece", "empty", "fault"]
    piece: str | None
    waiting: bool
    moving_to: int | None  # the seat that the player has from the next deal, if it is another
    # Only a seat with no token has these two, while the game is under way.
    last_chance: NotRequired[bool]  # it is still in, and is out at its next loss
    buy_back: NotRequired[int]  # the tokens with which it may buy back now, by `adjust`; 0 if it may not


class CallView(TypedDict):
    """A call or a knock. `text` is in the game's own language, and `gloss` says what it means."""

    seat: int | None
    piece: str
    challenger: int | None
    text: str
    gloss: Message
    rule: Message


class EventView(TypedDict):
    """One thing that happened in this round, with the reason for it in `message`."""

    kind: EventKind
    seat: int | None
    other: int | None
    seats: list[int]
    piece: str | None
    tokens: int
    message: Message


class PromptView(TypedDict):
    """The one thing that the table needs. `topic` names it for programs; `text` is `message` in English."""

    kind: Literal["wait", "repair", "question", "fault"]
    topic: str
    seats: list[int]
    pad: int | None  # the working pad on which to touch the piece of a seat whose reader has failed
    text: str
    message: Message


class PlaceView(TypedDict):
    """A place in the waiting room. `phone` is None for one that the host has named for the next game."""

    seat: int
    name: str
    phone: int | None
    playing: bool  # in the game under way


class View(TypedDict):
    """The whole table. Within a round `events` only grows, but for an undo, a redeal or `challenged`."""

    version: int
    game: int | None  # its number in the journal
    phase: Phase
    rules: str | None
    entry: Literal[
        "readers", "pieces", "score"
    ]  # with no readers, people enter every piece or just the score
    pace: Literal["free", "guided"] | None
    paused: bool
    round: int
    dealer: int | None
    turn: int | None
    facing: int | None  # the seat that `turn` would challenge; null for the bag
    drawing: bool  # `turn` must set a piece from the bag on its pad
    pool: int
    winner: int | None
    winners: list[int]
    table_seats: int
    seats: list[SeatView]
    room: list[PlaceView]
    hosted: bool  # a game that the host started is under way, so phones can play in it
    calls: list[CallView]
    events: list[EventView]
    status: Message  # whose move it is and with whom, or what comes next
    prompt: PromptView | None
    redeal_offered: bool  # an undo went back past something that was shown
    warnings: list[Message]
