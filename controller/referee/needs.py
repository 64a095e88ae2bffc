"""What one story waits for, when people have had time to do it unasked. It rules on nothing."""

from controller.game.prompts import Prompt, Topic, touch_pad
from controller.pads import Stay
from controller.referee.moves import drawers, play_of
from controller.referee.progress import dealt_to, is_blind
from controller.referee.questions import left_standing
from controller.referee.story import Scene, Story
from controller.rules import Stage


def find_need(scene: Scene, story: Story, ruled_at: int, showing: Prompt | None) -> Prompt | None:
    """`ruled_at` is the time of the last ruling. The prompt that is `showing` stays for as long as it can."""
    match = scene.rounds.match
    if story.moves:
        return None
    if not match.game.open:
        return _in_a_deal(scene, story)
    if story.ended:
        return _for_the_last_round(scene, story)
    return _in_a_round(scene, story, ruled_at, showing)


def _in_a_deal(scene: Scene, story: Story) -> Prompt | None:
    seats, habits, waited = scene.seats(story), scene.habits, scene.now - story.at
    working = scene.pads.working(seats)
    if working and not story.is_dealing:
        return None
    dealt = {seat: dealt_to(scene, story, seat) for seat in seats}
    if crowded := tuple(seat for seat in working if len(dealt[seat]) > 1):
        topic = Topic.CROWDED if all(len(scene.pads.on(seat)) > 1 for seat in crowded) else Topic.FRESH
        return Prompt(topic, crowded) if waited >= habits.patience_ms else None
    if left := left_standing(scene, story):
        gone = not all(scene.pads.on(seat) for seat in left)
        return (
            Prompt(Topic.FRESH if gone else Topic.LEFT_STANDING, left) if waited >= habits.doubt_ms else None
        )
    if undealt := tuple(seat for seat in working if not dealt[seat]):
        empty = scene.pads.unfilled(undealt)
        prompt = Prompt(Topic.DEAL, empty) if empty else Prompt(Topic.FRESH, undealt)
        return prompt if waited >= habits.patience_ms else None
    if blind := [s for s in seats if s not in working and not any(t in scene.pieces for t in dealt[s])]:
        return Prompt(Topic.BLIND_DEAL, (blind[0],), touch_pad(blind[0], working))
    unknown = tuple(seat for seat in seats if dealt[seat][0] not in scene.pieces)
    return Prompt(Topic.UNKNOWN, unknown) if unknown and waited >= habits.patience_ms else None


def _for_the_last_round(scene: Scene, story: Story) -> Prompt | None:
    play = play_of(scene.rounds.match)
    seats = (play.order[play.place],)
    if play.stage is not Stage.TURN:
        return Prompt(Topic.LOST_DRAW, seats)
    if not story.dealt or len(scene.pads.working(story.unseen)) < 2:
        return Prompt(Topic.BLIND_TURN, seats)
    return Prompt(Topic.NEW_DEAL) if scene.now - story.at >= scene.habits.doubt_ms else None


def _in_a_round(scene: Scene, story: Story, ruled_at: int, showing: Prompt | None) -> Prompt | None:
    match, habits, bare_since = scene.rounds.match, scene.habits, scene.observer.bare_since
    play = play_of(match)
    if play.stage is Stage.TURN and bare_since is not None and scene.pads.all_empty(play.order):
        watched = max(bare_since, *map(scene.pads.changed_at, scene.pads.working(play.order)))
        if scene.now - watched >= habits.empty_ms:
            return Prompt(Topic.ROUND_OVER)
    repair = _repair(scene, story, showing)
    if story.owed:
        homes = match.homes()
        return repair or Prompt(Topic.HOME, (min((homes[tag] for tag in story.owed), key=play.order.index),))
    waited = (
        scene.now - max(ruled_at, min((sign.at for sign in story.signs), default=0)) >= habits.patience_ms
    )
    if play.stage is not Stage.TURN:
        return _draw(scene, story, waited) or repair
    if not story.signs:
        return repair
    seat, tag = play.order[play.place], match.tags[play.held[play.place]]
    move = scene.forecast(story).moves[0]
    if not waited:
        return repair if showing is not None and showing.topic.kind == "repair" else None
    if move.what == "silent" and match.pace == "guided":
        return Prompt(Topic.PRESS, (seat,))
    if repair is not None and (scene.pads.find(tag) or move.what != "silent"):
        return repair
    if move.past or (move.what == "silent" and is_blind(scene, seat, tag)):
        return Prompt(Topic.BLIND_TURN, (seat,))
    return Prompt(Topic.PUT_DOWN, (seat,)) if move.what == "silent" else None


def _draw(scene: Scene, story: Story, waited: bool) -> Prompt | None:
    play = play_of(scene.rounds.match)
    drawn = {sign.seat for sign in story.signs if sign.tag in scene.pieces}
    seats = tuple(seat for seat in drawers(scene.rounds.match) if seat not in drawn)
    if seats and scene.pads.failed(seats[0]):
        working = scene.pads.working(play.order)
        free = [seat for seat in working if play.order.index(seat) not in play.tied]
        return Prompt(Topic.BLIND_DRAW, seats[:1], touch_pad(seats[0], free or working))
    return Prompt(Topic.DRAW, seats) if seats and (waited or play.stage is Stage.TIE) else None


def _repair(scene: Scene, story: Story, showing: Prompt | None) -> Prompt | None:
    """One step at a time. A piece goes to an empty pad first, where there is one."""
    forecast = scene.forecast(story)
    match, order = scene.match(story), play_of(forecast.match).order
    # To ask for the way back would tell of a Cat that has yet to be called.
    homes = match.homes() if forecast.returned else forecast.homes
    wrong = [
        stay
        for stay in scene.pads.standing(order)
        if all(sign.shown != (stay.seat, stay.tag) for sign in story.signs)
        if homes.get(stay.tag) != stay.seat and (stay.tag in homes or (stay.seat, stay.tag) in story.strays)
    ]
    under_way = story.owed or (showing is not None and showing.topic.kind == "repair")
    if not wrong or not (under_way or any(_is_overdue(scene, story, stay) for stay in wrong)):
        overfull = [s for s in order if scene.pads.is_overfull(s, scene.now - scene.habits.patience_ms)]
        return Prompt(Topic.GARBLED, (overfull[0],)) if overfull else None
    wrong.sort(key=lambda stay: (bool(scene.pads.on(homes.get(stay.tag, 0))), -order.index(stay.seat)))
    steps = [
        Prompt(Topic.MOVE, (stay.seat, homes[stay.tag]))
        if stay.tag in homes
        else Prompt(Topic.REMOVE, (stay.seat,))
        for stay in wrong
    ]
    return showing if showing in steps else steps[0]


def _is_overdue(scene: Scene, story: Story, stay: Stay) -> bool:
    """A pad that garbles keeps a piece that has left it, so only the time for which it is read counts."""
    if (stay.seat, stay.tag) in story.strays | story.left_behind:
        return stay.seen - stay.since >= scene.habits.patience_ms
    owner = next(tag for tag, seat in scene.forecast(story).homes.items() if seat == stay.seat)
    other = scene.observer.last_stay(owner)  # An exchange has time while its other half is on its way.
    moved = 0 if other is None else other.seen if other.gone else other.since
    return stay.seen - max(stay.since, story.at, moved) >= scene.habits.lagging_ms
