"""Last chances, buy-backs, open exchanges and the like: through `judge`, at the table, and for the bots."""

import json
import shutil

import pytest

from controller.bots.knowledge import knowledge_of
from controller.bots.odds import best_move, odds
from controller.rules import Library
from controller.rules.events import Exchange, FaceUp, Standing
from controller.views.rulebook import rule_page
from tests.games import Game
from tests.rules.test_rule_files import CASES, MORE_KEYS
from tests.rules.written import CHASE_THE_ACE, outcome, record, round_, run, verdict
from web_display.contract.services import NotNowError


def house(keys, extends="gnav"):
    return f'name = "ours"\nextends = "{extends}"\n{keys}\n'


@pytest.fixture
def ours(tmp_path):
    """Write a house rule, and return its path."""

    def write(keys, extends="gnav"):
        (tmp_path / "ours.toml").write_text(house(keys, extends), encoding="utf-8")
        return str(tmp_path / "ours.toml")

    return write


def table(keys, extends="gnav", seats=3, **settings):
    library = Library.shipped()
    library.add(house(keys, extends), "ours.toml")
    return Game(seats, "ours", library=library, **settings)


def stand_all(game, *pieces):
    game.deal(*pieces)
    game.do("showdown")


def seat_field(game, key):
    return [seat.get(key, False) for seat in game.view["seats"]]


def judged(tmp_path, case, rule_file, text):
    (tmp_path / rule_file).write_text(text, encoding="utf-8")
    result = run("judge", shutil.copy(CASES / case, tmp_path))
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_shown_king_keeps_its_turn(tmp_path):
    text = CHASE_THE_ACE.read_text().replace('answer = "refuse"', 'answer = "refuse"\nkeeps_turn = true')
    (ruled,) = judged(tmp_path, "king-keeps-turn.jsonl", "chase-the-ace.toml", text)
    assert ruled["rounds"][0]["pieces"] == ["8", "4", "king"]


def test_the_last_two_go_out_together(tmp_path):
    text = 'nobody_left = "shared-win"\n' + CHASE_THE_ACE.read_text()
    (ruled,) = judged(tmp_path, "last-two-tie.jsonl", "chase-the-ace.toml", text)
    assert (ruled["rounds"][0]["tokens"], ruled["winner"], ruled["winners"]) == ([0, 0], None, [1, 2])


def test_a_joker_loses_by_exchange_and_is_highest_when_drawn(tmp_path):
    text = (CASES / "joker.toml").read_text() + 'if_exchanged = "loses"\nif_drawn = "highest"\n'
    verdicts = judged(tmp_path, "joker.jsonl", "joker.toml", text)
    assert [ruled["rounds"][0]["tokens"] for ruled in verdicts] == [[2, 2, 3], [2, 3, 3]]
    assert outcome(tmp_path / "joker.toml", "4 joker 9", "1 2 3")[2] == "3 2 3"
    assert outcome(tmp_path / "joker.toml", "joker 8 9", "1x 2x 3")[2] == "2 3 2"


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        (("5 dragoon 9", "1x 3"), ("5 dragoon 9", "2 dragoon", "1 3 3")),
        (("5 bird 2 9", "1x 3x 4"), ("5 bird 9 2", "2 bird", "2 3 3 2")),
        (("2 9 cat", "1x 2x"), ("2 9 cat", "3 cat", "2 3 3")),
        (("2 inn 9", "1x 3"), ("9 inn 2", "2 inn", "3 3 2")),
        (("Wittebrood Pispot Smoel fool", "1 2 3 4"), ("blank pot mask fool", "", "3 3 3 2")),
    ],
    ids=["Kap-af", "Vogel", "Poesje", "Herberg", "Jan Rit"],
)
def test_slabberjan(played, expected):
    assert outcome("slabberjan", *played) == expected


def test_in_slippers_a_player_is_out_at_the_next_loss():
    lost = round_("1 9", "1 2"), round_("1 9", "2 1")
    assert verdict(record(*lost[:1], rules="slabberjan", tokens=[1, 1]))["winner"] is None
    assert verdict(record(*lost, rules="slabberjan", tokens=[1, 1]))["winner"] == 2
    fined_and_lowest = round_("1 dragoon", "1x")
    assert verdict(record(fined_and_lowest, rules="slabberjan", tokens=[1, 1]))["winner"] == 2


def test_only_the_first_to_reach_zero_plays_on():
    game = table('last_chance = "first"', seats=4, tokens=1)
    stand_all(game, "1", "1'", "8", "9")
    assert (game.tokens, seat_field(game, "last_chance")) == ([0, 0, 1, 1], [True, True, False, False])
    assert "Ada has no token left, and plays on until the next loss." in game.story
    stand_all(game, "7", "6", "2", "10")
    assert seat_field(game, "out") == [False, False, True, False]
    stand_all(game, "3", "11", None, "12")
    assert seat_field(game, "out") == [True, False, True, False]
    game.do("redeal")
    game.restart()
    assert seat_field(game, "last_chance") == [True, True, False, False]


def test_a_last_chance_moves_with_its_player_and_is_not_lost_to_a_tie():
    game = table("", "slabberjan", tokens=1, players={"1": "Ada", "2": "Bo"})
    stand_all(game, "1", "1'")
    game.do("move", seat=2, to=3)
    stand_all(game, "5", None, "5'")
    assert (game.phase, seat_field(game, "last_chance")) == ("showdown", [True, True])
    assert "Bo plays on, since nobody would be left." in game.story
    stand_all(game, "2", None, "9")
    assert (game.view["winner"], game.tokens) == (3, [0, 0])


