"""The words beside the table: each step of a game, for people who have never heard of it.

A lesson for the real table is made from its public view and from where the pieces lie, never from what
they are, so it cannot give a piece away.
"""

from collections.abc import Sequence

from controller.game.prompts import Topic
from controller.museum.activity import Setup
from controller.museum.pieces import PieceTracker
from controller.rules import RuleSet
from controller.views.rulebook import piece_rule
from controller.virtual.players import Choice
from web_display.contract.museum import Lesson, Step
from web_display.contract.view import EventView, View
from web_display.contract.words import Message, phrase, say

AIM = say("Whoever ends the round with the lowest piece pays a token.")
CLEAR = say("Put all the pieces in the bag, and shake it.")
OUT_OF_ORDER = say("Out of order")
TELL_THE_STAFF = say("The table is not working. Please tell the staff.")

_MOVES = ("stand", "exchange", "pass", "refusal", "return", "draw")


def lesson(
    step: Step,
    title: Message,
    *lines: Message,
    piece: str | None = None,
    stand: Message | None = None,
    swap: Message | None = None,
) -> Lesson:
    """One lesson."""
    return {"step": step, "title": title, "lines": list(lines), "piece": piece, "stand": stand, "swap": swap}


def invitation(setup: Setup, pieces: bool) -> list[Message]:
    """A heading, and how to join. With `pieces`, also that they can be looked at."""
    if not setup.has_seats:
        return [say("Come and play!")]
    look = [say("Or set a piece on a pad, and hear its story.")] * bool(
        pieces and setup.has_buttons and setup.playable
    )
    return [say("Come and play!") if setup.playable else OUT_OF_ORDER, how_to_join(setup), *look]


def how_to_join(setup: Setup) -> Message:
    """How to join, naming only seats that work."""
    if not setup.playable:
        return TELL_THE_STAFF
    if not setup.has_buttons:
        return say("To play, set a piece on the pad at your seat.")
    if not setup.unplugged:
        return say("Press a button at any seat to play.")
    return say("To play, press a button at one of these seats: {seats}.", seats=[*map(str, setup.playable)])


def unplugged(seats: Sequence[int]) -> Message:
    """The notice for seats at which neither the pad nor the buttons work."""
    return say("Seats out of order: {seats}. Please tell the staff.", seats=[*map(str, seats)])


def guide(view: View, pieces: PieceTracker) -> Lesson:
    """The next step of a game on the real table."""
    prompt, unmoved = view["prompt"], pieces.unmoved
    if prompt and prompt["kind"] == "question":
        asked = say("{name}, answer with your buttons.", name=_name(view, view["dealer"]))
        if any(seat["out"] and seat["seat"] == view["dealer"] for seat in view["seats"]):
            asked = say("The dealer answers: stand is yes, and swap is no.")
        return lesson("turn", prompt["message"], asked, stand=say("Yes"), swap=say("No"))
    if unmoved and unmoved["kind"] == "return" and not _other_repair(view, unmoved):
        return _swap_back(view, unmoved)
    if view["phase"] == "finished":
        return farewell(buttons=True)
    if view["phase"] == "playing":
        return _play(view, unmoved)
    if pieces.dealing:
        return _deal(view)
    if view["phase"] == "showdown":
        return lesson("showdown", say("Turn your pieces over"), AIM, CLEAR)
    return clear_the_table()


def clear_the_table() -> Lesson:
    """The lesson for when old pieces are in the way of a deal."""
    return lesson("clear", say("Clear the table"), CLEAR, AIM)


def farewell(buttons: bool) -> Lesson:
    """The lesson after the last round."""
    again = [say("Press a button to play again.")] if buttons else []
    return lesson("end", say("Thank you for playing!"), say("Whoever has the most tokens wins."), *again)


def moves(view: View) -> tuple[Message, Message]:
    """What the two buttons of the seat in turn would do."""
    keep = say("Keep your piece")
    if view["facing"] is None:
        return keep, say("Draw another from the bag")
    return keep, say("Swap with {name}", name=_name(view, view["facing"]))


def not_your_turn(view: View, seat: int) -> Message:
    """The answer to a player's press when the game has no use for it."""
    if view["phase"] == "playing" and view["turn"] not in (None, seat):
        return say("It is {name}'s turn.", name=_name(view, view["turn"]))
    return say("No button is needed just now. Follow the screen.")


def about(rules: RuleSet, piece: str) -> list[Message]:
    """How good a piece is, and what it does."""
    lower = sum(rules.rank[other] < rules.rank[piece] for other in rules.pack)
    rank = say("Pieces lower than this one: {lower} of {all}.", lower=lower, all=len(rules.pack))
    return [rank, *piece_rule(rules, piece)[:1]]


