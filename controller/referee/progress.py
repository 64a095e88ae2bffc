"""When a story's signs become sure moves, and its pieces a whole deal, as the pads go on reading."""

from collections.abc import Iterator

from controller.game.facts import STAND_IN
from controller.pads import Pair
from controller.referee.beam import Beam
from controller.referee.ending import play_out
from controller.referee.moves import Forecast, Move, play_of
from controller.referee.story import Scene, Story
from controller.referee.transitions import follow
from controller.rules import Stage


def advance(scene: Scene, story: Story) -> Iterator[Story]:
    """The story with all that has become sure. Play that a deal held may branch it."""
    if story.signs:
        story = _without_the_unexplained(scene, story)
    if story.ended and scene.match(story).game.open:
        story = play_out(scene, story)
        if not story.dealt and story.bag is None and play_of(scene.match(story)).stage is not Stage.TURN:
            story = story._replace(ended=False)  # It is over, or there is still time for its draw.
    elif story.signs or story.owed:
        story = _with_sure_moves(scene, story)
    if story.strays and not (story.unsettled or story.has_moved_on) and scene.is_playing(story):
        story = _without_strays_at_home(scene, story)
    if story.dealt and not story.held and not scene.rounds.match.game.open:
        story = story._replace(dealt=tuple(place for place in story.dealt if not _is_unsure(scene, place)))
    deal = whole_deal(scene, story) if story.dealt else None
    if deal is None:
        yield story
        return
    beam = Beam([_next_round(scene, story, deal)], lambda each: each.cost)
    for seen in story.held:
        beam.keep([new for each in beam.stories for new in follow(scene, each, seen)])
    for each in beam.stories:
        yield from advance(scene, each)


def _without_strays_at_home(scene: Scene, story: Story) -> Story:
    """A later move may give a stray the pad that it is on. Stories that differ only in that then merge."""
    homes = scene.match(story).homes()
    return story._replace(strays=frozenset(p for p in story.strays if homes.get(p[1]) != p[0]))


def _is_unsure(scene: Scene, place: Pair) -> bool:
    """Whether a dealt piece was off its pad when the reader failed. It may be back in the bag."""
    stay = scene.observer.last_stay(place[1])
    left = stay is not None and stay.seat == place[0] and stay.gone and not stay.lost
    return left and scene.pads.failed(place[0])


def _without_the_unexplained(scene: Scene, story: Story) -> Story:
    """A story never dies: a sign that turns out to fit no play is dropped, at a price."""
    signs, belied = [], []
    for sign in story.signs:
        lifted = [scene.observer.was_lifted(place, sign.at, scene.now) for place in sign.past]
        belied += [sign] * (False in lifted)
        signs.append(
            sign._replace(past=tuple(p for p, sure in zip(sign.past, lifted, strict=True) if not sure))
        )
    if not belied:
        story = story._replace(signs=tuple(signs))
        belied = list(scene.forecast(story).unused)
    if not belied:
        return story
    shown = {sign.shown for sign in belied if sign.shown is not None}
    kept = tuple(sign for sign in story.signs if sign not in belied)
    cost = scene.habits.unexplained if shown else scene.habits.idle_press
    story = story._replace(signs=kept, strays=story.strays | shown).pay("unexplained", cost)
    return _without_the_unexplained(scene, story)


def _with_sure_moves(scene: Scene, story: Story) -> Story:
    forecast = scene.forecast(story)
    order = play_of(forecast.match).order
    wrong = [(seat, tag) for seat, tag in scene.standing_strays(story) if forecast.homes.get(tag) != seat]
    stays = [scene.observer.last_stay(tag) for seat, tag in wrong if seat in order]
    held_from = min((stay.since for stay in stays if stay is not None), default=None)
    for move in (*forecast.moves, None):
        if story.owed:
            story = story._replace(
                owed=frozenset(tag for tag in story.owed if not _is_back(scene, story, tag))
            )
        if move is None or story.owed or move.past or (held_from is not None and move.at >= held_from):
            break
        if move.what == "silent" and not _has_stood(scene, story, move, forecast):
            break
        story = scene.make(story, move)
    return story


