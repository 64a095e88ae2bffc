"""A story: one account of all that the table has seen since its last ruling, and what it costs."""

from collections import ChainMap
from collections.abc import Mapping
from math import log
from typing import NamedTuple

from controller.game.facts import STAND_IN
from controller.game.match import Match
from controller.pads import Pads, Pair
from controller.referee.habits import Habits
from controller.referee.moves import Forecast, Move, Moves, Rounds, places_of, sent_back
from controller.referee.observations import Arrived, Observer, Pressed, Settled

MOST_HELD = 200


def one_of(count: int) -> int:
    """The cost of its being just this one, of so many."""
    return round(10 * log(max(1, count)))


class Story(NamedTuple):
    """Plain values only, so that stories can be compared, and stored for a restart."""

    cost: int = 0
    moves: Moves = ()  # what it would rule now
    signs: Moves = ()  # moves that wait for earlier seats, or for a repair
    at: int = 0  # when somebody last moved or dealt
    been: frozenset[Pair] = frozenset()  # where play has taken the round's pieces
    left_behind: frozenset[Pair] = frozenset()  # those of them that a piece has since come home from
    strays: frozenset[Pair] = frozenset()  # where tags have lain that mean nothing there
    owed: frozenset[str] = frozenset()  # pieces that must go home before play goes on
    owed_since: int = 0
    ended: bool = False  # people have left the round behind
    unseen: frozenset[int] = frozenset()  # seats whose pads were blind when the pieces were gathered
    bag: int | None = None  # the pieces are back in the bag, and it lies on this pad, or on none (0)
    dealt: tuple[Pair, ...] = ()  # the next deal, so far
    left_standing: frozenset[Pair] = frozenset()  # what stood on the pads when it began
    anew: bool = False  # some piece of it is not where it was before
    slowness: int = 0  # what has been paid for that dealer's pace
    held: tuple[Arrived | Settled | Pressed, ...] = ()  # play that waits for that deal to be whole
    deposit: int = 0  # what has been paid for that play, until it is read
    unsettled: tuple[tuple[Pair, bool, int], ...] = ()  # arrivals: whether meant, and the cost of resting
    paid: Mapping[str, int] = {}  # its cost, by habit

    def pay(self, habit: str, cost: int) -> "Story":
        """This story, with one more thing that people must have done."""
        if not cost:
            return self
        return self._replace(cost=self.cost + cost, paid={**self.paid, habit: self.paid.get(habit, 0) + cost})

    def mean(self, seen: Arrived) -> "Story":
        """This story, in which an arrival means something, and so is expected to stay."""
        return self._replace(unsettled=(*self.unsettled, (seen.pair, True, 0)), at=max(self.at, seen.at))

    def aside(self, seen: Arrived) -> "Story":
        """This story, in which a tag has no business on that pad."""
        return self._replace(strays=self.strays | {seen.pair})

    def hold(self, seen: Arrived | Settled | Pressed, deposit: int = 0) -> "Story":
        """This story, with one more observation that waits for its deal to be whole."""
        held = (*self.held, seen) if len(self.held) < MOST_HELD else self.held
        return self._replace(held=held, deposit=self.deposit + deposit).pay("early_play", deposit)

    def holds(self, place: Pair) -> bool:
        """Whether an arrival of that tag on that pad is held."""
        return any(isinstance(seen, Arrived) and seen.pair == place for seen in self.held)

    @property
    def gist(self) -> object:
        """Stories that share it will never differ again, so only the cheapest is kept."""
        moves = tuple(move.gist for move in (*self.moves, *self.signs))
        return (
            moves,
            len(self.moves),
            self.strays,
            self.ended,
            self.bag,
            self.dealt,
            self.held,
            self.unsettled,
        )

    @property
    def deal(self) -> Move | None:
        """The first deal that it would rule."""
        return next((move for move in self.moves if move.what == "deal"), None)

    @property
    def this_round(self) -> Moves:
        """Its moves and signs in the round that the table shows."""
        deal = self.deal
        return (*self.moves, *self.signs) if deal is None else self.moves[: self.moves.index(deal)]

    @property
    def is_dealing(self) -> bool:
        """Whether a pad has read a piece of its next deal."""
        return any(not tag.startswith(STAND_IN) for _, tag in self.dealt)

    @property
    def is_pending(self) -> bool:
        """Whether it holds anything that is yet to be ruled on or put right."""
        return bool(self.moves or self.signs or self.owed or self.dealt or self.ended or self.strays)

    @property
    def has_moved_on(self) -> bool:
        """Whether a deal has begun after the round that the table shows."""
        return bool(self.dealt) or self.deal is not None

    @property
    def round_is_over(self) -> bool:
        """Whether people have left the round that the table shows, with or without a new deal."""
        return self.ended or self.has_moved_on


