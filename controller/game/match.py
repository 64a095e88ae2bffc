"""The state that a game's facts add up to: the rules' state, with players, tags and the undo history."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Literal, NamedTuple

from controller import rules
from controller.game import facts
from controller.game.facts import Fact, Notice, Pace, Step
from controller.rules import Game, IllegalError, Stage, events, seating
from controller.rules.actions import TellCall, TellLosers


class NoRefusalError(IllegalError):
    """No refusal fits a stand. That depends on a piece, which is hidden while the round is open."""


class Player(NamedTuple):
    """A person who has been in the game. `out_after_round` is None while they are still in."""

    name: str
    out_after_round: int | None = None


class TagName(NamedTuple):
    """What an unknown tag was said to be. Only at this seat, in this deal, is its place no secret."""

    piece: str
    seat: int
    deal: int


class Match(NamedTuple):
    """All that the table must remember of one game."""

    game: Game
    pace: Pace
    set: str | None
    players: tuple[Player, ...]
    seated: Mapping[int, int]  # by seat, an index into `players`
    tags: tuple[str, ...] = ()  # the tag of each of the round's `pieces`
    met: Mapping[str, str] = {}  # the piece of each tag that was in an earlier round, or was corrected
    identified: Mapping[str, TagName] = {}  # the tags that the console has named or seen since
    story: tuple[events.Event | Notice, ...] = ()  # since the last deal
    story_names: Mapping[int, str] = {}  # each seat's player when the story began
    moves: Mapping[int, int] = {}  # changes of seat that wait for the next deal
    named: Mapping[int, tuple[str, str]] = {}  # by seat, the tag and piece for the next deal
    dropped: frozenset[tuple[int, str]] = frozenset()  # each piece's seat and tag in a dropped round
    displaced: frozenset[str] = frozenset()  # tags that must return to their own pads
    noted: facts.Noted = facts.Noted()
    cleared: bool = False
    paused: bool = False
    abandoned: bool = False
    redeal_offered: bool = False
    refusals: Literal["unknown", "signalled", "spoken"] = "unknown"  # how these players have refused so far
    dealt: "Match | None" = None  # as it was just after this round's deal
    since_deal: tuple[Fact, ...] = ()  # what leads from `dealt` to here
    deals: int = 0  # how many there have been, undone ones too
    previous: "Match | None" = None  # what an undo goes back to

    @property
    def over(self) -> bool:
        """Won or abandoned."""
        return self.abandoned or bool(self.game.winners)

    @property
    def names(self) -> dict[int, str]:
        """Each seat's player."""
        return {seat: self.players[index].name for seat, index in self.seated.items()}

    @property
    def next_seats(self) -> list[int]:
        """The seats that the next deal goes to."""
        return sorted(self.moves.get(seat, seat) for seat in self.game.live)

    @property
    def pieces(self) -> dict[str, str]:
        """The piece of each tag in this round."""
        return dict(zip(self.tags, self.game.play.pieces, strict=True)) if self.game.play else {}

    @property
    def read_pieces(self) -> dict[str, str]:
        """The same for the tags that a pad has read, without the stand-ins."""
        return {tag: piece for tag, piece in self.pieces.items() if not tag.startswith(facts.STAND_IN)}

    @property
    def known_pieces(self) -> dict[str, str]:
        """The piece of each tag that was met or named before."""
        return {**self.met, **{tag: name.piece for tag, name in self.identified.items()}}

    @property
    def deal_number(self) -> int:
        """The number of the deal that is being played, or laid."""
        return self.deals + (not self.game.open)

    def homes(self) -> dict[str, int]:
        """The seat at which each piece in play belongs."""
        play = self.game.play
        return {self.tags[i]: seat for seat, i in zip(play.order, play.held, strict=False)} if play else {}

    def last_seen(self) -> frozenset[tuple[int, str]]:
        """The seat at which each piece of the last round ended, or 0 for one that was laid aside."""
        homes = self.homes()
        return self.dropped | {(homes.get(tag, 0), tag) for tag in self.tags if homes}


