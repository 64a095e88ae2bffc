"""Pieces that were only named, and tags that the table has not met."""

from controller.game import facts
from controller.game.match import Match
from controller.game.prompts import Prompt, Topic
from controller.referee.observations import UNREAD, Arrived
from controller.referee.playing import is_play
from controller.referee.story import Scene, Story

SAID_MS = 1500


def recognise(scene: Scene, story: Story) -> facts.Recognised | None:
    """A piece that was only named is the first of its kind to turn up, unless that fits only a draw."""
    match = scene.rounds.match
    if not any(tag.startswith(facts.STAND_IN) for tag in match.tags):
        return None
    if match.game.play is None or story.has_moved_on or match.named:
        return None
    named = {tag: piece for tag, piece in match.pieces.items() if tag.startswith(facts.STAND_IN)}
    taken = {*match.tags, *(move.tag for move in story.this_round)}
    homes = match.homes()
    for stay in scene.pads.standing(match.game.play.order) if named else ():
        twins = [
            tag for tag, piece in named.items() if piece == scene.pack[stay.tag] and stay.tag not in taken
        ]
        twins.sort(key=lambda tag: abs(homes.get(tag, -99) - stay.seat))
        fitting = [tag for tag in twins if homes.get(tag) == stay.seat]
        if twins and match.game.open:
            here = Arrived(stay.seat, stay.tag, scene.now)
            fitting += [t for t in twins if t in homes and is_play(scene, story, here._replace(tag=t))]
            fitting += [] if is_play(scene, story, here) else twins
        if fitting:
            return facts.Recognised(fitting[0], stay.tag)
    return None


class UnknownTags:
    """Says where they lie, and which of them the referee may name."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def alone(self, for_ms: int = 0) -> dict[int, str]:
        """By seat, those that have come since the deal, and have lain there alone for so long."""
        scene = self._scene
        stays = (stay for stay in scene.observer.strangers if not stay.gone and stay.tag not in scene.pack)
        return {
            stay.seat: stay.tag
            for stay in stays
            if scene.observer.is_latest(stay) and not scene.pads.on(stay.seat)
            if scene.dealt_at < stay.since <= scene.now - for_ms
        }

    def prompt(self) -> Prompt | None:
        """Some readers give a UID's bytes in reverse, and a pieces file made with one matches no tag."""
        tags = self.alone(SAID_MS)
        backwards = any(bytes.fromhex(tag)[::-1].hex().upper() in self._scene.pack for tag in tags.values())
        return Prompt(Topic.REVERSED if backwards else Topic.UNKNOWN, tuple(sorted(tags))) if tags else None

    def find(self, stories: list[Story], seat: int) -> str | None:
        """The one that lies at this seat, or else that it may have been dealt or have drawn."""
        places = [
            place for story in stories for place in story.dealt if not self._scene.match(story).game.open
        ]
        places += [(sign.seat, sign.tag) for story in stories for sign in story.signs if sign.what == "draw"]
        theirs = (tag for at, tag in places if at == seat and tag not in self._scene.pieces and tag != UNREAD)
        return None if self._scene.pads.failed(seat) else self.alone().get(seat) or next(theirs, None)

    def named_for(self, seat: int, match: Match) -> str | None:
        """The one at this seat whose name may be corrected. Where any other lies is a secret."""
        tags = [stay.tag for stay in self._scene.pads.on(seat) if stay.tag not in match.tags]
        if match.game.play is not None and match.game.open:
            tags += [tag for at, tag in zip(match.game.play.order, match.tags, strict=False) if at == seat]
        deal = match.deal_number
        here = {tag for tag, name in match.identified.items() if (name.seat, name.deal) == (seat, deal)}
        return next((tag for tag in tags if tag in here and tag not in self._scene.tagged), None)
