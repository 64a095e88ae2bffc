"""The question that tells likely stories apart, and its answers. It compares moves, never scores."""

from collections.abc import Iterator
from typing import NamedTuple

from controller.game.facts import STAND_IN
from controller.game.prompts import Prompt, Topic
from controller.pads import Pair, pair
from controller.referee.beam import Beam
from controller.referee.ending import standing_cost
from controller.referee.moves import Move, Moves, drawers, play_of
from controller.referee.story import Scene, Story


class Doubt(NamedTuple):
    """What to ask, once nothing has been dealt or moved since `since` for `patience` milliseconds."""

    prompt: Prompt
    since: int
    patience: int
    meanwhile: Prompt | None = None  # what may settle it without a question


def find_doubt(scene: Scene, beam: Beam, showing: Prompt | None) -> Doubt | None:
    """None if the likely stories agree, or differ only in what nobody is waiting for."""
    best, habits = beam.best, scene.habits
    awaited = has_news(scene, best) or all(story.moves for story in beam.likely)
    rival = next((each for each in beam.rivals() if awaited or has_news(scene, each)), None)
    if rival is None and not has_news(scene, best):
        # However unlikely, a deal that lies ready is asked about. Or it is a stall.
        rival = next((each for each in beam.stories if each.deal and lies_ready(scene, each.deal)), None)
    if rival is None:
        return None
    since = max((story.deal or story).at for story in (best, rival))
    gap = beam.weights[beam.stories.index(rival)]
    prompt = _question(scene, best, rival, showing)
    patience = habits.doubt_ms + habits.per_cost_ms * gap * (not best.has_moved_on)
    # Pieces that are in the hand would tell, unless both stories have left the round behind in the same way.
    empty = scene.pads.unfilled(scene.observer.seats)
    alike = scene.rounds.match.game.open and (best.ended, bool(best.deal)) == (rival.ended, bool(rival.deal))
    if not (best.moves or has_news(scene, best)) and (empty or not rival.deal):
        ask = Prompt(Topic.PUT_DOWN, empty) if empty and rival.deal else prompt
        return Doubt(ask, since, habits.still_ms) if scene.observer.bare_since is None else None
    if not has_news(scene, best):
        plain = rival in beam.likely or len(best.strays) > 1
        return Doubt(prompt, since, habits.doubt_ms if plain else habits.still_ms)
    if not empty or alike:
        return Doubt(prompt, since, patience)
    return Doubt(
        prompt,
        since,
        habits.still_ms,
        Prompt(Topic.PUT_DOWN, empty) if scene.observer.bare_since is None else None,
    )


def lies_ready(scene: Scene, deal: Move | Story) -> bool:
    """Whether a deal is on the pads, and is not just the last round's pieces as they were."""
    return deal.anew and _is_on_the_pads(scene, deal)


def _is_on_the_pads(scene: Scene, deal: Move | Story) -> bool:
    stays = (scene.pads.find(tag) for _, tag in deal.dealt if not tag.startswith(STAND_IN))
    return all(stay is not None and pair(stay) in deal.dealt for stay in stays)


def has_news(scene: Scene, story: Story) -> bool:
    """Whether people would be waiting for the table, if this story were true."""
    if any(sign.what == "draw" and sign.tag not in scene.pieces for sign in story.signs):
        return story.ended
    moved = any(move.what != "silent" and not move.spoken for move in (*story.moves, *story.signs))
    return moved or (story.anew and bool(story.dealt)) or _lacks_only_names(scene, story)


def _lacks_only_names(scene: Scene, story: Story) -> bool:
    return story.is_dealing and not scene.awaited(story)


def _signalled(story: Story) -> Moves:
    return tuple(move for move in story.this_round if move.what != "silent")


def _question(scene: Scene, one: Story, other: Story, showing: Prompt | None) -> Prompt:
    """One that is showing keeps its words while it can, though pieces are looked at."""
    if not scene.rounds.match.game.open:
        seats = left_standing(scene, one) or left_standing(scene, other)
        return Prompt(Topic.LEFT_STANDING, seats) if seats else Prompt(Topic.IS_DEAL)
    shared = {move.gist for move in _signalled(one)} & {move.gist for move in _signalled(other)}
    differing = [move for move in (*_signalled(one), *_signalled(other)) if move.gist not in shared]
    order, dealing = play_of(scene.rounds.match).order, [s.deal or s for s in (one, other) if s.has_moved_on]
    seat = min((move.seat for move in differing), key=order.index, default=0)
    draw = next((move for move in differing if move.what == "draw" and move.seat == seat), None)
    # "Is this a new deal?" must be about pieces that people can see, or a yes may mean a later deal.
    drawing = seat in drawers(scene.rounds.match)
    asked = showing.topic if showing and showing.seats in ((), (seat,)) else None
    both_over = one.round_is_over and other.round_is_over
    if len(dealing) == 1 and not (both_over and draw):
        seen = asked not in (Topic.IS_DRAW, Topic.WAS_DRAW) and _is_on_the_pads(scene, dealing[0])
        if draw is None or drawing or seen or (asked is Topic.NEW_DEAL and scene.observer.bare_since is None):
            return Prompt(Topic.NEW_DEAL)
    if not differing:
        return Prompt(Topic.NEW_DEAL if dealing else Topic.ROUND_OVER)
    if draw is None:
        return Prompt(Topic.BLIND_TURN if dealing else Topic.PRESS, (seat,))
    lies_there = scene.pads.find(draw.tag) is not None and not both_over and asked is not Topic.WAS_DRAW
    gone = Topic.LOST_DRAW if drawers(scene.rounds.match)[:1] == [seat] else Topic.WAS_DRAW
    return Prompt(Topic.IS_DRAW if lies_there else gone, (seat,))


