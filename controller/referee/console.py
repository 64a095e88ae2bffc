"""Carrying out the console's commands. A command that is refused changes nothing, and gives no piece away."""

from typing import Literal

from controller.game import commands, facts
from controller.game.commands import Command, CommandError
from controller.game.match import Match, NoRefusalError
from controller.game.prompts import Prompt, Topic
from controller.pads import pair
from controller.referee.moves import Move, play_of
from controller.referee.progress import is_blind
from controller.referee.referee import Referee
from controller.rules import IllegalError, Library, RulesError, Stage, new_game, with_options
from controller.rules.names import find_piece, name_key
from controller.rules.ruleset import MOST_TOKENS
from firmware_bridge.readings import Button, Press


def starting(command: commands.Start, library: Library) -> facts.Started:
    """The first fact of the game that a `start` command asks for."""
    seats = sorted(command.players)
    dealer = command.dealer or seats[-1]
    try:
        rules = with_options(library.find(command.rules), command.options)
        tokens = _starting_tokens(command, seats, rules.tokens)
        new_game(rules, tokens, dealer)
    except (RulesError, IllegalError) as error:
        raise CommandError(error) from None
    names = {seat: command.players[seat] for seat in seats}
    return facts.Started(rules, names, tokens, dealer, command.pace, command.set, command.casual)


def _starting_tokens(command: commands.Start, seats: list[int], usual: int) -> dict[int, int]:
    given = command.tokens
    if isinstance(given, list):
        given = {seat: count for seat, count in enumerate(given, 1) if count}
    if not isinstance(given, dict):
        return dict.fromkeys(seats, given or usual)
    for seat in given.keys() - seats:
        raise CommandError(f"tokens: nobody plays at seat {seat}. Give tokens to the players' seats only.")
    return {seat: given.get(seat, usual) for seat in seats}


def check_names(command: Command, match: Match | None) -> None:
    """The display and the club's standings tell players apart by name."""
    if isinstance(command, commands.Start):
        keys = [name_key(name) for name in command.players.values()]
        for name in command.players.values():
            if keys.count(name_key(name)) > 1:
                raise CommandError(_name_taken(name))
    elif isinstance(command, commands.Join | commands.Rename) and match is not None:
        own = match.seated.get(command.seat) if isinstance(command, commands.Rename) else None
        out = [seat for seat, name in match.names.items() if name_key(name) == name_key(command.name)]
        if own is None and out and match.game.is_out(out[0]):
            raise IllegalError(
                "{name} is out, at seat {seat}. To bring them back, give that seat a token.",
                name=command.name,
                seat=out[0],
            )
        if any(name_key(p.name) == name_key(command.name) for i, p in enumerate(match.players) if i != own):
            raise _name_taken(command.name)


def _name_taken(name: str) -> IllegalError:
    return IllegalError("Two players would be called {name}. Add an initial or a number to one.", name=name)


def taking_back(referee: Referee, do: Literal["undo", "redeal"]) -> facts.Step:
    """The facts that an undo or a redeal would store now."""
    match = referee.match
    _under_way(match, even_if_won=do == "undo")
    if do == "undo":
        return (facts.Ordered("undo"),) if referee.unread else (facts.Undone(),)
    if not match.game.open and _deal_is_under_way(referee):
        return facts.DEAL_DROPPED, facts.Unnamed()
    return (facts.Redealt(),)


def _deal_is_under_way(referee: Referee) -> bool:
    """As against the last round's pieces being shown and put back."""
    match, likely = referee.match, referee.reader.beam.likely
    on_pads = {stay.tag for stay in referee.pads.standing(match.game.tokens)}
    on_pads |= {tag for _, tag in likely[0].strays if tag in referee.pack}
    begun = any(story.round_is_over for story in likely)
    return begun or facts.DEAL_DROPPED in match.story or not on_pads.issubset(match.tags)


def _under_way(match: Match, even_if_won: bool) -> None:
    if match.abandoned or (match.over and not even_if_won):
        raise IllegalError("No game is under way.")


