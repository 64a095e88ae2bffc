"""Games written straight into a journal, and a club that serves them."""

from contextlib import closing, contextmanager
from random import Random
from types import SimpleNamespace

from controller.club.service import Club
from controller.game import facts
from controller.game.match import apply
from controller.game.pending import PendingStep
from controller.journal import Journal
from controller.rules import Library, Stage, with_options
from controller.table.loop import TableLoop
from controller.table.recordings import GameRecordings
from hardware.layout import Layout
from tests.games import tags_of, uid
from tests.live import eventually
from web_display import club
from web_display.app import create_app

PIN = "271828"
REFEREE = {"Authorization": f"Bearer {PIN}"}


class Written:
    """A game's steps, made fact by fact."""

    def __init__(self, names, tokens=1, rules="gnav", options=None, dealer=None, casual=False):
        names = names if isinstance(names, dict) else dict(enumerate(names, 1))
        tokens = tokens if isinstance(tokens, dict) else dict.fromkeys(names, tokens)
        rule_set = Library.shipped().find(rules) if isinstance(rules, str) else rules
        rule_set = with_options(rule_set, options or {})
        started = facts.Started(rule_set, names, tokens, dealer or max(names), "free", casual=casual)
        self.steps, self._minutes = [(started,)], PendingStep(apply(None, started))

    @property
    def match(self):
        return self._minutes.match

    def step(self, *new):
        self._minutes.record(*new)
        self.steps.append(self._minutes.close())
        return self

    def deal(self, *pieces):
        dealt = dict(zip(self.match.next_seats, pieces, strict=True))
        return self.step(facts.Dealt({seat: uid(f"{seat} {piece}") for seat, piece in dealt.items()}, dealt))

    def round(self, *pieces):
        """Everyone stands."""
        self.deal(*pieces)
        while self.match.game.open:
            self.step(facts.Stood(self.match.game.play.turn))
        return self

    def move(self, random):
        """Whatever comes next, by chance."""
        game = self.match.game
        if not game.open:
            return self.deal(*random.sample(game.rules.pack, len(game.live)))
        if game.play.stage is Stage.TURN:
            return self.step(random.choice([facts.Stood, facts.Swapped])(game.play.turn))
        bag = list(game.rules.pack)
        for piece in game.play.pieces:
            bag.remove(piece)
        return self.step(facts.Drew(uid(str(len(self.steps))), random.choice(bag)))

    def play_out(self, seed=0):
        random = Random(seed)
        while not self.match.over:
            self.move(random)
        return self


def beats(winner, *losers, **settings):
    """The last to be named goes out first."""
    game = Written([winner, *losers], **settings)
    while not game.match.over:
        game.round(*[str(12 - place) for place in range(len(game.match.next_seats))])
    return game


def store(path, *games):
    with closing(Journal.open(path)) as journal:
        for game in games:
            journal.begin(game.steps[0], 1)
            for step in game.steps[1:]:
                journal.append(step, 1)
    return path


@contextmanager
def clubhouse(folder, *games, tags=None):
    """The real loop, club and app on the journal in `folder`, with these games added."""
    path = store(folder / "journal.sqlite", *games)
    with closing(Journal.open(path)) as journal:
        loop = TableLoop(Layout.plain(4), tags or tags_of(), Library.shipped(), journal)
        loop.recordings = GameRecordings(folder / "recordings")
        with closing(Club(loop, path)) as memory:
            app = create_app(loop, pin=PIN, blueprints=[club.create_blueprint(memory)])
            loop.start()
            try:
                yield SimpleNamespace(club=memory, loop=loop, app=app, client=app.test_client())
            finally:
                loop.stop()


def play_by_console(loop, *names):
    """With no reader at work, the first seat wins a game of one round."""
    players = {str(seat): name for seat, name in enumerate(names, 1)}
    loop.command({"do": "start", "players": players, "tokens": 1})
    eventually(lambda: loop.table.view["seats"][0]["pad"] == "fault" and loop.now > 1200)
    for seat, piece in enumerate(["9", "2"], 1):
        loop.command({"do": "place", "seat": seat, "piece": piece})
    assert loop.command({"do": "showdown"})["winner"] == 1