def fold(steps: Iterable[Step]) -> Match | None:
    """The state after applying all these steps in order, or None if there are none."""
    match = None
    for step in steps:
        before = match
        for fact in step:
            match = apply(match, fact)
        if match is not None:
            match = close_step(before, match, step)
    return match


def close_step(before: Match | None, after: Match, step: Step) -> Match:
    """Make a step the one that the next undo takes back, if it changed the game."""
    if is_undoable(step) and facts.Continued() not in step:
        return after._replace(previous=before, redeal_offered=False)
    return after


def is_undoable(step: Iterable[Fact]) -> bool:
    """Whether these facts hold something that an undo would take back."""
    return any(isinstance(fact, facts.Undoable) for fact in step)


# The facts that are applied again when a round is played again from its deal.
_REPLAYED = (
    *(facts.Stood, facts.Swapped, facts.Drew, facts.Recognised, facts.Ordered, facts.StandConfirmed),
    *(facts.Accepted, facts.Adjusted, facts.Joined, facts.Left, facts.Moved, facts.Renamed, facts.Assumed),
)


def apply(match: Match | None, fact: Fact) -> Match:
    """The state after one more fact. Raises `IllegalError` if the game does not allow it."""
    if isinstance(fact, facts.Started):
        game = rules.new_game(fact.rules, fact.tokens, fact.dealer)
        players = tuple(Player(name) for name in fact.names.values())
        seated = {seat: index for index, seat in enumerate(fact.names)}
        return Match(game, fact.pace, fact.set, players, seated, story_names=fact.names)
    if match is None:
        raise IllegalError("No game is under way.")
    if isinstance(fact, _REPLAYED) or (isinstance(fact, facts.Named) and match.game.open):
        match = match._replace(since_deal=(*match.since_deal, fact))
    if isinstance(fact, Notice):
        return _apply_notice(match, fact)
    if isinstance(fact, facts.Memo | facts.Named):
        return _apply_memo(match, fact)
    match fact:
        case facts.Stood():
            return _act(match, rules.Stand(fact.seat))
        case facts.Swapped():
            return _act(match, rules.Swap(fact.seat))
        case facts.Drew():
            return _act(match._replace(tags=(*match.tags, fact.tag)), rules.Draw(fact.piece))
        case facts.Dealt():
            return _deal(match, fact)
        case facts.Called():
            return _tell(match, TellCall(fact.piece, fact.challenger, fact.seat, fact.offered))
        case facts.Lost():
            return _tell(match, TellLosers(fact.seats))


def _new_story(match: Match, *story: Notice) -> Match:
    return match._replace(story=story, story_names=match.names)


def _next_round(match: Match) -> Match:
    """The last round's tags are remembered for good. Rounds that meet no new tag share one mapping."""
    read = match.read_pieces
    met = match.met if read.items() <= match.met.items() else {**match.met, **read}
    identified = {tag: name for tag, name in match.identified.items() if tag not in met}
    return _new_story(_reseat(match))._replace(met=met, identified=identified)


def _deal(match: Match, fact: facts.Dealt) -> Match:
    match = _act(_next_round(match), rules.Deal(fact.pieces))
    assert match.game.play is not None
    tags = tuple(fact.tags[seat] for seat in match.game.play.order)
    match = match._replace(tags=tags, named={}, dropped=frozenset(), displaced=frozenset(), cleared=False)
    match = match._replace(deals=match.deals + 1, dealt=None, since_deal=())
    return match._replace(dealt=match._replace(previous=None))


def _tell(match: Match, action: TellCall | TellLosers) -> Match:
    """What a scorekeeper tells belongs to the round that is under way, or else begins the next."""
    if not match.game.in_round:
        match = _next_round(match)
        dealing = match.game._replace(dealer=match.game.next_dealer)
        match = match._replace(dealt=match._replace(game=dealing, dealt=None, previous=None))
    match = match._replace(tags=(), named={}, since_deal=(), displaced=frozenset(), noted=facts.Noted())
    return _act(match._replace(met=match.known_pieces, identified={}), action)