def carry_out(referee: Referee, command: Command, now: int) -> None:
    """Any command but `start`. Raises `IllegalError` if it is not possible now."""
    match, referee.reader.scene.now = referee.match, now
    if isinstance(command, commands.Answer) and referee.challenger is not None:
        referee.tell_of_challenge(referee.challenger, command.yes, now)
        return
    if isinstance(command, commands.Turn) and command.seat == referee.challenger:
        referee.tell_of_challenge(command.seat, command.do == "swap", now)
        return
    undo = isinstance(command, commands.Plain) and command.do == "undo"
    _under_way(match, even_if_won=undo or isinstance(command, commands.Challenged))
    if isinstance(command, commands.Challenged):
        _challenged(referee, command.seat, now)
    elif isinstance(command, commands.Plain):
        _plain(referee, command, now)
    elif isinstance(command, commands.Turn):
        _turn(referee, command, now)
    elif isinstance(command, commands.Place):
        _place(referee, command, now)
    elif isinstance(command, commands.Answer):
        if referee.prompt is None or referee.prompt.topic.kind != "question":
            raise IllegalError("The table has not asked a question.")
        _answer(referee, command.yes)
    else:
        if isinstance(command, commands.Leave):
            _not_swapping(referee, command.seat)
        referee.pending.record(_seating(command, match))


def _challenged(referee: Referee, seat: int, now: int) -> None:
    try:
        referee.tell_of_challenge(seat, True, now)
    except NoRefusalError:
        if not referee.match.game.open:
            raise
        # Refusing the command would tell the console, and nobody else, about a hidden piece.
        referee.pending.record(facts.Ordered("challenged", seat))


def _answer(referee: Referee, yes: bool) -> None:
    referee.pending.record(facts.Ordered("yes" if yes else "no"))
    referee.asker.answer(yes)


def _adjusting(command: commands.Adjust, match: Match) -> facts.Adjusted:
    """The display announces what was really paid. A last chance counts as one more token."""
    has = match.game.tokens.get(command.seat)
    if has is None:
        raise IllegalError("Nobody plays at seat {seat}.", seat=command.seat)
    change = max(-match.game.scores[command.seat], min(command.tokens, MOST_TOKENS - has))
    if not change:
        name = match.names[command.seat]
        if has:
            raise IllegalError("{name} cannot hold more tokens.", name=name)
        raise IllegalError("{name} has no token to take.", name=name)
    return facts.Adjusted(command.seat, change, command.reason)


def _seating(command: Command, match: Match) -> facts.Fact:
    match command:
        case commands.Adjust():
            return _adjusting(command, match)
        case commands.Join():
            return facts.Joined(command.seat, command.name, command.tokens or match.game.rules.tokens)
        case commands.Leave():
            return facts.Left(command.seat)
        case commands.Move():
            return facts.Moved(command.seat, command.to)
        case _:
            assert isinstance(command, commands.Rename)
            return facts.Renamed(command.seat, command.name)


def _plain(referee: Referee, command: commands.Plain, now: int) -> None:
    before, pending = referee.match, referee.pending
    match command.do:
        case "undo" | "redeal":
            step = taking_back(referee, command.do)
            pending.record(*step)
            if facts.DEAL_DROPPED in step:
                referee.start_afresh(
                    before, now, frozenset(map(pair, referee.pads.standing(before.next_seats)))
                )
            elif facts.Undone() not in step or before.game.play != referee.match.game.play:
                referee.start_afresh(before, now)
        case "pause" | "resume":
            if before.paused and command.do == "pause":
                raise IllegalError("The game is paused already.")
            if not before.paused and command.do == "resume":
                raise IllegalError("The game is not paused.")
            pending.record(facts.Paused(not before.paused))
            if before.paused:
                referee.reader.send_strays_home()
        case "abandon":
            pending.record(facts.Abandoned())
        case "deal":
            _unpaused(referee)
            if before.game.open:
                raise IllegalError("A round is open. End it with Showdown, or void it with Redeal.")
            _take_as_dealt(referee, now)
            pending.record(facts.Ordered("deal"))
        case "accept":
            _open_round(referee)
            _not_drawing(referee)
            _accept(referee, now)
        case "showdown":
            _open_round(referee)
            _not_drawing(referee)
            pending.record(facts.Ordered("showdown"))
            referee.reader.call_showdown()
            referee.reader.rule()
            referee.asker.hurried = now


def _unpaused(referee: Referee) -> None:
    if referee.match.paused:
        raise IllegalError("The game is paused. Resume it first.")


