"""What an arrival can be between rounds and in a deal. Each role gives None if it cannot be that."""

from collections.abc import Iterator

from controller.game.facts import STAND_IN
from controller.game.prompts import touch_pad
from controller.referee.ending import end_round, is_last, pause_cost, standing_cost
from controller.referee.habits import along
from controller.referee.observations import Arrived, Bare, Pressed
from controller.referee.story import Scene, Story


def put_back(scene: Scene, story: Story, seen: Arrived) -> Story | None:
    """After the showdown a piece is shown, and put back where it has been. Or it lies in the bag there."""
    if seen.seat == story.bag:
        refund = (
            story.deposit
            * (seen.at - story.at < scene.habits.patience_ms)
            * bool(scene.novelty(story, seen.tag))
        )
        more = story.aside(seen)._replace(deposit=story.deposit - refund)
        return more.pay("lone_in_bag", -refund).pay("which_piece", scene.novelty(story, seen.tag))
    if seen.pair not in story.been or (story.bag is not None and not (seen.found or seen.again)):
        return None
    anyhow = not _is_as_it_was(scene, story, seen) or (scene.strays_beside(story, seen) and not seen.again)
    if (
        seen.others
        and not (seen.again or seen.found)
        and all(ms >= seen.mixed_ms for _, _, ms in seen.others)
    ):
        story = story.pay("shown", along(scene.habits.shown, seen.mixed_ms))
    return story.pay("put_back_anyhow", scene.which_piece // 2 if anyhow else 0)


def _is_as_it_was(scene: Scene, story: Story, seen: Arrived) -> bool:
    match, home = scene.match(story), scene.forecast(story).homes.get(seen.tag)
    laid_aside = home is None and match.game.play is not None and seen.tag in match.tags
    return home == seen.seat or (seen.origin in (None, seen.seat) and not laid_aside)


def out_of_the_bag(scene: Scene, story: Story, seen: Arrived) -> Iterator[Story | None]:
    """The pieces have been gathered. This is the first of a deal, or lies in the bag on a pad."""
    habits, cards = scene.habits, {place for place in story.strays if place[1] not in scene.pieces}
    left = {(seat, tag): ms for seat, tag, ms in seen.others if (seat, tag) not in cards}
    in_play = scene.forecast(story).match.game.open and not story.ended
    paid = frozenset() if story.bag is None else story.left_standing
    unpaid = {place: ms for place, ms in left.items() if place not in paid}
    standing = standing_cost(scene, len(unpaid), in_play)
    alone = max((along(habits.alone, ms) for ms in unpaid.values() if ms < seen.mixed_ms), default=0)
    if standing + alone >= habits.all_left_standing and not scene.novelty(story, seen.tag):
        return  # That keeps a peek cheap to follow.
    mixed_ms = seen.mixed_ms
    if in_play and not seen.found:
        mixed_ms = min(mixed_ms, seen.at - story.at - habits.ending_ms)
    story = story.pay("left_standing", standing).pay("alone", alone)
    story = story.pay("left_astray", habits.left_astray * in_play * len(story.strays.intersection(unpaid)))
    story = story._replace(been=story.been | (story.strays if story.bag is None else frozenset()))
    mixing = along(habits.from_the_bag, mixed_ms) if story.bag else along(habits.mixing, mixed_ms)
    story = story.pay("mixing", mixing * (2 if story.ended and not story.bag else 1))
    last = habits.last_round * (not story.ended and is_last(scene.match(story).game))
    story = end_round(scene, story.pay("idle_deal", habits.idle_deal * seen.idle), seen)
    story = story._replace(
        strays=frozenset(cards.union(left)),
        left_standing=frozenset(left),
        bag=None,
        at=seen.at,
        slowness=0,
        deposit=0,
    )
    yield dealt(scene, story.pay("last_round", last), seen)
    if not story.dealt and seen.tag in scene.pieces:
        bag = story.aside(seen)._replace(bag=seen.seat, been=frozenset(), deposit=habits.lone_in_bag)
        yield bag.pay("bag", habits.bag + habits.lone_in_bag).pay("which_piece", scene.which_piece)


def looked_at(scene: Scene, story: Story, seen: Arrived) -> Story | None:
    """A piece that has been dealt is back, or one of the last round has been there all along."""
    if seen.touch is not None and _is_spare(story, seen):
        return None
    if seen.pair in story.dealt or story.holds(seen.pair):
        return story.hold(seen) if story.held else story
    if seen.again or ((seen.found or seen.origin is None) and seen.pair in story.been):
        left = story.aside(seen)._replace(left_standing=story.left_standing | {seen.pair})
        return left.pay("left_standing", scene.habits.left_standing)
    return None


def _is_spare(story: Story, seen: Arrived) -> bool:
    """Whether it is one of two that were dealt to a pad, and has not come back to lie there alone."""
    seats = [seat for seat, _ in story.dealt]
    crowded = any(tag == seen.tag and seats.count(seat) > 1 for seat, tag in story.dealt)
    return crowded and (seen.beside or seen.pair not in story.dealt)


def dealt(scene: Scene, story: Story, seen: Arrived) -> Story | None:
    """It is dealt to this seat. If it was dealt to another before, or the seat has one, that was a slip."""
    habits, had = scene.habits, [tag for seat, tag in story.dealt if seat == seen.seat]
    moved = any(tag == seen.tag for _, tag in story.dealt)
    if had and (moved or (seen.tag not in scene.pieces and seen.beside)):
        return None
    pause = 0 if seen.found or seen.idle else pause_cost(scene, story, seen.at)
    story = story._replace(slowness=story.slowness + pause).pay("dealer_pauses", pause)
    story = story.pay("misdeal", habits.misdeal) if moved else story.pay("which_piece", scene.which_piece)
    if had and had[0] not in scene.pieces:  # That was no piece, then.
        card = (seen.seat, had[0])
        story = story._replace(dealt=tuple(p for p in story.dealt if p != card), strays=story.strays | {card})
        story = story.pay("card", habits.lone_card - scene.which_piece)
    elif had and not had[0].startswith(STAND_IN) and not scene.awaited(story):
        story = story.pay("unexplained", habits.unexplained)
    elif (had and not had[0].startswith(STAND_IN)) or seen.seat in dict(scene.strays_beside(story, seen)):
        story = story.pay("misdeal", habits.misdeal)
    return _deal_to(scene, story, seen, seen.seat)


def _deal_to(scene: Scene, story: Story, seen: Arrived, seat: int) -> Story:
    kept = [(to, tag) for to, tag in story.dealt if tag not in (seen.tag, f"{STAND_IN}{seat}")]
    return story.mean(seen)._replace(
        dealt=tuple(sorted([*kept, (seat, seen.tag)])),
        anew=story.anew or seen.pair not in story.been or not _is_as_it_was(scene, story, seen),
        held=tuple(each for each in story.held if isinstance(each, Pressed) or each.pair[1] != seen.tag),
        strays=story.strays - {seen.pair},
    )


def touched(scene: Scene, story: Story, seen: Arrived) -> Story | None:
    """It is shown on this pad for a seat whose own reader has failed."""
    novelty = scene.novelty(story, seen.tag)
    if (
        seen.touch is None
        or seen.touch not in scene.undealt(story)
        or not (novelty or _is_spare(story, seen))
    ):
        return None
    odd = bool(seen.bare_ms) + (seen.seat != touch_pad(seen.touch, scene.pads.working(scene.seats(story))))
    shown = _deal_to(scene, story, seen, seen.touch).aside(seen)
    return shown.pay("odd_touch", scene.habits.odd_touch * odd).pay("which_piece", novelty)


def early_play(scene: Scene, story: Story, seen: Arrived) -> Story | None:
    """People play before the table has the whole deal. It is read when the table does."""
    filled = {seat for seat, _ in (*story.dealt, *story.left_standing)}
    unfinished = not filled.issuperset(scene.undealt(story))
    left_over = (seen.origin, seen.tag) in story.left_standing
    novelty = 0 if left_over else scene.novelty(story, seen.tag)
    if novelty:  # A draw comes last of all, to a seat with a known piece.
        story = story.pay("no_touch", scene.habits.no_touch * (seen.touch is not None))
        last = not unfinished or scene.match(story).game.open
        filled = {seat for seat, tag in story.dealt if last and tag in scene.pieces}
    if seen.idle or seen.seat not in filled:
        return None
    return story.hold(seen, novelty + (scene.habits.early_play if unfinished else scene.habits.move))


def broken_off(scene: Scene, story: Story, seen: Bare) -> Iterator[Story]:
    """The pads are empty because the deal has gone back into the bag."""
    if story.is_dealing:
        paused = story.pay("dealer_pauses", pause_cost(scene, story, seen.at))
        gathered = paused._replace(dealt=(), held=(), deposit=0, anew=False, unsettled=())
        gathered = gathered._replace(bag=0, been=frozenset(story.dealt))
        yield gathered.pay("broken_off", scene.habits.broken_off * (1 if scene.undealt(story) else 2))
