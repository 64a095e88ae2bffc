"""Commands that come at awkward moments: in an outage, during a doubt, or while a move waits."""

import pytest

from tests.games import Game, players
from tests.referee.moments import cleared, dealt, hands, question, tell_the_truth, unplug
from web_display.contract.services import MalformedError, NotNowError


def plug_in(game):
    game.top.unplugged, game.top.misread = set(), {}
    game.wait(5)


@pytest.mark.parametrize("when", ["before the undo", "after it", "at a restart"])
def test_an_undone_offer_is_not_read_again_when_the_hub_comes_back(when):
    game = dealt("4", "dragoon", "6", "7")
    game.put("4", 2)
    if when == "before the undo":
        unplug(game)
        game.wait(2)
    game.do("undo")
    unplug(game)
    if when == "at a restart":
        game.restart()
    game.wait(2)
    plug_in(game)
    assert (game.calls, game.tokens, game.prompt) == ([], [3, 3, 3, 3], ("move", 2, 1))
    game.put("4", 1)
    game.exchange(3, 4)
    assert (game.prompt, hands(game)) == (None, ["4", "dragoon", "7", "6"])


def test_an_undone_draw_is_not_read_again_when_its_reader_comes_back():
    game = dealt("4", "5", "6", "1")
    game.draw(4, "12")
    game.fail(4)
    game.do("undo")
    plug_in(game)
    assert (game.phase, game.prompt) == ("playing", ("remove", 4))


def test_an_undo_holds_nothing_up_on_a_table_with_no_working_reader():
    game = dealt("4", "5", "6")
    game.exchange(1, 2)
    game.fail(1, 2, 3)
    game.do("undo")
    game.wait(4)
    assert game.prompt == ("reader", 1, 2, 3)
    for seat, button in ((1, "stand"), (2, "swap"), (3, "stand")):
        game.press(seat, button)
    assert game.pieces == ["4", "6", "5"]


def test_a_piece_that_was_moved_in_a_pause_is_no_offer_when_the_hub_comes_back():
    game = dealt("4", "dragoon", "6", "7")
    game.do("pause")
    unplug(game)
    game.put("4", 2)
    game.wait(2)
    game.do("resume")
    plug_in(game)
    assert (game.calls, game.prompt) == ([], ("move", 2, 1))


def test_an_undo_does_not_forget_which_tag_a_named_piece_has():
    game = Game(3)
    game.fail(2)
    game.lay("4", "5", "6")
    game.do("place", seat=2, piece="5")
    game.press(1, "swap")
    game.exchange(1, 2)
    game.do("undo")
    assert game.prompt == ("move", 1, 2)


def test_a_pause_in_mid_deal_does_not_make_its_first_piece_an_offer():
    game = dealt("4", "dragoon", "6", "7")
    game.clear()
    game.wait(3)
    game.lay(None, "4", "9")
    game.do("pause")
    game.wait(3)
    game.do("resume")
    game.lay("10", None, None, "11")
    assert (game.view["round"], game.tokens) == (2, [2, 3, 3, 3])


@pytest.mark.parametrize(("yes", "round_number", "prompt"), [(True, 2, None), (False, 1, ("remove", 4))])
def test_a_deal_that_is_made_during_a_pause_is_asked_about(yes, round_number, prompt):
    game = dealt("4", "5", "6", "7")
    game.do("pause")
    game.clear()
    game.wait(3)
    game.lay("8", "9", "10", "1")
    game.do("resume")
    assert question(game) == ("new-deal",)
    game.do("answer", yes=yes)
    game.wait(4)
    assert (game.view["round"], game.prompt) == (round_number, prompt)
    assert game.tokens == [3 - yes, 3, 3, 3]


@pytest.mark.parametrize("restart", [False, True])
def test_a_piece_that_was_named_early_is_asked_for_again_after_the_bag_is_mixed(restart):
    game = Game(4)
    game.fail(1)
    game.do("place", seat=1, piece="12")
    game.lay(None, "5", "6")
    if restart:
        game.restart()
        game.wait(1)
    game.clear()
    game.wait(4)
    game.lay("1", "9", "10", "11")
    assert (game.phase, game.prompt) == ("dealing", ("blind-deal", 1))


def test_a_redeal_forgets_what_was_named_for_the_next_deal():
    game = dealt("4", "5")
    game.do("showdown")
    game.fail(1, 2)
    game.do("place", seat=1, piece="12")
    game.do("redeal")
    assert game.prompt == ("blind-deal", 1)


def test_a_seat_cannot_leave_while_its_offer_waits():
    game = dealt("4", "5", "dragoon", "7")
    game.lift(1)
    game.offer(2, 3)
    with pytest.raises(NotNowError, match="yet to rule on seat 2"):
        game.do("leave", seat=2)
    game.put("4", 1)
    game.do("leave", seat=2)
    assert game.calls == ["Hugg av!"]


