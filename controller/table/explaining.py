"""The rival stories in words, for `replay --explain`. They name seats, and never a piece."""

from collections.abc import Callable, Iterable, Iterator

from controller.game.prompts import Prompt
from controller.pads import Pair
from controller.referee.moves import Move
from controller.referee.reader import Event, Listener, Reader
from controller.referee.story import Story

MOST_SHOWN = 4
_VERBS = {"stand": "stands", "silent": "stands", "swap": "swaps", "draw": "draws"}


def explainer(write: Callable[[str], None]) -> Listener:
    """A listener that writes an explanation of each ruling and question. Silent stands in a row get one."""

    standing = False

    def listen(reader: Reader, event: Event) -> None:
        nonlocal standing
        follows, standing = standing, isinstance(event, Move) and event.what == "silent"
        if isinstance(event, Move | Prompt) and not (follows and standing):
            for line in _explain(reader, event):
                write(f"{'':8}| {line}")

    return listen


def _explain(reader: Reader, event: Move | Prompt) -> Iterator[str]:
    """The cheapest stories, by how much each is dearer, and what sets it apart."""
    yield f"asks {event.topic.value}" if isinstance(event, Prompt) else f"rules: {_told((event,))}"
    stories = reader.beam.stories[:MOST_SHOWN]
    for weight, story in zip(reader.beam.weights, stories, strict=False):
        own = {name: cost - min(s.paid.get(name, 0) for s in stories) for name, cost in story.paid.items()}
        reasons = ", ".join(f"{name} {cost}" for name, cost in own.items() if cost)
        account, deals = _account(story), {each.deal.dealt for each in (stories[0], story) if each.deal}
        account = account.replace("a deal", "another deal", len(deals) > 1)
        yield f"{weight:5}  {account}" + (f"  ({reasons})" if reasons else "")


def _told(moves: tuple[Move, ...]) -> str:
    """Of several silent stands in a row, only the last is told."""
    told = [
        "a deal" if move.what == "deal" else f"seat {move.seat} {_VERBS[move.what]}"
        for move, following in zip(moves, (*moves[1:], None), strict=True)
        if move.what != "silent" or following is None or following.what == "deal"
    ]
    return ", ".join(told)


def _account(story: Story) -> str:
    def seats(places: Iterable[Pair]) -> str:
        return ", ".join(map(str, sorted({seat for seat, _ in places})))

    parts = [
        story.moves and _told(story.moves),
        story.signs and f"waiting: {_told(story.signs)}",
        story.dealt and f"a deal has reached seat {seats(story.dealt)}",
        story.bag == 0 and "the pieces are back in the bag",
        story.bag and f"the bag lies on pad {story.bag}",
        story.strays and not story.bag and f"a stray at seat {seats(story.strays)}",
    ]
    return "; ".join(str(part) for part in parts if part) or "nothing has happened"
