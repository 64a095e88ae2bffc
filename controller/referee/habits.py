"""The one table of what people are assumed to do, and how soon. No other module holds a time about people.

A *cost* is -10 ln(chance), as a whole number: 23 is one in ten, and 69 one in a thousand. A *curve* gives
a cost by a time in milliseconds, with straight lines between its points. All are guesses until
`gnav-table learn` has fitted them to a real table.
"""

from itertools import pairwise
from typing import NamedTuple

Curve = tuple[tuple[int, int], ...]


class Habits(NamedTuple):
    """What each thing that people do costs a story."""

    # In play
    move: int = 10  # a swap that shows in the pieces
    handed_on: int = 2  # and each further swap of a chain
    press: int = 5
    lagging: int = 5  # a piece comes to a pad that a known move takes it to, on its way elsewhere
    spoken_return: int = 95  # pieces go back for a Cat that gave no other sign
    signalled: int = 40  # more for that, among players who signal their refusals
    early_play: int = 40  # before every seat has its piece
    amid_strays: int = 30  # while a piece lies on the wrong pad
    hasty_play: Curve = ((300, 50), (1000, 20), (2000, 0))  # by the time since the deal
    in_hand: Curve = ((300, 3), (2000, 7), (4000, 13), (10_000, 25))  # every piece is, for so long
    more_in_hand: int = 14  # more for a third piece, and for a fourth
    drawn_beside: int = 35  # a draw whose tag is unknown is set beside the old piece, as a bank card would be
    never_down: int = 30  # a draw by a seat that took its piece up during the deal, and has kept it
    garbled: int = 15  # a move is what garbles a pad with two tags on it
    # What means nothing
    passing: int = 36  # a piece is read on a pad where it has no business
    dragged: int = 12  # the same, straight from another pad
    stray: int = 86  # and it stays there
    traded: int = 20  # or it is the other half of a wrong exchange
    replaced: int = 45  # more for that in play, if a new piece comes to an empty pad
    as_if_dealt: int = (
        100  # more for that on an empty pad between rounds, if it is new or a deal is under way
    )
    anyhow: int = 25  # the pieces are shown, and put back in another order
    curious: int = 60  # it is what the dealer would have drawn
    glimpsed: int = 25  # less than that, if it leaves at once but is not seen to be on its way elsewhere
    brief: int = 30  # a piece that is meant for a pad leaves it at once
    overshot: int = 100  # and was dragged there, or goes on to the next pad
    card: int = 40  # a tag that is no piece is laid beside a piece
    lone_card: int = 75
    idle_press: int = 45
    heedless: int = 40  # a press that would answer the question on the screen is a move
    unexplained: int = 120
    # Between rounds
    unended: int = 15  # nobody ends the round
    lost_draw: int = 18  # or sets its draw on a pad
    lost_tie: int = 50
    late_command: int = 35  # the console goes on with it when the next deal has begun
    unplayed: Curve = ((1000, 60), (5000, 40), (10_000, 25))  # by how long it lasted, with no sign at all
    more_unplayed: int = 10  # more for that for each seat after the second, up to six
    left_standing: int = 40  # for each piece
    left_astray: int = 25  # more if it was not even its own pad, in an open round
    alone: Curve = (
        (1500, 60),
        (3000, 40),
        (4500, 0),
    )  # more if it came after the rest had gone, by how long it stood
    all_left_standing: int = 140
    mixing: Curve = ((500, 25), (1500, 22), (2200, 4), (2500, 0))  # by the time since a piece was on a pad
    shown: Curve = ((300, 5), (3000, 15), (5000, 35), (10_000, 50))  # all pieces are shown, and put back
    last_round: int = 25  # a deal follows a round that was bound to end the game
    unread_deal: int = 30  # people say that a deal has begun, before a pad has read any of it
    named_early: int = 60  # a piece is entered before any has been dealt
    bag: int = 40  # the bag is put down on a pad
    from_the_bag: Curve = ((600, 45), (1100, 0))  # by the time since it was taken up again
    lone_in_bag: int = 20  # and the pad has read only one piece in it
    dealer_pauses: Curve = ((600, 0), (1200, 17), (3000, 20), (7000, 30), (12_000, 40))
    misdeal: int = 35  # a piece goes to the wrong seat, or two to one
    broken_off: int = 45  # a deal is gathered up again
    odd_touch: int = 35  # a piece is shown for a failed reader on a bare table, or on another pad
    no_touch: int = 90  # a new piece comes while the table asks for one to be shown, and is not that
    idle_deal: int = 24  # a deal is made in a pause, or long before the game is started
    vanished: int = 25  # a piece that was dealt has left its pad while the reader was off
    same_deal: int = 60  # every seat gets the piece that it had
    # How long the table waits, in milliseconds
    resting_ms: int = 250  # before a piece counts as set down
    sliding_ms: int = 450  # or one that came straight from another pad
    carried_ms: int = 1500  # a piece that another pad read this lately is still on its way
    lifted_ms: int = 400  # a piece that is unread for this long was lifted, and not dragged
    ending_ms: int = 1000  # for the pieces to be shown after the last move, before the bag can be mixed
    offer_ms: int = 600  # before a piece on the refuser's pad is an answer
    fresh_ms: int = 10_000  # pieces dealt this shortly before a game is started are its first deal
    reading_ms: int = 800  # before anybody can have read a prompt
    answering_ms: int = 500  # a press this soon after a question has gone may still be an answer
    doubt_ms: int = 1500  # before it asks a question
    per_cost_ms: int = (
        70  # and longer, if the round is likely to be going on, for each point that a deal is dearer
    )
    patience_ms: int = 3000  # before it asks for a piece, a press or a repair
    lagging_ms: int = 6000  # before it asks for a piece that has not followed its move
    still_ms: int = 6000  # before it asks about what is likely to mean nothing
    empty_ms: int = 10_000  # before it asks whether the round is over
    ignored_ms: int = 8000  # before it answers a question itself, as people are playing on


def along(curve: Curve, ms: int) -> int:
    """A curve's cost at this time."""
    for (start, first), (end, last) in pairwise(curve):
        if ms < end:
            return first + (last - first) * max(0, ms - start) // (end - start)
    return curve[-1][1]