def _challenge(match: Match, fact: facts.Challenged) -> Match:
    """Play the round again from its deal, with a refused challenge in the place of that seat's stand."""
    since, seat = match.since_deal, fact.seat
    stands = [at for at, each in enumerate(since) if isinstance(each, facts.Stood) and each.seat == seat]
    if match.dealt is None or match.game.play is None or not stands:
        raise IllegalError("Seat {seat} has not stood in this round.", seat=seat)
    before = reduce(apply, since[: stands[0]], match.dealt)
    again = apply(before, facts.Swapped(seat))
    happened = again.story[len(before.story) :]
    if _stage(again) is Stage.DRAW or any(isinstance(event, events.Exchange) for event in happened):
        raise NoRefusalError("A challenge by seat {seat} would not have been refused.", seat=seat)
    try:
        for later in since[stands[0] + 1 :]:
            again = apply(again, later) if _still_happens(later, again, match) else again
    except IllegalError:
        raise NoRefusalError(
            "Later moves do not fit a refusal of seat {seat}. Undo them first.", seat=seat
        ) from None
    moved = {tag for tag, _ in again.homes().items() - match.homes().items()}
    return again._replace(
        story=(*again.story, fact),
        displaced=match.displaced | moved if again.game.open else frozenset(),
        noted=match.noted if again.game.open else facts.Noted(),
        named=match.named,
        met=match.met,
        identified=match.identified,
        cleared=match.cleared,
        paused=match.paused,
        refusals="spoken",
        dealt=match.dealt,
        deals=match.deals,
        previous=match.previous,
    )


def _still_happens(fact: Fact, again: Match, first: Match) -> bool:
    """A refusal takes away the turns of those who showed a piece, and may take away a tie."""
    assert again.game.play is not None
    if isinstance(fact, facts.Stood):
        return _stage(again) is Stage.TURN and fact.seat == again.game.play.turn
    if isinstance(fact, facts.Drew) and _stage(again) is not Stage.DRAW:
        ties = [event for event in again.story if isinstance(event, events.Tie)]
        return _stage(again) is Stage.TIE and ties[-1] in first.story
    return True


def _stage(match: Match) -> Stage:
    return Stage.OVER if match.game.play is None else match.game.play.stage


def _accept(match: Match, fact: facts.Accepted) -> Match:
    new = {seat: tag for seat, tag in fact.tags.items() if tag not in match.tags}
    tags = (*match.tags, *new.values())
    held = {seat: tags.index(tag) for seat, tag in fact.tags.items()}
    game = seating.rearrange(match.game, held, [fact.pieces[seat] for seat in new])
    return match._replace(game=game, tags=tags, displaced=frozenset())


def _apply_memo(match: Match, fact: facts.Memo | facts.Named) -> Match:
    match fact:
        case facts.Named() if match.game.open:
            return _correct(match, fact)
        case facts.Named():
            return match._replace(named={**match.named, fact.seat: (fact.tag, fact.piece)})
        case facts.Identified():
            return _identify(match, fact, lasting=fact.tag in match.met)
        case facts.Unnamed():
            return match._replace(named={}, identified={})
        case facts.Cleared():
            return match._replace(cleared=fact.cleared)
        case facts.Continued():
            return match
        case facts.Noted():
            return match._replace(noted=fact)
        case facts.Displaced():
            return match._replace(displaced=frozenset(fact.tags))
        case facts.Recognised():
            real = {fact.stand_in: fact.tag}
            displaced = frozenset(real.get(tag, tag) for tag in match.displaced)
            return match._replace(tags=tuple(real.get(tag, tag) for tag in match.tags), displaced=displaced)


def _identify(match: Match, fact: facts.Identified | facts.Named, lasting: bool) -> Match:
    """A name that is not yet `lasting` goes with its round, if that is void."""
    met = {**match.met, fact.tag: fact.piece} if lasting else match.met
    name = TagName(fact.piece, fact.seat, match.deal_number)
    return match._replace(met=met, identified={**match.identified, fact.tag: name})