def test_a_shared_win_puts_nobody_out():
    game = table('nobody_left = "shared-win"', seats=2, tokens=1)
    stand_all(game, "7", "7'")
    assert (game.view["winners"], game.tokens, seat_field(game, "out")) == ([1, 2], [0, 0], [False, False])
    assert game.story[-1] == "A shared win: Ada, Bo!"


def test_a_player_buys_back_as_often_as_the_rules_allow():
    game = table("buy_backs = 1", "kille")
    stand_all(game, "1", "8", "9")
    assert seat_field(game, "buy_back") == [1, 0, 0]
    game.do("adjust", seat=1, tokens=1)
    assert game.story[-1] == "Ada buys back in. Buy-backs left: 0."
    stand_all(game, "2", "6", "7")
    assert (game.tokens, seat_field(game, "buy_back")) == ([0, 1, 1], [0, 0, 0])
    with pytest.raises(NotNowError, match="no buy-back left"):
        game.do("adjust", seat=1, tokens=1)


def test_a_record_buys_back_only_while_somebody_has_lost_nothing(ours, refusal):
    rules = ours('tokens = 1\nbuy_backs = 9\nbuy_back_until = "all-have-lost"')
    rounds = [round_("1 8 9", "1 2 3"), round_("9 1 8", "2 3 1") | {"buy_back": [1]}]
    rounds.append(round_("9 8 1", "3 1 2") | {"buy_back": [2]})
    assert [each["tokens"] for each in verdict(record(*rounds, rules=rules))["rounds"]] == [
        [0, 1, 1],
        [1, 0, 1],
        [1, 1, 0],
    ]
    late = round_("9 8 1", "1 2 3") | {"buy_back": [3]}
    assert "round 4: The rules do not let seat 3 buy back" in refusal(record(*rounds, late, rules=rules))


def test_a_piece_that_is_exchanged_face_up_stays_shown_and_no_other_is():
    game = table("[pieces.harlequin]\nface_up = true", "kille", seats=4)
    game.deal("harlequin", "5", "7", "pig")
    assert game.pieces == [None] * 4
    game.exchange(1, 2)
    assert (game.pieces, game.story[-1]) == (
        [None, "harlequin", None, None],
        "Bo gets the Harlequin, face up.",
    )
    game.exchange(2, 3)
    assert game.pieces == [None, None, "harlequin", None]
    game.do("undo")
    assert game.view["redeal_offered"]


def test_a_shown_matador_takes_its_turn_at_the_table():
    game = table("[pieces.dragoon]\nkeeps_turn = true")
    game.deal("8", "dragoon", "4")
    game.offer(1, 2)
    assert (game.turn, game.tokens) == (2, [2, 3, 3])
    game.exchange(2, 3)
    game.press(3, "stand")
    assert (game.pieces, game.tokens) == (["8", "4", "dragoon"], [2, 2, 3])


@pytest.mark.parametrize(
    ("keys", "deal", "tokens"),
    [
        ('fined = "holder"', "5 dragoon 1", "3 2 2"),
        ('holder_pays_for = { 5 = 2 }\nholder_pays = "instead"', "5 dragoon 1", "3 1 2"),
        ('holder_pays_for = { 5 = 2 }\nholder_pays = "instead"', "6 dragoon 1", "2 3 2"),
        ("holder_pays_for = { 5 = 2 }", "5 dragoon 1", "2 1 2"),
    ],
)
def test_a_holder_pays_instead_of_the_challenger(ours, keys, deal, tokens):
    assert outcome(ours(f"[pieces.dragoon]\n{keys}"), deal, "1x 3")[2] == tokens


def test_a_lost_piece_is_out_of_the_pack(refusal):
    assert "has no piece 'pot'" in refusal(record(round_("pot 2", "1 2"), rules=str(MORE_KEYS)))
    assert "the pack has 1" in refusal(record(round_("1 1", "1 2"), rules=str(MORE_KEYS)))


def test_the_rule_page_tells_of_each_key():
    told = json.dumps(rule_page(Library.shipped().add(MORE_KEYS.read_text(), "")), ensure_ascii=False)
    for words in [
        "The pack has 39 pieces",
        "The first player to pay their last token plays on",
        "Buy-backs for each player: 2.",
        "only while somebody still has all the tokens",
        "share the win",
        "Its holder still has a turn.",
        "is 0, the holder pays 1 instead.",
        "its own holder pays 1.",
        "exchanged face up",
        "Whoever got it by an exchange pays",
        "Drawn from the bag, it is the highest",
    ]:
        assert words in told


def bot_odds(keys, tokens, seat, events, pieces):
    rules = Library.shipped().add(house(keys), "ours.toml")
    return odds(knowledge_of(rules, dict(enumerate(tokens, 1)), seat, events, pieces))


def test_bots_follow_the_keys():
    in_slippers = bot_odds('last_chance = "everyone"', [0, 3, 3], 1, [], ["owl"])
    assert best_move(in_slippers) == "swap"

    handed = bot_odds('[pieces.12]\nif_exchanged = "loses"', [3] * 3, 2, [Exchange(1, 2)], ["5", "12"])
    assert (handed.stand.chance, best_move(handed)) == (1, "swap")

    seen = [Exchange(1, 2), FaceUp(2, "owl"), Standing(2)]
    assert bot_odds("[pieces.owl]\nface_up = true", [3] * 3, 3, seen, ["0"]).stand.chance == 0

    usual = bot_odds("", [3, 3], 1, [], ["6"]).swap.cost
    assert bot_odds('[pieces.dragoon]\nfined = "holder"', [3, 3], 1, [], ["6"]).swap.cost < usual

    last = [3, 3], 2, [Standing(1)], ["3"]
    assert bot_odds('[pieces.owl]\nif_drawn = "highest"', *last).swap.cost < bot_odds("", *last).swap.cost
