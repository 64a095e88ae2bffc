"""Awkward moments in an open round: what people really do between and around the moves."""

import pytest

from tests.games import uid
from tests.referee.moments import blink, dealt, hands, outage


def test_nobody_ends_the_round_and_the_pads_are_dealt_again():
    game = dealt("4", "dragoon", "6", "2")
    game.clear()
    game.put("4", 2)  # as an offer, this would be "Hugg av!"
    game.put("12", 4)  # and this would be a draw
    assert (game.phase, game.calls) == ("playing", [])
    game.put("11", 3)
    assert (game.pieces, game.tokens) == (["4", "dragoon", "6", "2"], [3, 3, 3, 2])
    game.put("9", 1)
    assert (game.view["round"], hands(game)) == (2, ["9", "4", "11", "12"])


def test_a_round_that_a_deal_ends_keeps_the_moves_that_were_waiting():
    game = dealt("4", "1", "6", "7")
    game.lift(1)
    game.exchange(2, 3)
    game.deal("8", "9", "10", "11")
    assert game.tokens == [3, 3, 2, 3]


def test_a_draw_while_everyone_is_peeking_is_not_lost_to_the_next_deal():
    game = dealt("4", "5", "1")
    game.clear()
    game.put("12", 3)
    game.deal("8", "9", "10")
    assert (game.view["round"], game.tokens) == (2, [2, 3, 3])


def test_two_players_exchange_and_draw_though_that_clears_the_table():
    game = dealt("1", "5")
    game.exchange(1, 2)
    assert game.turn == 2
    game.clear()
    game.lay("5", "12")
    assert (game.pieces, game.tokens) == (["5", "12"], [2, 3])


def test_a_big_deal_of_mostly_the_same_pieces_is_not_read_as_play():
    pack = [piece + prime for prime in ("", "'") for piece in map(str, range(13))]
    game = dealt(*pack[:20])
    game.deal(pack[0], *pack[5:8], pack[4], *pack[8:20], *pack[21:24])
    assert (game.view["round"], game.tokens.count(2)) == (2, 2)
    assert not any("swaps" in event["message"]["text"] for view in game.views for event in view["events"])


@pytest.mark.parametrize(("button", "phase"), [("stand", "showdown"), ("swap", "playing")])
def test_pads_that_stay_empty_for_ten_seconds_are_asked_about(button, phase):
    game = dealt("4", "5", "6")
    game.clear()
    game.wait(9)
    assert game.prompt is None
    game.wait(1)
    assert game.view["prompt"]["text"] == "Is the round over?"
    game.press(3, button)
    game.wait(20)
    assert (game.phase, game.prompt, game.view["drawing"]) == (phase, None, False)


def test_a_drawn_piece_that_is_shown_in_the_hand_is_waited_for():
    game = dealt("4", "5", "1")
    game.press(3, "swap")
    game.wait(3)
    assert game.prompt == ("draw", 3)
    game.draw(3, "12")
    assert game.tokens == [2, 3, 3]


def test_a_drawn_piece_is_never_taken_from_the_next_deal():
    game = dealt("4", "5", "1")
    game.press(3, "swap")
    game.clear()
    for seat, piece in [(3, "0"), (1, "9"), (2, "10")]:
        game.put(piece, seat)
    game.wait(20)
    assert (game.tokens, game.prompt) == ([3, 3, 3], ("lost-draw", 3))
    game.do("place", seat=3, piece="12")
    assert (game.tokens, game.view["round"], hands(game)) == ([2, 3, 3], 2, ["9", "10", "0"])


def test_a_piece_put_past_an_untouched_dragoon_is_a_repair():
    game = dealt("4", "dragoon", "6", "7")
    game.put("4", 3)
    game.wait(3)
    assert (game.calls, game.tokens, game.prompt) == ([], [3, 3, 3, 3], ("move", 3, 1))


def test_a_peek_does_not_turn_a_wrong_move_into_a_chain():
    game = dealt("4", "5", "dragoon", "7")
    game.put("4", 3)
    game.lift(2)
    game.wait(3)
    assert (game.calls, game.prompt) == ([], ("move", 3, 1))


def test_an_offer_taken_home_counts_once_the_earlier_seat_has_settled():
    game = dealt("4", "5", "dragoon", "7")
    game.lift(1)
    game.offer(2, 3)
    game.wait(5)
    assert game.calls == []
    game.put("4", 1)
    assert (game.calls, game.tokens) == (["Hugg av!"], [3, 2, 3, 3])