class Scene:
    """What all stories share: the game as it has been ruled, the pads and the habits."""

    def __init__(self, match: Match, pads: Pads, tagged: dict[str, str], habits: Habits, now: int) -> None:
        self.pads, self.tagged, self.habits = pads, tagged, habits
        self.pack: dict[str, str] = {}
        self.take_pack(match)
        # A stand-in is the piece that it was said to be.
        self.named = {tag: piece for tag, piece in match.pieces.items() if tag not in self.pack}
        self.named |= match.named.values()
        self.pieces = ChainMap(self.named, self.pack)
        self.observer = Observer(pads, self.pack, habits)
        self.rounds = Rounds(match, self.pieces)
        self.which_piece = one_of(len(match.game.rules.pack))  # the cost of its being this one
        self.now, self.dealt_at = now, -1

    def take_pack(self, match: Match) -> None:
        """The tagged pieces, and those named in this game. A round keeps its own, if the file has changed."""
        self.pack.clear()
        self.pack |= {**match.known_pieces, **self.tagged, **match.read_pieces}
        self.pads.know(self.pack)

    def match(self, story: Story) -> Match:
        """The game after a story's moves."""
        return self.rounds.after(story.moves)

    def forecast(self, story: Story) -> Forecast:
        """And after its signs too."""
        return self.rounds.forecast(story.moves, story.signs)

    def is_playing(self, story: Story) -> bool:
        """Whether people are still in a story's round."""
        return self.match(story).game.open and not story.ended

    def may_be(self, tag: str, other: str) -> bool:
        """Whether a tag is that one, or may be the piece that was only named."""
        return tag == other or (
            other.startswith(STAND_IN) and self.pieces.get(other) == self.pack.get(tag, "")
        )

    def novelty(self, story: Story, tag: str) -> int:
        """The cost of its being this piece, of all in the bag. None, if the story has it out already."""
        in_round = not (story.ended or story.dealt) and tag in self.forecast(story).match.tags
        out = in_round or any(tag == other for _, other in (*story.dealt, *story.strays))
        return 0 if out else self.which_piece

    def strays_beside(self, story: Story, seen: Arrived) -> list[Pair]:
        """A story's strays that are pieces, and stood on the pads when this one came."""
        return [
            (seat, tag) for seat, tag, _ in seen.others if (seat, tag) in story.strays and tag in self.pack
        ]

    def seats(self, story: Story) -> list[int]:
        """The seats that a story's next deal goes to."""
        return self.rounds.next_seats(story.moves) or list(self.observer.seats)

    def undealt(self, story: Story) -> list[int]:
        """Those of them that it has dealt nothing."""
        dealt = dict(story.dealt)
        return [seat for seat in self.seats(story) if seat not in dealt]

    def awaited(self, story: Story) -> list[int]:
        """Those of them whose pads could read a piece."""
        return self.pads.working(self.undealt(story))

    def standing_strays(self, story: Story) -> list[Pair]:
        """A story's strays that are pieces, and are still on those pads."""
        stays = ((place, self.pads.find(place[1])) for place in sorted(story.strays) if place[1] in self.pack)
        return [place for place, stay in stays if stay is not None and stay.seat == place[0]]

    def make(self, story: Story, move: Move) -> Story:
        """A story in which the next move is sure."""
        before, after = self.match(story), self.rounds.after((*story.moves, move))
        sign = next((sign for sign in story.signs if sign.gist[:2] == move.gist[:2]), None)
        returned = sent_back(before, after)
        return story._replace(
            moves=(*story.moves, move),
            signs=tuple(other for other in story.signs if other is not sign),
            been=story.been | places_of(before, move, after),
            owed=story.owed | returned if after.game.open else frozenset(),
            owed_since=move.at if returned else story.owed_since,
            at=max(story.at, move.at),
        )
