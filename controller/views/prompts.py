"""The table's prompts in words. They name seats, never pieces."""

from collections.abc import Collection

from controller.game.prompts import Prompt, Topic
from web_display.contract.view import PromptView
from web_display.contract.words import Message, say


def show_prompt(prompt: Prompt, silent: Collection[int] = (), no_buttons: Collection[int] = ()) -> PromptView:
    """A prompt, as the display needs it. `silent` seats have lost their hub."""
    buttonless = any(seat in silent or seat in no_buttons for seat in prompt.seats)
    message = _sentence(prompt, buttonless)
    if prompt.topic.kind == "fault" and any(seat in silent for seat in prompt.seats):
        lost = [str(seat) for seat in sorted(silent)]
        message = say("The hub of seats {seats} is silent: check its cable. {then}", seats=lost, then=message)
    return {
        "kind": prompt.topic.kind,
        "topic": prompt.topic.value,
        "seats": list(prompt.seats),
        "pad": prompt.pad,
        "text": message["text"],
        "message": message,
    }


def _sentence(prompt: Prompt, buttonless: bool) -> Message:
    """Each topic's usual sentence, and then those that replace it in special cases."""
    seats = [str(seat) for seat in prompt.seats]
    seat, to, *_ = *seats, "", ""
    cannot_read = say("The reader at seat {seat} has failed. The referee must enter its piece.", seat=seat)
    words = {
        Topic.PUT_DOWN: say("Seat {seats}: put your piece down on your pad.", seats=seats),
        Topic.PRESS: say("Seat {seats}: it is still your turn. Press stand or swap.", seats=seats),
        Topic.DRAW: say("Seat {seats}: draw from the bag, and put the piece on your pad.", seats=seats),
        Topic.LOST_DRAW: say(
            "The last round still needs the draw of seat {seats}. Clear the pads and put it there, "
            "or ask the referee.",
            seats=seats,
        ),
        Topic.DEAL: say(
            "Deal a piece to seat {seats}. If one is there, the table cannot read it.", seats=seats
        ),
        Topic.CROWDED: say("There are two pieces at seat {seats}. Take one off.", seats=seats),
        Topic.FRESH: say("Deal a fresh piece to seat {seats}.", seats=seats),
        Topic.MOVE: say("Move the piece at seat {seat} to seat {to}.", seat=seat, to=to),
        Topic.HOME: say("Put the piece that belongs at seat {seat} back on its pad.", seat=seat),
        Topic.REMOVE: say("A piece at seat {seat} is not in this round. Take it off the pad.", seat=seat),
        Topic.GARBLED: say(
            "Too much lies on the pad at seat {seat}. Take off what does not belong there.", seat=seat
        ),
        Topic.ROUND_OVER: say("Is the round over?"),
        Topic.NEW_DEAL: say("Is the round over, and has a new deal begun?"),
        Topic.WAS_DRAW: say("Did seat {seat} draw from the bag in the last round?", seat=seat),
        Topic.IS_DEAL: say("Is this a new deal?"),
        Topic.LEFT_STANDING: say(
            "The piece at seat {seats} was there before. Deal a fresh one there. Or is this the deal?",
            seats=seats,
        ),
        Topic.IS_DRAW: say("Is the piece at seat {seat} the one that was drawn from the bag?", seat=seat),
        Topic.CHALLENGED: say("Did seat {seat} ask to swap, and seat {to} refuse?", seat=seat, to=to),
        Topic.READER: say(
            "The reader at seat {seats} has failed. Play on with the buttons there, or the console.",
            seats=seats,
        ),
        Topic.BLIND_TURN: say(
            "The table cannot see seat {seat}. Did it stand or swap? Tell the referee.", seat=seat
        ),
        Topic.UNKNOWN: say(
            "The table does not know what lies at seat {seats}. If it is a piece, the referee must enter it. "
            "If not, take it off.",
            seats=seats,
        ),
        Topic.REVERSED: say(
            "The tags at seat {seats} are in the pieces file with their bytes reversed. "
            "Tag the pieces again.",
            seats=seats,
        ),
        Topic.BLIND_DEAL: cannot_read,
        Topic.BLIND_DRAW: cannot_read,
    }
    if len(seats) > 1:
        words |= {
            Topic.PUT_DOWN: say("Seats {seats}: put your pieces down on your pads.", seats=seats),
            Topic.DEAL: say(
                "Deal to seats {seats}. If pieces are there, the table cannot read them.", seats=seats
            ),
            Topic.CROWDED: say("Seats {seats} have two pieces each. Take one off each pad.", seats=seats),
            Topic.FRESH: say("Deal fresh pieces to seats {seats}.", seats=seats),
            Topic.LEFT_STANDING: say(
                "The pieces at seats {seats} were there before. Deal fresh ones there. Or is this the deal?",
                seats=seats,
            ),
            Topic.READER: say(
                "The readers at seats {seats} have failed. Play on with the buttons there, or the console.",
                seats=seats,
            ),
        }
    if prompt.pad is not None:
        words[Topic.BLIND_DEAL] = say(
            "The reader at seat {seat} has failed. Touch its piece on the pad of seat {pad}.",
            seat=seat,
            pad=prompt.pad,
        )
        words[Topic.BLIND_DRAW] = say(
            "The reader at seat {seat} has failed. Touch the drawn piece on the pad of seat {pad}.",
            seat=seat,
            pad=prompt.pad,
        )
    if buttonless:
        words[Topic.PRESS] = say("Seat {seat}: did you stand or swap? Tell the referee.", seat=seat)
        words[Topic.READER] = say(
            "The table cannot read these seats: {seats}. Play on from the console.", seats=seats
        )
    return words[prompt.topic]