def test_the_dealer_holds_the_cat_and_the_table_is_simply_cleared():
    game = dealt("4", "5", "cat")
    game.exchange(1, 2)
    game.offer(2, 3)
    game.wait(5)
    assert (game.phase, game.prompt, game.tokens) == ("showdown", None, [2, 2, 3])
    game.deal("9", "10", "11")
    assert game.view["round"] == 2


def test_a_table_with_no_buttons_plays_a_whole_game():
    game = dealt("4", "5", "6", tokens=1)
    game.exchange(1, 2)
    game.deal("9", None, "1")
    assert (game.tokens, game.view["dealer"]) == ([1, 0, 1], 1)
    game.exchange(3, 1)
    game.draw(1, "12")
    assert game.view["winner"] == 1


def test_an_exchange_that_is_slow_but_under_way_needs_no_repair():
    game = dealt("4", "5", "6")
    game.press(1, "swap")
    game.wait(2)
    game.put("4", 2)
    game.wait(2)
    game.put("5", 1)
    assert not any(view["prompt"] for view in game.views)


def test_a_cat_that_waits_for_a_peek_is_not_repaired_away():
    game = dealt("4", "5", "6", "7", "cat", "9")
    game.exchange(1, 2)
    game.press(2, "stand")
    game.lift(3)
    game.offer(4, 5)
    game.exchange(1, 2)
    game.wait(5)
    assert game.prompt == ("put-down", 3)
    game.put("6", 3)
    assert (game.calls, game.prompt) == (["Kiss, bytt om!"], None)


def test_a_deal_that_begins_with_two_pieces_at_home_is_still_a_deal():
    game = dealt("4", "5", "6", "1", "8")
    game.clear()
    game.wait(3)
    for seat, piece in [(1, "4"), (2, "5"), (5, "12"), (3, "9"), (4, "10")]:
        game.put(piece, seat)
    assert (game.tokens, hands(game)) == ([3, 3, 3, 2, 3], ["4", "5", "9", "10", "12"])


def test_a_pad_that_garbles_in_an_exchange_is_not_asked_for_a_piece_that_may_have_left_it():
    game = dealt("4", "5", "6")
    game.press(1, "swap")
    game.top.misread[2] = "?"
    game.lift(1, 2)
    game.put("4", 2)
    game.wait(4)
    assert game.prompt is None


@pytest.mark.parametrize(("seconds", "turn"), [(0.35, 1), (0.6, 2)])
def test_a_tag_that_the_next_pad_reads_while_its_own_misses_it_must_stay_there(seconds, turn):
    game = dealt("4", "5", "6")
    blink(game, 3, 0.05)
    game.lift(1)
    game.top.misread = {1: uid("5"), 2: "-"}
    game.wait(seconds)
    game.top.misread = {}
    game.wait(1)
    assert game.turn == turn


def test_a_cat_is_called_when_people_take_back_the_exchange_of_a_seat_that_it_waits_behind():
    game = dealt("1", "8", "9", "5", "cat", "7")
    game.lift(1, 2)
    game.put("8", 1)
    game.offer(4, 5)
    assert game.calls == []
    game.put("8", 2)
    game.put("1", 1)
    game.wait(4)
    assert (game.tokens, game.turn, game.prompt) == ([3, 3, 3, 2, 3, 3], 6, None)


def test_a_cat_that_cannot_be_called_yet_changes_nothing_on_the_screen():
    def shown(piece):
        game = dealt("4", "5", "6", "7", "8", piece, "10")
        game.exchange(1, 2)
        game.lift(2, 4)
        game.press(5, "swap")
        game.put("4", 1)
        game.wait(6)
        return game.views

    assert shown("cat") == shown("9")


@pytest.mark.parametrize("upset", [lambda game: blink(game, 2, 0.9), outage])
def test_a_wrong_move_is_no_chain_because_a_reader_loses_the_piece_between(upset):
    game = dealt("4", "5", "6", "7")
    blink(game, 4, 0.1, "?")
    game.lift(1)
    game.top.pads[3].append("4")
    upset(game)
    game.wait(4)
    assert (game.turn, game.prompt) == (1, ("move", 3, 1))


def test_an_offer_counts_though_its_own_pad_garbled_all_the_while():
    game = dealt("4", "dragoon", "6")
    game.top.misread[1] = "?"
    game.put("4", 2)
    game.top.take("4")
    blink(game, 1, 0.3, "?")
    game.wait(0.5)
    assert game.tokens == [2, 3, 3]
