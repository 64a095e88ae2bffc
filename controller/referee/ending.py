"""How a story ends a round that nobody ended, and what it costs to keep a deal waiting."""

from controller.referee.habits import along
from controller.referee.moves import Move, play_of
from controller.referee.observations import Arrived
from controller.referee.story import Scene, Story
from controller.rules import Game, Stage


def end_round(scene: Scene, story: Story, seen: Arrived) -> Story:
    """The story in which people had left the round behind when this piece came."""
    if story.ended:
        return story
    story = story.pay(*_unended(scene, story)).pay(
        "unplayed", _unplayed(scene, story, seen.at - seen.mixed_ms)
    )
    return play_out(scene, story._replace(ended=True, unseen=seen.unwatched))


def standing_cost(scene: Scene, pieces: int, in_play: bool) -> int:
    """The cost of leaving pieces standing. A round ends with all turned over, so several are rare in play."""
    return min(
        scene.habits.left_standing * pieces * (pieces if in_play else 1), scene.habits.all_left_standing
    )


def is_last(game: Game) -> bool:
    """Whether an open round will end the game, whoever holds what."""
    return game.open and (game.round == game.rules.options.rounds or sum(game.tokens.values()) <= 2)


def _unended(scene: Scene, story: Story) -> tuple[str, int]:
    """What people left undone, if they went on from here to the next deal, and its cost."""
    play, habits = scene.forecast(story).match.game.play, scene.habits
    costs = {
        Stage.TURN: ("unended", habits.unended),
        Stage.DRAW: ("lost_draw", habits.lost_draw),
        Stage.TIE: ("lost_tie", habits.lost_tie),
    }
    return costs.get(play.stage if play else Stage.OVER, ("unended", 0))


def _unplayed(scene: Scene, story: Story, cleared_at: int) -> int:
    """For a round of the story's own in which nobody gave any sign."""
    if story.signs or not story.moves or story.moves[-1].what != "deal":
        return 0
    more = min(len(story.moves[-1].dealt), 6) - 2
    return along(scene.habits.unplayed, cleared_at - story.at) + scene.habits.more_unplayed * more


def play_out(scene: Scene, story: Story) -> Story:
    """Make the moves that there are signs of, and let the others stand, as far as a pad would have seen."""
    for move in scene.rounds.forecast(story.moves, story.signs, to_the_end=True).moves:
        if move.what == "silent" and not move.at and _is_hidden(scene, story, move):
            break
        story = scene.make(story, move)
    return story


def _is_hidden(scene: Scene, story: Story, stand: Move) -> bool:
    """Whether a swap would have shown on no pad: neither the seat's own, nor that of the seat it reaches."""
    match = scene.match(story)
    play = play_of(match)
    reach = match.game.reach(play.place)
    return stand.seat in story.unseen and (reach is None or play.order[reach] in story.unseen)


def weigh(scene: Scene, story: Story) -> int:
    """A story's cost, and what it must pay for the time in which nothing has come to a pad."""
    cost, bare_since = story.cost + pause_cost(scene, story, scene.now), scene.observer.bare_since
    if bare_since is None or (story.ended and not story.is_dealing):
        return cost
    seats = scene.observer.seats
    watched = scene.now if scene.pads.working(seats) else max(map(scene.pads.changed_at, seats))
    in_hand = in_hand_cost(scene, story, watched - bare_since)
    return cost + (
        in_hand
        if story.dealt
        else min(in_hand, _unended(scene, story)[1] + _unplayed(scene, story, bare_since))
    )


def in_hand_cost(scene: Scene, story: Story, bare_ms: int) -> int:
    """If the pads were empty and nobody mixed the bag, every piece was in somebody's hand."""
    if not bare_ms or story.bag:
        return 0
    if not story.dealt and (story.ended or not scene.match(story).game.open):
        return along(scene.habits.shown, bare_ms)
    pieces = len(story.dealt) + 1 if story.dealt else len(scene.pads.working(scene.observer.seats))
    held = along(scene.habits.in_hand, bare_ms) * (2 if story.dealt else 1)
    return held + scene.habits.more_in_hand * max(0, min(pieces, 4) - 2)


def pause_cost(scene: Scene, story: Story, now: int) -> int:
    """For a dealer who has not gone on since. One who passes over a piece left standing may never."""
    waiting = scene.awaited(story) if story.is_dealing else []
    if (
        not waiting or len(waiting) <= scene.match(story).game.open
    ):  # A round that is yet to be scored may put a seat out.
        return 0
    ms = min(now, scene.pads.swept_at) - max(story.at, *map(scene.pads.changed_at, waiting))
    if {seat for seat, _ in story.left_standing}.issuperset(waiting):
        ms = min(ms, scene.habits.patience_ms)
    return max(0, along(scene.habits.dealer_pauses, ms) - story.slowness)