def _open_round(referee: Referee) -> None:
    _unpaused(referee)
    if not referee.match.game.open:
        raise IllegalError("No round is open. Deal first.")


def _take_as_dealt(referee: Referee, now: int) -> None:
    """People say that what is on the pads is the deal. A seat whose piece is in the hand keeps it."""
    match, pads, reader = referee.match, referee.pads, referee.reader
    best = reader.beam.best
    tags = {seat: tag for seat, tag in (best.deal or best).dealt if tag in reader.scene.pieces}
    tags = {seat: tag for seat, (tag, _) in match.named.items()} | tags
    for seat in match.next_seats:
        if len(pads.on(seat)) > 1:
            raise IllegalError("Seat {seat} has two pieces on its pad. Take one off.", seat=seat)
        tags.update(map(pair, pads.on(seat)))
        if seat not in tags and pads.failed(seat):
            raise IllegalError("Seat {seat} has no piece. Tap the seat, and enter its piece.", seat=seat)
        if seat not in tags:
            raise IllegalError("Seat {seat} has no piece. Put one on its pad.", seat=seat)
    dealt = tuple((seat, tags[seat]) for seat in match.next_seats)
    if len({tag for _, tag in dealt}) < len(dealt):
        raise IllegalError("A piece has changed seats. Put a piece on every pad.")
    referee.pending.record(reader.scene.rounds.fact(Move("deal", 0, dealt=dealt)))
    referee.start_afresh(referee.match, now)


def _accept(referee: Referee, now: int) -> None:
    """Take the pieces on the pads as what the seats hold. Presses and draws that wait are kept."""
    match, pads, beam = referee.match, referee.pads, referee.reader.beam
    homes, tags = match.homes(), {}
    lifted = {tag for tag in homes if pads.find(tag) is None}
    draws = [sign for sign in beam.best.signs if sign.what == "draw"]
    kept = tuple(sign for sign in beam.best.signs if sign.shown is None or sign in draws)
    for own, seat in homes.items():
        there = [stay.tag for stay in pads.on(seat) if stay.tag in homes or stay.tag not in match.tags]
        there = there or [tag for at, tag in beam.best.strays if at == seat and tag in lifted]
        elsewhere = None if pads.failed(seat) else pads.find(own)
        if len(there) > 1:
            raise IllegalError("Seat {seat} has two pieces on its pad. Take one off.", seat=seat)
        if not there and elsewhere is not None and elsewhere.seat in homes.values():
            raise IllegalError("Seat {seat} has no piece. Put one on its pad.", seat=seat)
        if there and there[0] not in (own, *(draw.tag for draw in draws)):
            tags[seat] = there[0]
    if not tags:
        raise IllegalError("Every piece on the pads is where it belongs.")
    referee.pending.record(facts.Accepted(tags, {seat: referee.pack[tag] for seat, tag in tags.items()}))
    referee.start_afresh(referee.match, now)
    beam.keep([beam.best._replace(signs=kept, strays=beam.best.strays - {draw.shown for draw in draws})])


def _not_swapping(referee: Referee, seat: int) -> None:
    """A seat that leaves would lose its move. Wrong moves count too, or this would tell of a pass piece."""
    match, scene = referee.match, referee.reader.scene
    if not match.game.open or not _has_a_turn_left(match, seat):
        return
    for story in referee.reader.beam.likely:
        swaps = any(move.what == "swap" and move.seat == seat for move in story.this_round)
        if swaps or any(seat in (at, match.homes().get(tag)) for at, tag in scene.standing_strays(story)):
            raise IllegalError("The table has yet to rule on seat {seat}. Try again when it has.", seat=seat)


def _has_a_turn_left(match: Match, seat: int) -> bool:
    play = play_of(match)
    return play.stage is Stage.TURN and seat in play.order[play.place :] and seat not in match.game.leaving


def _not_drawing(referee: Referee) -> None:
    play = referee.match.game.play
    if play is not None and play.stage is not Stage.TURN:
        raise IllegalError(
            "Seat {turn} must first set its drawn piece on its pad, or you can enter it.",
            turn=play.order[play.place],
        )