def _correct(match: Match, fact: facts.Named) -> Match:
    """Replace a dealt piece that was entered wrongly, as long as no ruling has rested on it."""
    play = match.game.play
    assert play is not None
    if fact.tag not in match.tags:
        raise IllegalError(
            "No dealt piece was entered for seat {seat}, or a pad has read it.", seat=fact.seat
        )
    moves = [
        event for event in match.story if isinstance(event, events.Exchange | events.Call | events.Payment)
    ]
    if any(fact.seat in (move.seat, getattr(move, "challenger", None)) for move in moves):
        raise IllegalError("Seat {seat} has played that piece. Undo the move first.", seat=fact.seat)
    if not fact.tag.startswith(facts.STAND_IN):
        match = _identify(match, fact, lasting=True)
    pieces = tuple(
        fact.piece if tag == fact.tag else piece for tag, piece in zip(match.tags, play.pieces, strict=True)
    )
    story = [
        event for event in match.story if not (isinstance(event, events.Knock) and event.seat == fact.seat)
    ]
    knock = [events.Knock(fact.seat, fact.piece)] if match.game.rules.pieces[fact.piece].knocks else []
    return match._replace(game=match.game._replace(play=play._replace(pieces=pieces)), story=(*story, *knock))


def _apply_notice(match: Match, fact: Notice) -> Match:
    if isinstance(fact, facts.Undone):
        return _undo(match)
    if isinstance(fact, facts.Challenged):
        return _challenge(match, fact)
    told = match._replace(story=(*match.story, fact))
    match fact:
        case facts.Adjusted():
            if match.game.is_out(fact.seat) and fact.seat in match.moves.values():
                raise IllegalError("Somebody is moving to seat {seat}.", seat=fact.seat)
            return _act(told, rules.Adjust(fact.seat, fact.tokens))
        case facts.Joined():
            return _join(told, fact)
        case facts.Left():
            return _act(told, rules.Leave(fact.seat))
        case facts.Moved():
            return _move(told, fact)
        case facts.Renamed():
            return _rename(told, fact.seat, fact.name)
        case facts.Redealt():
            void = _new_story(match, fact)._replace(dropped=match.last_seen(), identified={}, cleared=False)
            return _act(void, rules.Redeal())
        case facts.Paused():
            return told._replace(paused=fact.paused)
        case facts.Abandoned():
            return told._replace(abandoned=True, paused=False)
        case facts.Accepted():
            return _accept(told, fact)
        case facts.Ordered() | facts.StandConfirmed() | facts.Assumed():
            return match if isinstance(fact, facts.Ordered) and fact.quiet else told


def _act(match: Match, action: rules.Action) -> Match:
    game, happened = rules.act(match.game, action)
    match = match._replace(game=game, story=(*match.story, *happened))
    may_be_spoken = any(isinstance(event, events.Return) for event in happened)  # The pieces tell of it.
    for event in happened:
        if isinstance(event, events.Call) and event.seat is not None and match.refusals == "unknown":
            signalled = game.rules.pieces[event.piece].answer == "refuse" and not may_be_spoken
            match = match._replace(refusals="signalled" if signalled else "unknown")
        if isinstance(event, events.Return):
            returned = {tag for tag, seat in match.homes().items() if seat in event.seats}
            match = match._replace(displaced=match.displaced | returned)
    if game.in_round:
        return match
    return _note_who_is_out(match._replace(displaced=frozenset(), noted=facts.Noted()))


def _note_who_is_out(match: Match) -> Match:
    players = list(match.players)
    for seat, index in match.seated.items():
        if match.game.can_lose(seat):
            players[index] = players[index]._replace(out_after_round=None)
        elif players[index].out_after_round is None:
            players[index] = players[index]._replace(out_after_round=match.game.round)
    moves = {seat: to for seat, to in match.moves.items() if match.game.can_lose(seat)}
    return match._replace(players=tuple(players), moves=moves)


