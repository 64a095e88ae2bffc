"""Pieces that tell their stories, alone and in pairs."""

import json

import pytest

from controller.museum.stories import meeting, story
from controller.rules import Library
from tests.games import players, uid
from web_display.contract.services import NotNowError

GAMES = Library.shipped()


def said(messages):
    return " ".join(message["text"] for message in messages).replace("\N{NO-BREAK SPACE}", " ")


def test_a_piece_tells_its_story_and_joins_nobody(visit):
    visit.put("cat", 2)
    shown = visit.exhibit["object"]
    assert (visit.mode, shown["piece"], shown["seat"], visit.museum.lamps) == ("story", "cat", 2, {2: 1})
    assert shown["place"]["text"] == "It ranks 3 of 21, counted from the top."
    assert "named after the Cat" in said(shown["text"])
    assert "Press a button" in said(visit.exhibit["invitation"])
    visit.put("cat", 4)
    assert (visit.shown, visit.exhibit["object"]["seat"]) == (("cat", None), 4)
    assert visit.until(lambda: visit.mode != "story") == pytest.approx(45, abs=1)
    assert (visit.mode, visit.shown, visit.phase) == ("show", None, "lobby")
    assert uid("cat") not in json.dumps(visit.exhibits)


def test_a_second_piece_meets_the_first_while_that_is_on_its_pad(visit):
    visit.lay("dragoon", "5")
    assert visit.shown == ("5", "dragoon")
    assert "Whoever has 5 asks to swap it for the Dragoon. The answer is “Hugg av!”" in visit.teaching
    visit.clear()
    visit.put("owl", 1)
    assert visit.shown == ("owl", None)


def test_the_same_piece_tells_its_story_to_one_visitor_after_another(visit):
    for _ in range(9):
        visit.put("cat", 1)
        assert visit.shown == ("cat", None)
        visit.lift(1)
        visit.now += 60_000
        visit.wait(2)
        assert visit.mode == "show"


def test_pieces_left_lying_from_a_game_are_never_named(three):
    three.do("abandon")
    three.wait(1)
    three.put("cat", 4)
    assert three.shown == ("cat", None)


def test_no_piece_tells_its_story_during_a_game(three):
    three.put("cat", 4)
    three.put("5", 1)
    with pytest.raises(NotNowError):
        three.museum.look("cat", three.now)
    assert not any(exhibit["object"] for exhibit in three.exhibits)


def test_pieces_dealt_in_the_countdown_to_a_game_are_not_shown(visit):
    visit.press(1, "stand")
    visit.press(2, "stand")
    visit.lay("cat", "5")
    assert (visit.shown, visit.reply) == (None, "The game is about to begin.")


def test_a_lone_visitor_is_dealt_the_piece_that_they_looked_at(visit):
    visit.put("cat", 4)
    visit.join(4)
    visit.until(lambda: visit.lesson["piece"])
    assert (visit.mode, visit.lesson["piece"], visit.shown) == ("solo", "cat", None)
    assert "You have the Cat." in visit.teaching


@pytest.mark.parametrize("rules", list(GAMES), ids=lambda rules: rules.name)
def test_every_piece_of_every_game_has_a_story_and_can_meet_every_other(rules):
    for piece in rules.ranking:
        told = story(rules, piece)
        assert said(told["text"]).count(".") >= 2, piece
        assert all(len(meeting(rules, piece, other)) >= 3 for other in rules.ranking)


@pytest.mark.parametrize(
    ("game", "one", "other", "words"),
    [
        ("gnav", "9", "3", "for 9. The two change hands. If both stand, whoever has 3 pays."),
        ("gnav", "fool", "12", "If both stand, both pay."),
        ("gnav", "horse", "2", "The challenge goes past it"),
        ("kille", "harlequin", "cuckoo", "Whoever has the Harlequin asks to swap it for the Cuckoo."),
        ("kille", "harlequin", "7", "lowest if it came by an exchange. If both stand, whoever has 7 pays."),
        ("cuccu", "fool", "fool", "both gain a token"),
        ("vogelspiel", "cat", "bird", "Saying swap with a matador in hand costs 1, and nothing moves."),
        ("vogelspiel", "glass", "glass", "they draw from the bag"),
    ],
)  # fmt: skip
def test_a_meeting_follows_the_rules(game, one, other, words):
    assert words in said(meeting(GAMES.find(game), one, other))


@pytest.mark.parametrize(
    ("game", "piece", "words"),
    [
        ("gnav", "9", "IX is 10 − 1"),
        ("cuccu", "9", "VIIII is 5 + 1 + 1 + 1 + 1"),
        ("slabberjan", "dragoon", "ranks highest"),
    ],
)
def test_a_story_is_true_of_its_own_game(game, piece, words):
    assert words in said(story(GAMES.find(game), piece)["text"])