def commentary(rules: RuleSet, view: View, choices: Sequence[Choice]) -> Lesson:
    """Why the last bot did as it did. `view` has open pieces."""
    if view["phase"] != "playing" or not choices:
        return lesson(
            "watch", say("Bots are playing"), say("Their pieces are open, so that you can follow."), AIM
        )
    seat, piece, move, (stand, swap) = choices[-1]
    name, meaning = _name(view, seat), phrase(rules.pieces[piece].meaning)
    title = (
        say("{name} keeps {piece}", name=name, piece=meaning)
        if move == "stand"
        else say("{name} wants to be rid of {piece}", name=name, piece=meaning)
    )
    odds = say(
        "The chance of paying: {stand} in 100 by standing, and {swap} by swapping.",
        stand=round(100 * stand.chance),
        swap=round(100 * swap.chance),
    )
    return lesson("watch", title, odds, piece=piece)


def without_buttons(lesson: Lesson) -> Lesson:
    """The same lesson for a table that has none: a stand is only said, and a swap is made with the pieces."""
    if lesson["step"] == "end":
        return farewell(buttons=False)
    if lesson["stand"] == say("Yes"):
        return {**lesson, "lines": [], "stand": None, "swap": None}
    if lesson["stand"] and lesson["step"] in ("peek", "turn"):
        how = say("To stand, just say so. To swap, set your piece on your neighbour's pad.")
        lesson = {**lesson, "lines": [*lesson["lines"][:1], how]}
    return {**lesson, "stand": None, "swap": None}


def _deal(view: View) -> Lesson:
    """How to deal. It says to shake the bag only until the first piece is dealt."""
    title, prompt = say("Deal the pieces"), view["prompt"]
    how = say("Take pieces from the bag without looking, and stand one on each player's pad.")
    if all(seat["pad"] != "piece" for seat in view["seats"] if not seat["out"]):
        return lesson("deal", title, CLEAR, how)
    if prompt and Topic(prompt["topic"]) is not Topic.READER:
        return lesson("deal", title, prompt["message"])
    return lesson("deal", title, how, AIM)


def _other_repair(view: View, event: EventView) -> bool:
    """Whether the table asks for something that swapping back would not fix."""
    prompt = view["prompt"]
    if prompt is None or prompt["kind"] != "repair":
        return False
    return Topic(prompt["topic"]) is Topic.REMOVE or not {*prompt["seats"]} <= {*event["seats"]}


def _swap_back(view: View, event: EventView) -> Lesson:
    names = [_name(view, seat) for seat in event["seats"]]
    how = say("Swap back, so that each has the piece they were dealt: {names}.", names=names)
    then = say("Then the game goes on.") if view["phase"] == "playing" else say("Then turn your pieces over.")
    return lesson("swap", say("Swap back first"), how, then, piece=view["calls"][-1]["piece"])


def _play(view: View, unmoved: EventView | None) -> Lesson:
    name, prompt = _name(view, view["turn"]), view["prompt"]
    last = next((event for event in reversed(view["events"]) if event["kind"] in _MOVES), None)
    if view["drawing"]:
        how = say("Take a piece from the bag without looking, and stand it on your pad in place of your own.")
        return lesson("draw", say("{name} draws", name=name), how)
    if prompt and prompt["kind"] == "repair":
        traders = last and last["kind"] == "exchange" and {last["seat"], last["other"]} == {*prompt["seats"]}
        how = _trade(view, last) if last and traders else prompt["message"]
        return lesson("swap", say("Move the pieces"), how, say("Then the game goes on."))
    stand, swap = moves(view)
    return {**_turn(view, say("{name}, your turn!", name=name), last, unmoved), "stand": stand, "swap": swap}


def _turn(view: View, turn: Message, last: EventView | None, unmoved: EventView | None) -> Lesson:
    """The lesson for a turn. Anything left to do or explain from the last move comes first."""
    hint = say("Stand with a high piece, and swap a low one.")
    if last is None:
        return lesson("peek", turn, say("Everyone: peek under your own piece, and put it back."), hint)
    if last["kind"] == "exchange" and unmoved:
        return lesson("swap", turn, _trade(view, last))
    if last["kind"] == "exchange":
        one, other = _name(view, last["seat"]), _name(view, last["other"])
        return lesson(
            "peek", turn, say("{name} and {other}: peek at your new piece.", name=one, other=other), hint
        )
    if last["kind"] in ("pass", "refusal", "return"):
        why = say("This piece is too high to be handed over, so it answers with a call.")
        return lesson("call", say("A matador!"), why, turn, piece=view["calls"][-1]["piece"])
    offer = say("You can also offer a swap by setting your piece on your neighbour's pad.")
    return lesson("turn", turn, hint, *([] if view["facing"] is None else [offer]))


def _trade(view: View, exchange: EventView) -> Message:
    one, other = _name(view, exchange["seat"]), _name(view, exchange["other"])
    return say("{name} and {other}: trade pieces, and peek at your new one.", name=one, other=other)


def _name(view: View, number: int | None) -> str:
    return next((seat["name"] for seat in view["seats"] if seat["seat"] == number), "")