def left_standing(scene: Scene, story: Story) -> tuple[int, ...]:
    """The seats that a story's deal has passed over, if each has a piece from before."""
    waiting = scene.awaited(story) if story.is_dealing else []
    filled = {seat for seat, tag in story.left_standing if tag in scene.pack}
    return tuple(waiting) if filled.issuperset(waiting) else ()


def answered(scene: Scene, story: Story, prompt: Prompt, yes: bool) -> Iterator[Story]:
    """The story as it goes on after this answer, if it can. For a seat's turn, yes means that it swapped."""
    seat = prompt.seats[0] if prompt.seats else 0
    match prompt.topic:
        case Topic.NEW_DEAL if yes and story.round_is_over:
            yield story._replace(unseen=story.unseen.difference(scene.pads.working(story.unseen)))
        case Topic.NEW_DEAL if yes:
            yield from _draw_left_standing(scene, story)
        case Topic.NEW_DEAL | Topic.ROUND_OVER if not yes and not story.has_moved_on:
            yield from () if story.ended and prompt.topic is Topic.ROUND_OVER else (story,)
        case Topic.ROUND_OVER if yes:
            yield story if story.ended else story._replace(ended=True, unseen=scene.observer.unwatched())
        case Topic.IS_DEAL | Topic.LEFT_STANDING if story.deal is not None:
            yield from [_on_the_pads(scene, story, story.deal.dealt)] * yes
        case Topic.IS_DEAL | Topic.LEFT_STANDING if yes:
            yield from _taken_as_dealt(scene, story)
        case Topic.IS_DEAL | Topic.LEFT_STANDING:
            yield story._replace(held=())
        case Topic.IS_DRAW | Topic.WAS_DRAW:
            drew = any(move.what == "draw" and move.seat == seat for move in story.this_round)
            # Where a swap was pressed, people may mean a draw that no pad has seen.
            unseen = yes and prompt.topic is Topic.WAS_DRAW and seat in drawers(scene.match(story))
            yield from (story,) if drew == yes or unseen else ()
        case Topic.PRESS | Topic.BLIND_TURN:
            yield from _with_turn(story, Move("swap" if yes else "stand", seat, scene.now))


def _draw_left_standing(scene: Scene, story: Story) -> Iterator[Story]:
    """People say that a deal has begun. If this story's draw is still on its pad, both may be true."""
    left = frozenset(pair(stay) for stay in scene.pads.standing(scene.observer.seats))
    moves = _signalled(story)
    drew = {move.seat for move in moves if move.what == "draw" and move.shown in left}
    # If another seat has moved too, `was-draw` could not tell it from the story in which the piece was dealt.
    if drew and all(move.seat in drew for move in moves):
        story = story.pay("unread_deal", scene.habits.unread_deal)
        story = story.pay("left_standing", standing_cost(scene, len(left), in_play=True))
        yield story._replace(ended=True, unseen=scene.observer.unwatched(), bag=0, left_standing=left)


def _taken_as_dealt(scene: Scene, story: Story) -> Iterator[Story]:
    seats = left_standing(scene, story)
    if seats or _lacks_only_names(scene, story):
        kept = {seat: tag for seat, tag in sorted(story.left_standing) if seat in seats and tag in scene.pack}
        dealt = tuple(sorted({*story.dealt, *kept.items()}))
        story = story._replace(dealt=dealt, strays=story.strays.difference(dealt), anew=True)
        yield _on_the_pads(scene, story, dealt)


def _on_the_pads(scene: Scene, story: Story, dealt: tuple[Pair, ...]) -> Story:
    """People have said that the pads hold the deal, so a piece there that is not of it is unlikely."""
    standing = scene.pads.standing(dict(dealt))
    others = any(stay.tag not in {tag for _, tag in dealt} for stay in standing)
    places = story.been if story.deal else dealt
    moved = any(pair(stay) not in places and not story.holds(pair(stay)) for stay in standing)
    return story.pay("unexplained", scene.habits.unexplained * (others + moved) // 2)


def _with_turn(story: Story, turn: Move) -> Iterator[Story]:
    made = next((move for move in story.this_round if move.seat == turn.seat and move.what != "draw"), None)
    if made is not None:
        yield from (story,) if made.gist == turn.gist else ()
    elif story.deal is None:
        yield story._replace(signs=(*story.signs, turn))
    elif turn.what == "stand":  # A call ended the round before that seat's turn.
        yield story