@pytest.mark.parametrize("dealt", [("cat", "5"), ("cat",)])
def test_pieces_that_were_shown_are_no_deal_in_a_game_from_the_console(visit, dealt):
    visit.lay(*dealt)
    visit.do("start", players=players([1, 2]))
    visit.wait(0.2)
    visit.put("5", 2)
    visit.do("resume")
    visit.wait(5)
    assert (visit.mode, visit.shown, visit.phase, visit.view["paused"]) == ("staff", None, "dealing", True)
    assert "may have been shown" in said(visit.view["warnings"])
    visit.clear()
    visit.lay("cat", "5")
    assert (visit.phase, visit.view["paused"]) == ("dealing", True)
    visit.clear()
    visit.wait(3)
    visit.lay("cat", "9")
    assert (visit.phase, visit.view["paused"], visit.view["warnings"]) == ("playing", False, [])


@pytest.mark.parametrize("mishap", ["restart", "outage", "both", "outage, then restart"])
def test_shown_pieces_are_no_deal_after_a_restart_or_an_outage(visit, mishap):
    visit.lay("cat", "5")
    visit.do("start", players=players([1, 2]))
    visit.wait(1)
    visit.top.unplugged = set() if mishap == "restart" else {hub.name for hub in visit.top.layout.hubs}
    visit.wait(8 * (mishap == "outage, then restart"))
    if mishap != "outage":
        visit.restart()
    visit.wait(8)
    visit.top.unplugged = set()
    visit.wait(3)
    visit.do("resume")
    visit.wait(3)
    assert (visit.phase, visit.view["paused"]) == ("dealing", True)
    assert "may have been shown" in said(visit.view["warnings"])
    visit.clear()
    visit.wait(3)
    visit.lay("cat", "9")
    assert (visit.phase, visit.view["paused"], visit.view["warnings"]) == ("playing", False, [])


def test_a_latecomers_shown_piece_is_no_deal_after_a_restart(visit):
    visit.put("cat", 3)
    visit.do("start", players=players([1, 2]))
    visit.wait(3)
    visit.lay("4", "5")
    visit.restart()
    visit.wait(3)
    visit.do("join", seat=3, name="Cy")
    visit.do("showdown")
    visit.lift(1, 2)
    visit.wait(4)
    assert (visit.view["paused"], "may have been shown" in said(visit.view["warnings"])) == (True, True)


@pytest.mark.parametrize(
    "comes", [{"do": "join", "seat": 3, "name": "Cy"}, {"do": "move", "seat": 2, "to": 3}]
)
def test_a_restart_does_not_void_a_deal_to_a_new_seat(visit, comes):
    visit.do("start", players=players([1, 2]))
    visit.wait(3)
    visit.lay("4", "5")
    visit.do("showdown")
    visit.clear()
    visit.command(comes)
    visit.wait(5)
    visit.put("9", 3)
    visit.restart()
    visit.wait(5)
    visit.lay("7", "8" if comes["do"] == "join" else None)
    visit.wait(3)
    assert (visit.phase, visit.view["round"], visit.view["paused"]) == ("playing", 2, False)


def test_the_staffs_own_pause_outlasts_a_restart(visit):
    visit.do("start", players=players([1, 2]))
    visit.wait(3)
    visit.lay("4")
    visit.do("pause")
    visit.restart()
    visit.wait(5)
    visit.clear()
    visit.wait(5)
    assert (visit.view["paused"], visit.view["warnings"]) == (True, [])


def test_the_warning_to_mix_ends_with_its_game(visit):
    visit.lay("cat")
    visit.do("start", players=players([1, 2]))
    visit.wait(1)
    assert visit.do("abandon")["warnings"] == []
    visit.clear()
    visit.join(1, 2)
    assert visit.view["warnings"] == []


def test_a_consoles_game_that_is_taken_up_again_keeps_its_pieces(visit):
    visit.do("start", players=players([1, 2]), tokens=1)
    visit.lay("5", "9")
    visit.restart()
    visit.wait(3)
    visit.press(1, "stand")
    visit.do("stand", seat=2)
    visit.until(lambda: visit.mode == "show")
    visit.do("undo")
    visit.wait(3)
    assert (visit.mode, visit.phase, visit.view["paused"], visit.turn) == ("staff", "playing", False, 2)


@pytest.mark.parametrize("joins_in_a_round", [False, True])
def test_a_latecomer_is_not_dealt_the_piece_that_was_shown_on_their_pad(visit, joins_in_a_round):
    visit.put("cat", 4)
    visit.join(1, 2)
    visit.lay(*["5", "9"] * joins_in_a_round)
    visit.press(4, "stand")
    if joins_in_a_round:
        visit.press(1, "stand")
        visit.press(2, "stand")
        assert (visit.tokens, visit.lesson["step"]) == ([2, 3, 3], "showdown")
        visit.lift(1)
        visit.lift(2)
        visit.wait(3)
    visit.lay("3", "7")
    visit.wait(5)
    assert (visit.phase != "playing", visit.lesson["step"]) == (True, "clear")
    visit.clear()
    visit.wait(3)
    visit.lay("4", "8", None, "6")
    assert (visit.phase, visit.joined) == ("playing", [1, 2, 4])