def _turn(referee: Referee, command: commands.Turn, now: int) -> None:
    match, seat, press = referee.match, command.seat, Press(command.seat, Button(command.do))
    _unpaused(referee)
    if referee.prompt == Prompt(Topic.WAS_DRAW, (seat,)) and seat != match.game.dealer:
        _answer(referee, command.do == "swap")
        return
    # While a question shows, or the next round may have begun, the stories say what it means.
    if referee.asker.asks(seat) or any(story.deal for story in referee.reader.beam.likely):
        referee.pending.record(facts.Ordered(command.do, seat))
        referee.press(press, now, by_console=True, doubtful=True)
        return
    _open_round(referee)
    _not_drawing(referee)
    turn = play_of(match).turn
    if seat != turn and (match.pace == "guided" or not _has_a_turn_left(match, seat)):
        raise IllegalError("Seat {seat} is out of turn: it is the turn of seat {turn}.", seat=seat, turn=turn)
    referee.pending.record(facts.Ordered(command.do, seat))
    drew = any(move.what == "draw" for story in referee.reader.beam.likely for move in story.this_round)
    if seat == turn and not (drew and command.do == "swap"):  # That may be for the draw, or for a second.
        referee.reader.tell(
            Move(command.do, seat, now), asked=bool(referee.prompt and seat in referee.prompt.seats)
        )
    else:
        referee.press(press, now, by_console=True)


def _place(referee: Referee, command: commands.Place, now: int) -> None:
    match, seat, reader = referee.match, command.seat, referee.reader
    try:
        piece = find_piece(match.game.rules, str(command.piece))
    except RulesError as error:
        raise CommandError(f"piece: {error}") from None
    _unpaused(referee)
    unknown = reader.unknown
    tag = unknown.named_for(seat, match) if command.correct else unknown.find(reader.beam.likely, seat)
    if command.correct and match.game.open and (tag is None or tag in match.tags):
        referee.pending.record(
            facts.Ordered("place", seat), facts.Named(seat, tag or f"{facts.STAND_IN}{seat}", piece)
        )
        reader.scene.take_pack(referee.match)
    elif tag is not None:
        referee.pending.record(facts.Ordered("place", seat))
        reader.name_tag(tag, piece, seat)
    elif command.correct and seat not in match.named:
        raise IllegalError("The round is over. Undo its last move first.")
    elif match.game.open:
        _place_draw(referee, seat, piece, now)
    else:
        _place_dealt(referee, seat, piece)


def _place_dealt(referee: Referee, seat: int, piece: str) -> None:
    match, pads = referee.match, referee.pads
    if seat not in match.next_seats:
        raise IllegalError("Seat {seat} is not in the next round.", seat=seat)
    missed = referee.reader.beam.best.is_dealing and seat in referee.reader.scene.undealt(
        referee.reader.beam.best
    )
    untagged = len(referee.pack) < len(match.game.rules.pack)
    if pads.on(seat) or not (pads.failed(seat) or missed or untagged or seat in match.named):
        raise IllegalError("The reader at seat {seat} works. Put the piece on its pad.", seat=seat)
    referee.pending.record(facts.Ordered("place", seat))
    referee.reader.name_for_deal(seat, piece)


def _place_draw(referee: Referee, seat: int, piece: str, now: int) -> None:
    match, reader = referee.match, referee.reader
    play = play_of(match)
    # Only the dealer is known to face the bag: to accept it for another seat would tell of a pass piece.
    blind = is_blind(reader.scene, seat, match.tags[play.held[play.place]])
    unasked = play.stage is Stage.TURN and seat == match.game.dealer and blind
    if seat != play.turn or (play.stage is Stage.TURN and not unasked):
        raise IllegalError(
            "Seat {seat} is not drawing from the bag. If it has, press Swap for it first.", seat=seat
        )
    referee.pending.record(facts.Ordered("place", seat))
    if unasked:
        reader.tell(Move("swap", seat, now))
    if referee.match.game.open:
        seen = (move for story in reader.beam.likely for move in story.this_round if move.seat == seat)
        tags = [move.tag for move in seen if reader.scene.pack.get(move.tag) == piece]
        tag = next(iter(tags), f"{facts.STAND_IN}draw-{len(match.tags)}")
        reader.scene.named |= {} if tags else {tag: piece}
        reader.tell(Move("draw", seat, now, tag))