def is_blind(scene: Scene, seat: int, tag: str) -> bool:
    """Whether the table could not see this piece on this pad."""
    return scene.pads.failed(seat) or tag.startswith(STAND_IN)


def _is_back(scene: Scene, story: Story, tag: str) -> bool:
    match, stay = scene.match(story), scene.pads.find(tag)
    home = match.homes().get(tag)
    if home is None or scene.observer.last_read((home, tag)) >= story.owed_since:
        return True
    return stay is None and (is_blind(scene, home, tag) or home in match.game.leaving)


def _has_stood(scene: Scene, story: Story, stand: Move, forecast: Forecast) -> bool:
    """Its piece was read at home after a later seat moved. For a blind pad, the next piece was."""
    match, observer = scene.match(story), scene.observer
    play = play_of(match)
    tag = match.tags[play.held[play.place]]
    if match.pace != "free":
        return False
    if observer.last_read((stand.seat, tag)) >= stand.at:
        return True
    returned = forecast.returned  # People have taken back its exchange, for a Cat.
    if tag in returned and all(observer.last_read((forecast.homes[t], t)) >= stand.at for t in returned):
        return True
    if not is_blind(scene, stand.seat, tag):
        return False
    reach = match.game.reach(play.place)
    if reach is None:
        return True
    return any(observer.last_read((s, match.tags[play.held[reach]])) >= stand.at for s in play.order[reach:])


def dealt_to(scene: Scene, story: Story, seat: int) -> list[str]:
    """What a story has dealt to a seat. Of several, those count that are on its pad, and so do strays."""
    dealt = [tag for to, tag in story.dealt if to == seat]
    there = [stay.tag for stay in scene.pads.tags_on(seat)]
    if len(dealt) > 1:
        return [tag for tag in dealt if tag in there]
    in_deal = {tag for _, tag in story.dealt}
    extra = [t for t in there if t not in in_deal and (seat, t) in story.strays and t in scene.pack]
    if dealt and len(extra) == 1 and scene.named.get(dealt[0]) == scene.pack[extra[0]]:
        return extra  # It is the piece that was named.
    if dealt and len(there) == len(extra) == 1 and (seat, extra[0]) not in story.left_standing:
        stay = scene.pads.on(seat)[0]
        if stay.seen - stay.since >= scene.habits.patience_ms:  # It has taken the place of the first.
            return extra
    return dealt and [*dealt, *extra]


def whole_deal(scene: Scene, story: Story) -> tuple[Pair, ...] | None:
    """A story's deal, if each seat has one piece that the table knows."""
    match = scene.match(story)
    if len(story.dealt) < len(scene.seats(story)) or match.game.open or match.over or scene.undealt(story):
        return None
    tags = {seat: dealt_to(scene, story, seat) for seat in match.next_seats}
    if any(len(each) != 1 or each[0] not in scene.pieces for each in tags.values()):
        return None
    return tuple((seat, each[0]) for seat, each in tags.items())


def _next_round(scene: Scene, story: Story, deal: tuple[Pair, ...]) -> Story:
    cards = {place for place in story.strays if place[1] not in scene.pack}
    dealt = Story(
        story.cost,
        (*story.moves, Move("deal", 0, story.at, dealt=deal, anew=story.anew)),
        at=story.at,
        been=frozenset(deal),
        strays=frozenset([*cards, *scene.standing_strays(story)]),
        unsettled=story.unsettled,
        paid=story.paid,
    )
    vanished = scene.observer.unwatched().intersection(scene.pads.working(dict(deal)))
    dealt = dealt.pay(
        "vanished", scene.habits.vanished * any(seat in vanished for seat, tag in deal if tag in scene.pack)
    )
    return dealt.pay("early_play", -story.deposit).pay("same_deal", scene.habits.same_deal * (not story.anew))
