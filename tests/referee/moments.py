"""Where the referee's tests begin and end."""

from tests.games import Game


def dealt(*pieces, **settings):
    game = Game(len(pieces), **settings)
    game.deal(*pieces)
    assert game.phase == "playing"
    return game


def after_a_round():
    game = dealt("4", "5", "6", "7")
    game.press(4, "stand")
    assert (game.phase, game.tokens) == ("showdown", [2, 3, 3, 3])
    return game


def hands(game):
    game.do("showdown")
    return game.pieces


def question(game):
    """The table's next question, once people have had time to read it."""
    for _ in range(20):
        if game.prompt and game.prompt[0] not in ("put-down", "reader", "deal", "challenged"):
            asked = game.prompt
            game.wait(1)
            return asked
        game.wait(0.5)
    return None


def answer(game, yes):
    assert question(game)
    game.do("answer", yes=yes)


def tell_the_truth(game, dealt=True, drew=None, swapped=(), left_standing=False):
    """People answer whatever the table asks about the last round, until it asks no more.

    Whichever questions it chooses, nobody may at any moment have been charged more than in the end.
    """
    for _ in range(8):
        topic, *seats = question(game) or (None,)
        if topic in ("new-deal", "is-deal", "round-over"):
            game.do("answer", yes=dealt or topic == "round-over")
        elif topic == "left-standing" and not left_standing:
            game.do("answer", yes=True)
        elif topic in ("was-draw", "is-draw"):
            game.do("answer", yes=drew is not None)
        elif topic in ("press", "blind-turn"):
            game.do("swap" if seats[0] in swapped else "stand", seat=seats[0])
        elif topic in ("lost-draw", "blind-draw"):
            game.do("place", seat=seats[0], piece=drew)
        else:
            break
    for view in game.views:
        assert all(seat["tokens"] >= tokens for seat, tokens in zip(view["seats"], game.tokens, strict=False))
    return game.view["round"], game.tokens


def blink(game, seat, seconds=0.7, reading="-"):
    """A reader misses what is on its pad."""
    game.top.misread[seat] = reading
    game.wait(seconds)
    del game.top.misread[seat]
    game.wait(0.2)


def outage(game, seconds=2):
    game.top.unplugged = {hub.name for hub in game.top.layout.hubs}
    game.wait(seconds)
    game.top.unplugged = set()
    game.wait(0.5)


# Each way in which the table can lose sight of a pad, and find it again as it was.
UPSETS = {
    "nothing": lambda game, seat: None,
    "a blink": blink,
    "an outage": lambda game, seat: outage(game),
    "a restart": lambda game, seat: game.restart(),
}


def cleared(*pieces, mixing=0, **settings):
    game = dealt(*pieces, **settings)
    game.clear()
    game.wait(mixing)
    return game


def unplug(game):
    game.top.unplugged = {hub.name for hub in game.top.layout.hubs}
