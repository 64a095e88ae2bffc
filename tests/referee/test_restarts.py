"""A restart at an awkward moment."""

from contextlib import closing

import pytest

from controller.journal import Journal
from tests.games import uid
from tests.referee.moments import after_a_round, dealt, hands, question, tell_the_truth


def test_a_restart_in_mid_round_reads_what_stands_as_arrivals():
    game = dealt("4", "5", "6", "7")
    game.exchange(1, 2)
    game.top.pads[3], game.top.pads[4] = game.top.pads[4], game.top.pads[3]
    game.restart()
    assert (game.turn, hands(game)) == (4, ["5", "4", "7", "6"])


def test_an_undone_exchange_is_not_read_again_after_a_restart():
    game = dealt("4", "5", "6")
    game.exchange(1, 2)
    game.do("undo")
    game.restart()
    game.wait(5)
    assert (game.turn, game.view["prompt"]["kind"]) == (1, "repair")
    game.exchange(1, 2)
    assert (game.turn, game.prompt) == (1, None)


def test_a_deal_made_while_the_table_was_off_is_asked_about():
    game = dealt("4", "5", "1")
    game.top.pads.update({1: ["9"], 2: ["4"], 3: ["12"]})
    game.restart()
    game.wait(3)
    assert (game.turn, game.prompt) == (1, ("new-deal",))


def test_an_offer_that_waits_for_a_peek_is_not_lost_in_a_restart():
    game = dealt("4", "5", "dragoon", "7")
    game.lift(1)
    game.offer(2, 3)
    game.press(4, "stand")
    game.restart()
    game.put("4", 1)
    assert (game.calls, game.tokens) == (["Hugg av!"], [2, 2, 3, 3])


def test_a_restart_does_not_make_a_deal_of_a_piece_left_standing():
    game = after_a_round()
    game.deal("4", "5", "6", "7")
    game.lift(1, 2, 4)
    game.lay("9", "10", None, "11")
    game.restart()
    game.wait(3)
    assert (game.phase, game.view["prompt"]["kind"]) == ("showdown", "question")


def test_a_neighbours_tag_at_a_restart_is_no_evidence():
    game = dealt("4", "dragoon", "6")
    game.lift(1)
    game.top.pads[1].append("dragoon")
    game.restart()
    game.lift(1)
    assert game.calls == []


def test_a_deal_may_begin_with_an_old_piece_while_the_table_is_off():
    game = after_a_round()
    game.clear()
    game.top.pads[1].append("6")
    game.restart()
    game.lay(None, "9", "10", "11")
    game.wait(3)
    assert (tell_the_truth(game)[0], hands(game)) == (2, ["6", "9", "10", "11"])


def test_a_wrong_move_just_after_a_restart_is_a_repair():
    game = dealt("4", "dragoon", "6", "7")
    game.lift(1)
    game.restart()
    game.put("4", 3)
    game.wait(4)
    assert game.prompt == ("move", 3, 1)


def test_a_neighbours_tag_at_a_restart_is_no_evidence_though_its_own_pad_misses_it_once():
    game = dealt("4", "5", "6")
    game.lift(1)
    game.booted = lambda: (game.wait(0.05), game.top.misread.pop(2))
    game.top.misread = {1: uid("5"), 2: "-"}
    game.restart()
    game.top.misread = {}
    game.put("4", 1)
    game.wait(4)
    assert (game.turn, game.prompt) == (1, None)


def test_a_deal_that_waits_for_the_last_round_is_kept_through_a_restart_though_it_is_in_the_hand():
    game = dealt("4", "5", "6")
    game.press(3, "swap")
    game.deal("8", "9", "10")
    game.lift(1, 2)
    game.restart()
    game.wait(1)
    assert game.prompt == ("lost-draw", 3)
    game.do("place", seat=3, piece="1")
    assert tell_the_truth(game) == (2, [3, 3, 2])