def _rename(match: Match, seat: int, name: str) -> Match:
    if seat not in match.seated:
        raise IllegalError("Nobody plays at seat {seat}.", seat=seat)
    players = list(match.players)
    players[match.seated[seat]] = players[match.seated[seat]]._replace(name=name)
    return match._replace(players=tuple(players))


def _join(match: Match, fact: facts.Joined) -> Match:
    if fact.seat in match.moves.values():
        raise IllegalError("Somebody is moving to seat {seat}.", seat=fact.seat)
    seated = {**match.seated, fact.seat: len(match.players)}
    joined = match._replace(players=(*match.players, Player(fact.name)), seated=seated)
    return _act(joined, rules.Join(fact.seat, fact.tokens))


def _move(match: Match, fact: facts.Moved) -> Match:
    if fact.seat not in match.game.live:
        raise IllegalError("Nobody at seat {seat} will play the next round.", seat=fact.seat)
    moves = {seat: to for seat, to in match.moves.items() if seat != fact.seat}
    if fact.to != fact.seat:
        moves[fact.seat] = fact.to
    playing = [moves.get(seat, seat) for seat in match.game.tokens if not match.game.is_out(seat)]
    if playing.count(fact.to) > 1 or (fact.to == fact.seat and fact.seat not in match.moves):
        raise IllegalError("Seat {seat} is taken.", seat=fact.to)
    return match._replace(moves=moves, named={})


def _reseat(match: Match) -> Match:
    moves = match.moves
    if not moves:
        return match
    seated = {seat: index for seat, index in match.seated.items() if seat not in moves}
    seated |= {to: match.seated[seat] for seat, to in moves.items()}
    return match._replace(game=seating.reseat(match.game, moves), seated=seated, moves={})


def _undo(match: Match) -> Match:
    """The state before the last step. A round that a deal has since replaced gives back its scores only."""
    back = match.previous
    while back is not None and back.deals < match.deals and not match.game.open and _same_scores(back, match):
        back = back.previous
    if back is None:
        raise IllegalError("There is nothing to undo.")
    replaced = back.deals < match.deals
    shown = any(isinstance(event, _REVEALS) for event in match.story[len(back.story) :])
    if replaced and back.game.open:
        back = _note_who_is_out(_new_story(back)._replace(game=seating.drop_round(back.game, [])))
    if not replaced and back.game.play == match.game.play:  # A fine or a name leaves the pieces as they are.
        back = back._replace(
            tags=match.tags, displaced=match.displaced, noted=match.noted, cleared=match.cleared
        )
    else:
        dropped = frozenset() if back.game.open else match.last_seen()
        back = back._replace(
            named={}, dropped=dropped, displaced=frozenset(), noted=facts.Noted(), cleared=False
        )
    if back.game.play == match.game.play:
        back = back._replace(met=match.met, identified=match.identified)
    elif back.game.open:
        back = back._replace(identified={**back.identified, **_names_shown(match, back)})
    elif replaced:  # A name goes with the deal that it was given for.
        back = back._replace(identified={t: n for t, n in back.identified.items() if n.deal <= back.deals})
    return back._replace(
        story=(*back.story, facts.Undone()),
        paused=match.paused,
        redeal_offered=back.game.open and (shown or match.redeal_offered),
        deals=match.deals,
    )


def _names_shown(match: Match, back: Match) -> dict[str, TagName]:
    """An undo cannot hide the tags that this round's showdown has shown. Each is at the seat it came to."""
    assert back.game.play is not None
    seats = {tag: name.seat for tag, name in match.identified.items() if name.deal == match.deals}
    if _stage(match) is Stage.OVER:
        dealt = dict(zip(back.tags, back.game.play.order, strict=False))
        seats |= {tag: dealt.get(tag, seat) for tag, seat in match.homes().items()}
    return {tag: TagName(back.met[tag], seat, match.deals) for tag, seat in seats.items() if tag in back.met}


_REVEALS = (events.Call, events.FaceUp, events.Payment, events.Tie, events.TieDraw, events.Showdown)


def _same_scores(one: Match, other: Match) -> bool:
    return (one.game.scores, one.names, one.moves) == (other.game.scores, other.names, other.moves)
