"""The public view of a game. This is the one gate for secrets: `shown_pieces` says what may pass."""

from collections.abc import Callable
from typing import Literal

from controller.game import facts
from controller.game.match import Match
from controller.rules import Stage, events
from controller.rules.seating import buy_back_tokens
from controller.views.rulebook import piece_rule
from controller.views.story import show_story, stands_in_doubt, victory
from web_display.contract.view import CallView, EventView, Phase, PromptView, SeatView, View
from web_display.contract.words import Message, phrase, say

PadState = Callable[[int], Literal["piece", "empty", "fault"]]


def lobby_view(table_seats: int) -> View:
    """A table with no game."""
    return {
        "version": 0,
        "game": None,
        "phase": "lobby",
        "rules": None,
        "entry": "readers",
        "pace": None,
        "paused": False,
        "round": 0,
        "dealer": None,
        "turn": None,
        "facing": None,
        "drawing": False,
        "pool": 0,
        "winner": None,
        "winners": [],
        "table_seats": table_seats,
        "seats": [],
        "room": [],
        "hosted": False,
        "calls": [],
        "events": [],
        "status": say("No game is under way."),
        "prompt": None,
        "redeal_offered": False,
        "warnings": [],
    }


def game_view(match: Match, number: int, table_seats: int) -> View:
    """All that follows from the game alone. `with_table` adds the pads and the prompt."""
    game, phase = match.game, _phase(match)
    play = game.play if phase == "playing" else None
    view = lobby_view(table_seats)
    view.update(
        {
            "game": number,
            "phase": phase,
            "rules": game.rules.name,
            "pace": match.pace,
            "paused": match.paused,
            "round": game.round,
            "dealer": game.next_dealer if phase == "dealing" else game.dealer,
            "turn": None if play is None else play.turn,
            "facing": _facing(match) if play is not None else None,
            "drawing": play is not None and play.stage in (Stage.DRAW, Stage.TIE),
            "pool": game.pool,
            "winner": game.winners[0] if len(game.winners) == 1 else None,
            "winners": list(game.winners),
            "seats": _seats(match),
            "calls": [_call(match, e) for e in match.story if isinstance(e, events.Call | events.Knock)],
            "events": _events(match),
            "status": _status(match, phase),
            "redeal_offered": match.redeal_offered and not match.over,
        }
    )
    return view


def with_table(view: View, pad: PadState, prompt: PromptView | None, warnings: list[Message]) -> View:
    """A copy of a view, with what the table itself adds."""
    full = view.copy()
    full["seats"] = [{**seat, "pad": pad(seat["seat"])} for seat in view["seats"]]
    full["prompt"] = prompt
    full["warnings"] = warnings
    return full


def sent_back_at_the_end(match: Match) -> tuple[int, ...]:
    """The seats whose exchanges were taken back by a call that also ended the round."""
    if events.Showdown() in match.story:
        for event in reversed(match.story[: match.story.index(events.Showdown())]):
            if isinstance(event, events.Return):
                return event.seats
            if not (isinstance(event, events.Standing) and event.seat in match.game.leaving):
                break
    return ()


def swap_back_first(match: Match, seats: tuple[int, ...], status: Message) -> Message:
    """Once the round is over, no repair prompt is left to say this."""
    names = [match.story_names[seat] for seat in seats]
    return say("{names}: swap back before you turn your pieces over. {then}", names=names, then=status)


def shown_pieces(match: Match) -> dict[int, str]:
    """The pieces that the rules have shown, by seat. A knock shows a piece until it changes hands."""
    play = match.game.play
    if play is None:
        return {}
    if play.stage is Stage.UNSEEN:
        return {e.seat: e.piece for e in match.story if isinstance(e, events.Call | events.Knock) and e.seat}
    if play.stage is Stage.OVER:
        return play.hands()
    shown = {event.seat for event in match.story if isinstance(event, events.Call | events.Knock)}
    return {
        seat: play.piece(place)
        for place, seat in enumerate(play.order)
        if (seat in shown and play.held[place] == place) or play.held[place] in play.face_up
    }


def _events(match: Match) -> list[EventView]:
    lines = show_story(match)
    at = next((index for index, line in enumerate(lines) if line["kind"] == "showdown"), len(lines))
    return [*lines[:at], *stands_in_doubt(match), *lines[at:]]


def _phase(match: Match) -> Phase:
    if match.over:
        return "finished"
    if match.game.in_round:
        return "playing"
    return "showdown" if match.game.play is not None and match.game.play.pieces else "dealing"


def _facing(match: Match) -> int | None:
    """The next seat, whatever it holds: where a challenge would really stop is a secret."""
    play = match.game.play
    if play is None or play.stage is not Stage.TURN or play.place + 1 == len(play.order):
        return None
    return play.order[play.place + 1]


def _seats(match: Match) -> list[SeatView]:
    game, names, shown = match.game, match.names, shown_pieces(match)
    joined = {event.seat for event in match.story if isinstance(event, facts.Joined)}
    played = set(game.play.order) - joined if game.play and _phase(match) != "dealing" else game.tokens.keys()
    seats: list[SeatView] = [
        {
            "seat": seat,
            "name": names[seat],
            "tokens": tokens,
            "out": game.is_out(seat),
            "pad": "empty",
            "piece": shown.get(seat) if seat in played else None,
            "waiting": game.can_lose(seat) and seat not in played,
            "moving_to": match.moves.get(seat),
        }
        for seat, tokens in game.tokens.items()
    ]
    for each in seats:
        if not (each["tokens"] or match.over):
            each["last_chance"] = each["seat"] in game.last_chance
            each["buy_back"] = buy_back_tokens(game, each["seat"])
    return seats


def _call(match: Match, call: events.Call | events.Knock) -> CallView:
    piece = match.game.rules.pieces[call.piece]
    text = piece.call or piece.name
    rule, *more = piece_rule(match.game.rules, call.piece)
    for sentence in more:
        rule = say("{first} {second}", first=rule, second=sentence)
    return {
        "seat": call.seat,
        "piece": call.piece,
        "challenger": call.challenger if isinstance(call, events.Call) else None,
        "text": text,
        "gloss": phrase(piece.gloss or text),
        "rule": rule,
    }


def _status(match: Match, phase: Phase) -> Message:
    game, names = match.game, match.names
    if match.over:
        return victory(names, game.winners) if game.winners else say("The game was abandoned.")
    if match.paused:
        return say("The game is paused.")
    if phase == "dealing":
        return say("{name} deals: one piece on each pad.", name=names[game.next_dealer])
    if game.in_round and not game.open:
        return say("Who loses this round?")
    if game.play is None or game.play.turn is None:
        return say("Clear the pads and mix. {name} deals next.", name=names[game.next_dealer])
    name, facing = names[game.play.turn], _facing(match)
    if game.play.stage is not Stage.TURN:
        return say("{name}: draw from the bag, and put the piece on your pad.", name=name)
    if facing is None:
        return say("{name}: stand, or draw from the bag?", name=name)
    return say("{name}: stand, or swap with {other}?", name=name, other=names[facing])