def press_unheard(game, seat, button, times=1):
    game.top.counts[seat][button == "swap"] += times


@pytest.mark.parametrize("seats", [4, 12])
@pytest.mark.parametrize("times", [1, 2])
def test_a_challenge_by_button_during_a_restart_is_fined_once(seats, times):
    game = dealt("12", "dragoon", *map(str, range(1, seats - 1)))
    press_unheard(game, 1, "swap", times)
    game.restart()
    game.restart()
    assert (game.calls, game.tokens[:2], game.turn) == (["Hugg av!"], [2, 3], 3)


def test_a_press_before_a_restart_is_not_heard_again():
    game = dealt("4", "1", rules="vogelspiel-pichler")
    game.press(1, "stand")
    game.press(2, "swap")
    game.draw(2, "2")
    game.restart()
    assert (game.turn, game.view["drawing"]) == (2, False)


def test_presses_during_a_restart_are_heard_in_the_order_of_play():
    game = dealt("4", "5", "6", "dragoon", dealer=2, pace="guided")
    press_unheard(game, 3, "swap")
    press_unheard(game, 1, "stand")
    game.restart()
    assert (game.tokens, game.turn) == ([3, 3, 2, 3], 2)


def test_the_counters_are_kept_on_the_disk(tmp_path):
    with closing(Journal.open(tmp_path / "journal.sqlite")) as journal:
        game = dealt("4", "dragoon", "6", journal=journal)
        game.press(3, "swap")
        game.do("undo")
        game.do("redeal")
        game.deal("5", "dragoon'", "7")
    press_unheard(game, 1, "swap")
    with closing(Journal.open(tmp_path / "journal.sqlite")) as game.journal:
        game.restart()
    assert (game.tokens, game.turn, game.view["drawing"]) == ([2, 3, 3], 3, False)


def test_an_answer_given_during_a_restart_is_not_taken_for_a_move():
    game = dealt("4", "5", "6")
    game.clear()
    game.wait(11)
    assert game.prompt == ("round-over",)
    press_unheard(game, 3, "swap")
    game.restart()
    game.lay("4", "5", "6")
    assert (game.turn, game.view["drawing"]) == (1, False)


def test_buttons_that_were_played_with_while_the_table_was_off_are_asked_for_again():
    game = dealt("4", "dragoon", "6")
    press_unheard(game, 1, "swap", 9)
    game.restart()
    assert (question(game), game.tokens) == (("press", 1), [3, 3, 3])


def test_a_press_in_a_round_that_was_dealt_while_the_table_was_off_is_not_ruled_on():
    game = dealt("4", "dragoon", "6")
    game.top.pads.update({1: ["9"], 2: ["10"], 3: ["12"]})
    press_unheard(game, 1, "swap")
    game.restart()
    game.wait(5)
    assert (game.tokens, game.calls, game.prompt is None) == ([3, 3, 3], [], False)


def test_presses_made_during_a_restart_wait_for_a_hub_that_is_found_late():
    game = dealt("2", "dragoon", "3", "4", "5", "6", "7", "8", "1", "9")
    press_unheard(game, 1, "swap")
    press_unheard(game, 10, "stand")
    game.top.unplugged = {"a"}
    game.restart()
    game.wait(3)
    game.top.unplugged = set()
    game.wait(1)
    assert (game.phase, game.tokens[0], game.tokens[8]) == ("showdown", 2, 2)


@pytest.mark.parametrize("laid", range(5))
def test_an_unlikely_deal_is_still_asked_about_after_a_restart(laid):
    game, again = dealt("9", "7", "6", "8"), ["9", "7", "8", "6"]
    game.do("redeal")
    game.deal(*again[:laid])
    game.wait(2)
    game.restart()
    game.lay(*[None] * laid, *again[laid:])
    game.wait(30)
    if game.phase != "playing":
        game.do("answer", yes=True)
    assert hands(game) == again