def test_a_deal_that_waited_for_a_lost_draw_is_asked_about_after_a_redeal():
    game = dealt("4", "5", "6", "7")
    game.press(4, "swap")
    game.deal("8", "9", "10", "11")
    game.do("redeal")
    game.wait(2)
    assert game.prompt == ("is-deal",)
    game.do("answer", yes=True)
    assert hands(game) == ["8", "9", "10", "11"]


def test_a_newcomer_is_not_shown_with_the_piece_of_the_player_who_left():
    game = dealt("4", "5", "6")
    game.do("leave", seat=3)
    game.do("showdown")
    game.do("join", seat=3, name="Gus")
    assert (game.pieces, game.view["seats"][2]["waiting"]) == (["4", "5", None], True)


def test_the_view_says_where_a_player_is_moving_to():
    game = Game(4, players=players([1, 2]))
    game.do("move", seat=2, to=4)
    assert [seat["moving_to"] for seat in game.view["seats"]] == [None, 4]


@pytest.mark.parametrize("name", ["\u200b", "\u200d \u0301"])
def test_a_name_that_cannot_be_seen_is_refused(name):
    with pytest.raises(MalformedError, match="should have 1 to 40 characters"):
        Game(2).do("rename", seat=1, name=name)


def test_the_showdown_command_keeps_an_exchange_beside_a_slip_that_was_put_right():
    game = dealt("3", "7", "9", "5", "8")
    game.clear()
    game.lay("7", "3", "8")
    game.put("8", 5)
    game.put("9", 3)
    assert hands(game) == ["7", "3", "9", "5", "8"]


@pytest.mark.parametrize("failed", [(2,), (2, 4)])
def test_a_pause_keeps_the_waiting_offer_of_a_seat_with_a_failed_reader(failed):
    game = dealt("5", "7", "dragoon", "3")
    game.fail(*failed)
    game.lift(1)
    game.offer(2, 3)
    game.do("pause")
    game.do("resume")
    game.put("5", 1)
    assert game.calls == ["Hugg av!"]


def test_pieces_that_are_put_home_during_a_pause_raise_no_question():
    game = dealt("5", "7", "9", "3")
    game.clear()
    game.put("5", 1)
    game.do("pause")
    game.lay(None, "7", "9", "3")
    game.do("resume")
    assert game.prompt is None
    game.exchange(1, 2)
    assert hands(game) == ["7", "5", "9", "3"]


@pytest.mark.parametrize("hidden", ["horse", "7"])
def test_the_refusal_to_leave_does_not_tell_of_a_pass_piece(hidden):
    game = dealt("5", "3", hidden, "8", "9")
    game.lift(1)
    game.put("3", 4)
    with pytest.raises(NotNowError, match="yet to rule on seat 2"):
        game.do("leave", seat=2)


def test_a_seat_may_leave_while_the_pieces_catch_up_with_a_swap_by_button():
    game = dealt("5", "3", "8", "9")
    game.press(1, "swap")
    game.do("leave", seat=2)
    assert game.turn == 3


@pytest.mark.parametrize(("command", "tokens"), [("swap", [2, 3, 3]), ("stand", [3, 2, 3])])
def test_a_seat_before_the_dealer_that_is_asked_about_a_draw_means_what_the_console_says(command, tokens):
    game = dealt("8", "5", "horse")
    game.press(1, "stand")
    game.clear()
    game.wait(4)
    game.put("12", 2)
    game.lift(2)
    game.wait(5)
    game.lay("9", "10", "11")
    game.wait(4)
    assert game.prompt == ("was-draw", 2)
    game.do(command, seat=2)
    assert game.tokens == tokens


@pytest.mark.parametrize(("drew", "tokens"), [("1", [3, 2]), (None, [2, 3])])
def test_the_showdown_command_does_not_say_whether_a_lone_piece_was_drawn_or_dealt(drew, tokens):
    game = cleared("4", "5", mixing=4)
    game.put("1", 2)
    game.do("showdown")
    assert game.view["prompt"]["kind"] == "question"
    assert tell_the_truth(game, dealt=drew is None, drew=drew) == (1, tokens)


def test_the_showdown_command_takes_a_draw_that_was_made_while_all_were_peeking():
    game = cleared("5", "7", "9", "3", mixing=2.5)
    game.put("12", 4)
    game.do("showdown")
    assert (tell_the_truth(game, dealt=False, drew="12"), game.pieces) == (
        (1, [2, 3, 3, 3]),
        ["5", "7", "9", "12"],
    )


def test_the_showdown_command_reads_no_exchange_from_the_first_piece_out_of_a_mixed_bag():
    game = cleared("4", "9", "6", "3", mixing=6)
    game.put("9", 1)
    game.do("showdown")
    assert (tell_the_truth(game), game.pieces) == ((1, [3, 3, 3, 2]), ["4", "9", "6", "3"])
