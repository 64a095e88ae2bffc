"""After a lull in an open round, what comes may be play or the next deal. The table does not guess."""

import pytest

from tests.games import Game
from tests.referee.moments import UPSETS, blink, dealt, hands, outage

PICHLER = "vogelspiel-pichler"


def answer(game, yes):
    game.wait(1)
    game.do("answer", yes=yes)


@pytest.mark.parametrize("upset", UPSETS)
def test_a_deal_round_a_piece_left_standing_is_never_the_dealers_draw(upset):
    game = dealt("4", "5", "6", "1")
    game.lift(2, 3, 4)
    game.wait(3)
    game.put("9", 2)
    game.put("12", 4)
    UPSETS[upset](game, 2)
    game.wait(3)
    assert (game.phase, game.prompt) == ("playing", ("new-deal",))
    answer(game, True)
    game.put("10", 3)
    game.wait(2)
    assert (game.tokens, game.prompt) == ([3, 3, 3, 2], ("left-standing", 1))


def test_a_draw_after_a_lull_waits_a_moment_to_see_if_a_dealer_goes_on():
    game = dealt("4", "5", "6", "1")
    game.press(1, "stand")
    game.press(2, "stand")
    game.press(3, "stand")
    game.lift(2, 3, 4)
    game.wait(3)
    game.put("12", 4)
    assert game.phase == "playing"
    game.wait(1)
    assert game.pieces == ["4", "5", "6", "12"]


def test_one_new_piece_beside_one_left_standing_is_asked_about_not_removed():
    game = dealt("4", "5")
    game.lift(1)
    game.wait(3)
    game.put("horse", 1)
    assert game.prompt == ("new-deal",)


@pytest.mark.parametrize("upset", UPSETS)
def test_a_draw_that_is_held_and_then_left_standing_is_still_the_draw(upset):
    game = dealt("4", "5", "1")
    game.clear()
    game.put("12", 3)
    game.wait(4)
    UPSETS[upset](game, 3)
    game.wait(3)
    game.lay("9", "10")
    if game.prompt == ("was-draw", 3):
        answer(game, True)
    game.wait(2)
    assert (game.pieces, game.prompt) == (["4", "5", "12"], ("left-standing", 3))


@pytest.mark.parametrize(("deal", "pieces"), [(True, ["4", "5", "1"]), (False, ["4", "5", "12"])])
def test_a_stand_after_what_reads_as_the_dealers_draw_is_asked_about(deal, pieces):
    game = dealt("4", "5", "1")
    game.press(1, "stand")
    game.press(2, "stand")
    game.clear()
    game.wait(3)
    game.put("12", 3)
    game.press(3, "stand")
    assert game.prompt == ("new-deal",)
    answer(game, deal)
    assert game.pieces == pieces


def test_a_clearing_that_an_outage_hid_gives_time_to_mix_the_bag():
    game = dealt("4", "1")
    game.top.unplugged = {game.top.layout.hubs[0].name}
    game.clear()
    outage(game, 3)
    game.lay("4", "12")
    assert (game.phase, game.prompt) == ("playing", ("new-deal",))


@pytest.mark.parametrize("by", ["button", "console"])
@pytest.mark.parametrize(("again", "tokens"), [("swap", [5, 5]), ("stand", [5, 6])])
def test_a_swap_that_may_only_repeat_the_first_draw_is_asked_for_again(by, again, tokens):
    game = dealt("4", "1", rules=PICHLER)
    game.press(1, "stand")
    game.clear()
    game.put("cat", 2)
    game.press(2, "swap") if by == "button" else game.do("swap", seat=2)
    game.put("4", 1)
    assert (game.tokens, game.prompt) == ([6, 6], ("press", 2))
    game.press(2, again)
    assert game.tokens == tokens


def test_a_dealer_who_plays_on_has_not_answered_the_question():
    game = dealt("4", "1", rules=PICHLER)
    game.clear()
    game.wait(3)
    game.lay("4", "12")
    game.wait(1)
    game.press(2, "stand")
    assert game.prompt == ("new-deal",)
    game.do("answer", yes=False)
    assert game.prompt == ("press", 2)
    game.press(2, "stand")
    assert game.pieces == ["4", "12"]


def test_an_answer_to_a_question_that_has_just_gone_is_not_a_move():
    game = dealt("4", "5", "1")
    game.clear()
    game.wait(10)
    assert game.prompt == ("round-over",)
    game.top.pads[1].append("4")
    game.wait(0.2)
    game.press(3, "swap")
    game.lay(None, "5", "1")
    game.wait(5)
    assert (game.phase, game.view["drawing"]) == ("playing", False)


def test_draws_for_a_tie_that_the_table_has_yet_to_see_are_no_deal():
    game = dealt("fool", "9", "fool'", "12", rules=PICHLER)
    game.clear()
    game.press(4, "stand")
    game.put("5", 1)
    game.put("6", 3)
    assert (game.view["round"], game.prompt) == (1, ("new-deal",))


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


def test_a_deal_that_waits_for_a_lost_draw_is_kept_while_people_look_at_it():
    game = dealt("4", "5", "1")
    game.press(3, "swap")
    game.deal("9", "10", "11")
    game.clear()
    assert game.prompt == ("lost-draw", 3)
    game.do("place", seat=3, piece="12")
    assert (game.tokens, game.view["round"], hands(game)) == ([2, 3, 3], 2, ["9", "10", "11"])


def test_a_swap_pressed_while_the_last_round_was_unscored_is_asked_for_again():
    game = dealt("4", "5", "1")
    game.press(3, "swap")
    game.deal("9", "10", "dragoon")
    game.press(2, "swap")
    game.do("place", seat=3, piece="12")
    assert (game.view["round"], game.prompt) == (2, ("press", 2))


def test_a_second_deal_replaces_one_that_was_broken_off_while_a_draw_was_lost():
    game = dealt("4", "5", "6", "1")
    game.press(4, "swap")
    game.deal("9", "10", "11")
    game.clear()
    game.wait(3)
    game.lay("11", "2", "3", "7")
    game.do("place", seat=4, piece="12")
    assert hands(game) == ["11", "2", "3", "7"]


def test_two_seats_cannot_both_have_drawn_though_one_piece_is_a_pass_piece():
    game = dealt("4", "house")
    game.clear()
    game.wait(3)
    game.put("8", 2)
    game.wait(4)
    game.put("horse", 1)
    assert (game.calls, game.prompt) == ([], ("new-deal",))


def test_a_wrong_move_is_no_chain_because_a_shaky_reader_blinks():
    game = dealt("4", "5", "6", "7")
    blink(game, 4, 0.1, "?")
    game.lift(1)
    game.top.pads[3].append("4")
    blink(game, 2, 0.9)
    game.wait(4)
    assert (game.turn, game.prompt) == (1, ("move", 3, 1))


def test_a_wrong_move_is_no_chain_because_the_hub_was_away():
    game = dealt("4", "5", "6", "7")
    game.put("4", 3)
    outage(game)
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


def test_the_round_is_not_over_until_a_dealer_with_a_failed_reader_has_been_asked():
    game = dealt("4", "5", "1")
    game.fail(3)
    game.clear()
    game.wait(10)
    answer(game, True)
    assert game.prompt == ("blind-turn", 3)
    game.do("stand", seat=3)
    assert game.tokens == [3, 3, 2]


@pytest.mark.parametrize("mixing", [0, 5])
@pytest.mark.parametrize("first", [("4", 2), ("12", 4), ("4", 1)], ids=["offer", "draw", "home"])
def test_a_slow_dealers_first_piece_is_no_move(first, mixing):
    game = dealt("4", "dragoon", "6", "2")
    game.clear()
    game.wait(mixing)
    others = [seat for seat in range(1, 5) if seat != first[1]]
    for piece, seat in [first, *zip(["9", "10", "11"], others, strict=True)]:
        game.put(piece, seat)
        game.wait(3)
    assert (game.view["round"], game.tokens, game.prompt) == (2, [3, 3, 3, 2], None)


def test_a_tag_that_keeps_blinking_on_a_cleared_table_is_not_journalled_each_time():
    game = dealt("4", "5", "6", "7")
    game.clear()
    game.wait(3)
    game.put("12", 4)
    steps = game.table.steps
    for _ in range(50):
        blink(game, 4, 0.5)
    assert game.table.steps == steps
    game.lay("4", "5", "6")
    assert game.pieces == ["4", "5", "6", "12"]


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


def test_a_draw_for_a_tie_that_waits_behind_a_peek_is_kept():
    game = dealt("9", "glass", "glass'", "horse", "10", rules=PICHLER)
    game.lift(1)
    game.offer(3, 4)
    game.put("5", 2)
    game.top.take("5")
    game.wait(1)
    game.put("9", 1)
    game.put("6", 3)
    assert (game.phase, game.tokens) == ("showdown", [6, 5, 6, 6, 6])


def test_moves_made_with_all_pieces_in_the_hand_count_when_the_round_is_said_to_be_over():
    game = dealt("4", "5", "dragoon")
    game.clear()
    game.wait(3)
    game.put("5", 1)
    game.put("4", 3)
    game.clear()
    game.wait(10)
    answer(game, True)
    assert (game.pieces, game.tokens) == (["5", "4", "dragoon"], [3, 1, 3])


def test_a_deal_to_two_that_an_outage_cuts_in_half_is_asked_about():
    game = dealt("4", "1")
    game.clear()
    game.wait(3)
    game.put("4", 1)
    game.top.unplugged = {game.top.layout.hubs[0].name}
    game.put("12", 2)
    outage(game, 1)
    assert (game.phase, game.prompt) == ("playing", ("new-deal",))


@pytest.mark.parametrize("pace", [1.5, 3])
@pytest.mark.parametrize("deal", [(("12", 2), ("4", 1)), (("4", 1), ("12", 2))])
def test_a_slow_deal_that_gives_one_of_two_seats_its_old_piece_is_asked_about(deal, pace):
    game = dealt("4", "5")
    game.clear()
    game.wait(4)
    for piece, seat in deal:
        game.put(piece, seat)
        game.wait(pace - 0.5)
    assert (game.tokens, game.prompt) == ([3, 3], ("new-deal",))
    answer(game, True)
    assert (game.view["round"], game.tokens) == (2, [2, 3])


def test_a_slow_deal_beside_a_failed_reader_is_no_draw():
    game = dealt("cuckoo", "9", "12")
    game.fail(2)
    game.clear()
    game.wait(6)
    game.put("owl", 3)
    game.wait(1.5)
    game.put("cuckoo", 1)
    assert (game.tokens, game.prompt) == ([3, 3, 3], ("new-deal",))


@pytest.mark.parametrize(
    ("tokens", "prompt", "pieces"), [([1, 3], None, ["4", "2"]), ([3, 1], ("new-deal",), [None, None])]
)
def test_a_draw_is_not_doubted_if_no_deal_could_have_followed(tokens, prompt, pieces):
    game = dealt("4", "5", tokens=tokens)
    game.clear()
    game.wait(3)
    game.lay("4", "2")
    assert (game.prompt, game.pieces) == (prompt, pieces)


@pytest.mark.parametrize("hidden", [("4", "5"), ("5", "4")])
def test_hidden_pieces_do_not_settle_a_doubt_while_the_dealer_has_a_move_left(hidden):
    game = dealt(*hidden, rules=PICHLER, tokens=[1, 3])
    game.clear()
    game.wait(3)
    game.lay(hidden[0], "2")
    assert game.prompt == ("new-deal",)


def test_nobody_has_mixed_the_bag_in_the_moment_after_the_dealer_pressed_swap():
    game = dealt("4", "5")
    game.press(1, "stand")
    game.clear()
    game.press(2, "swap")
    game.wait(2)
    game.lay("4", "12")
    assert (game.prompt, game.pieces) == (None, ["4", "12"])


@pytest.mark.parametrize(("button", "prompt"), [("stand", ("reader", 2)), ("swap", ("lost-draw", 2))])
def test_a_dealer_with_a_failed_reader_says_by_button_how_the_round_ended(button, prompt):
    game = round_over_unseen()
    game.press(2, button)
    assert game.prompt == prompt
    assert game.tokens == ([2, 3] if button == "stand" else [3, 3])


def test_a_reader_that_comes_back_cannot_tell_what_its_seat_did_meanwhile():
    game = round_over_unseen()
    game.top.misread.clear()
    game.wait(2)
    assert (game.tokens, game.prompt) == ([3, 3], ("blind-turn", 2))


def round_over_unseen():
    game = dealt("4", "5")
    game.press(1, "stand")
    game.fail(2)
    game.clear()
    game.wait(10)
    answer(game, True)
    assert game.prompt == ("blind-turn", 2)
    return game


def test_a_named_piece_that_is_dealt_to_the_dealers_pad_is_not_read_as_a_draw():
    game = Game(3)
    game.fail(1)
    game.lay("5", "4", "7")
    game.do("place", seat=1, piece="5")
    game.press(1, "stand")
    game.press(2, "stand")
    game.clear()
    game.wait(4)
    game.put("5", 3)
    game.press(3, "stand")
    assert (game.tokens, game.prompt) == ([3, 3, 3], ("new-deal",))


def test_the_first_piece_of_a_deal_that_ends_a_round_counts_though_it_is_taken_up_at_once():
    game = dealt("4", "5", "6")
    game.clear()
    game.wait(3)
    game.put("9", 1)
    game.lift(1)
    game.lay(None, "10", "11")
    assert (game.view["round"], game.pieces) == (2, [None, None, None])
    assert hands(game) == ["9", "10", "11"]


def test_a_lone_piece_that_stands_for_longer_than_the_bag_took_to_mix_may_be_the_draw():
    game = dealt("4", "5")
    game.clear()
    game.wait(2)
    game.put("2", 2)
    game.wait(3.3)
    game.put("9", 1)
    assert (game.tokens, game.prompt) == ([3, 3], ("was-draw", 2))


def test_a_confirmed_deal_may_hold_the_twin_of_the_draw_that_was_named():
    game = dealt("4", "5")
    game.press(2, "swap")
    game.clear()
    game.wait(4)
    game.lay("4", "2'")
    answer(game, True)
    game.do("place", seat=2, piece="2")
    assert (game.view["round"], game.tokens) == (2, [3, 2])


def test_a_swap_that_makes_the_table_take_a_draw_is_not_also_a_second_swap():
    game = dealt("4", "5", rules=PICHLER)
    game.press(1, "stand")
    game.clear()
    game.top.pads[2].append("horse")
    game.wait(0.15)
    game.press(2, "swap")
    assert (game.tokens, game.prompt) == ([game.tokens[0]] * 2, ("press", 2))


def test_a_deal_to_two_whose_clearing_an_outage_hid_is_asked_about_though_one_piece_comes_home():
    game = dealt("4", "5")
    game.top.unplugged = {hub.name for hub in game.top.layout.hubs}
    game.clear()
    game.wait(2)
    game.put("1", 2)
    game.top.unplugged = set()
    game.wait(0.4)
    game.put("4", 1)
    assert (game.tokens, game.prompt) == ([3, 3], ("new-deal",))


def test_a_slow_dealer_may_give_two_seats_their_old_pieces():
    game = dealt("4", "5", "6", "7")
    game.clear()
    game.wait(5)
    for piece, seat in (("1", 4), ("6", 3), ("5", 2), ("9", 1)):
        game.put(piece, seat)
        game.wait(2)
    assert (game.view["round"], game.tokens) == (2, [2, 3, 3, 3])


def test_the_old_pieces_dealt_anew_are_asked_about_when_the_console_ends_the_round_meanwhile():
    game = dealt("4", "5", "6", tokens=[3, 1, 3])
    game.press(1, "stand")
    game.press(2, "stand")
    game.do("leave", seat=2)
    game.clear()
    game.wait(3)
    game.lay("6", None, "4")
    game.do("stand", seat=3)
    game.wait(2)
    assert game.prompt == ("is-deal",)


def test_a_swap_in_the_new_round_of_two_does_not_answer_a_question_about_the_last():
    game = dealt("4", "5")
    game.clear()
    game.wait(3)
    game.put("1", 2)
    game.lift(2)
    game.wait(4)
    game.lay("9", "10")
    game.wait(1)
    game.press(2, "swap")
    assert (game.tokens, game.prompt) == ([3, 3], ("was-draw", 2))
    game.wait(2)
    game.press(2, "stand")
    assert (game.tokens, game.prompt) == ([3, 2], ("press", 2))


def test_the_consoles_swap_for_a_dealer_who_plays_on_has_not_answered_the_question():
    game = dealt("4", "5", rules=PICHLER)
    game.clear()
    game.wait(3)
    game.lay("4", "2")
    game.wait(1)
    game.do("swap", seat=2)
    assert game.prompt == ("new-deal",)
    answer(game, False)
    assert game.prompt == ("press", 2)


def test_a_false_start_is_not_dealt_to_a_seat_whose_reader_has_since_failed():
    game = dealt("4", "5", "6")
    game.clear()
    game.wait(3)
    game.put("1", 3)
    game.lift(3)
    game.fail(3)
    game.wait(2)
    game.lay("9", "10", "11")
    answer(game, False)
    game.do("stand", seat=3)
    assert (game.view["round"], game.prompt) == (1, ("blind-deal", 3))


def test_two_draws_on_one_pad_and_one_on_another_may_be_a_tie():
    game = dealt("4", "5", "plate", rules=PICHLER)
    game.clear()
    game.put("9", 3)
    game.put("plate'", 3)
    game.put("10", 2)
    assert (game.phase, game.prompt) == ("playing", ("new-deal",))


def test_a_draw_in_a_round_that_is_played_while_the_last_is_unscored_is_not_taken_as_dealt():
    game = dealt("4", "5", "6")
    game.press(3, "swap")
    game.deal("8", "9", "10")
    game.exchange(2, 3)
    game.draw(1, "1")
    game.do("place", seat=3, piece="2")
    assert (game.view["round"], game.pieces, game.tokens) == (2, ["1", "10", "9"], [2, 3, 2])


def test_a_draw_is_not_taken_because_the_hub_fell_silent_before_the_dealer_went_on():
    game = dealt("4", "5", "6")
    game.press(3, "swap")
    game.lift(2, 3)
    game.wait(3)
    game.put("1", 3)
    game.top.unplugged = {hub.name for hub in game.top.layout.hubs}
    game.put("9", 2)
    game.wait(3)
    game.top.unplugged = set()
    game.wait(1)
    assert (game.tokens, game.prompt) == ([3, 3, 3], ("new-deal",))


@pytest.mark.parametrize("second", [("9", "2", "3", "7"), ("9", "11", "10", "7")])
def test_a_deal_that_begins_as_the_one_that_was_broken_off_did_still_replaces_it(second):
    game = dealt("4", "5", "6", "1")
    game.press(4, "swap")
    game.deal("9", "10", "11")
    game.clear()
    game.wait(3)
    game.lay(*second)
    game.clear()
    game.do("place", seat=4, piece="12")
    assert hands(game) == list(second)


def test_a_deal_to_two_is_not_taken_for_a_draw_because_a_pad_was_slow_to_read_it():
    game = dealt("4", "5")
    game.clear()
    game.wait(2.2)
    game.put("9", 2)
    game.top.misread[1] = "?"
    game.put("5", 1)
    blink(game, 1, 0.8)
    assert (game.phase, game.prompt) == ("playing", ("new-deal",))


def test_a_false_start_before_a_restart_is_no_part_of_the_deal_that_is_found_after_it():
    game = dealt("4", "5")
    game.clear()
    game.wait(4)
    game.put("9", 2)
    game.lift(2)
    game.top.pads[1].append("10")
    game.top.pads[2].append("11")
    game.restart()
    game.wait(1)
    assert game.prompt == ("was-draw", 2)
    answer(game, False)
    game.wait(1)
    assert (game.view["round"], game.turn, hands(game)) == (2, 2, ["10", "11"])


def test_a_draw_that_was_doubted_and_then_named_is_not_counted_twice():
    game = dealt("inn", "glass", rules=PICHLER)
    game.press(1, "stand")
    game.clear()
    game.wait(2)
    game.put("plate", 2)
    game.do("swap", seat=2)
    game.lift(2)
    game.wait(3)
    game.lay("5", "6")
    assert game.prompt == ("lost-draw", 2)
    game.do("place", seat=2, piece="plate")
    assert game.prompt == ("blind-turn", 2)


def test_an_exchange_in_the_next_round_is_not_the_draw_that_was_lost():
    game = dealt("4", "5")
    game.press(2, "swap")
    game.deal("9", "10")
    game.clear()
    game.put("9", 2)
    assert game.prompt == ("lost-draw", 2)
    game.put("10", 1)
    game.do("place", seat=2, piece="12")
    assert game.tokens == [2, 3]
    assert game.view["round"] == 2


def test_what_reads_as_a_draw_after_a_restart_is_doubted_if_a_seat_that_may_be_out_has_no_piece():
    game = dealt("8", "4", "6", tokens={"1": 2, "2": 1, "3": 2})
    game.press(1, "stand")
    game.press(2, "stand")
    game.top.pads.update({1: ["8"], 2: [], 3: ["9"]})
    game.restart()
    game.wait(2)
    assert (game.phase, game.prompt) == ("playing", ("new-deal",))


def test_two_pieces_dealt_to_their_old_seats_after_brisk_mixing_are_not_taken_for_play():
    game = dealt("8", "4", "6", "7", tokens={"1": 2, "2": 1, "3": 2, "4": 2})
    game.clear()
    game.wait(1.8)
    game.lay("8", None, "6", "9")
    game.wait(1.5)
    assert (game.phase, game.prompt) == ("playing", ("new-deal",))


def test_a_false_start_that_would_have_ended_the_game_does_not_rule_out_a_deal():
    game = dealt("cat", "3", tokens=1)
    game.clear()
    game.wait(4)
    game.put("12", 2)
    game.lift(2)
    game.wait(5)
    game.put("9", 2)
    game.wait(2)
    game.put("3", 1)
    game.wait(1)
    assert (game.phase, game.prompt) == ("playing", ("new-deal",))


def test_a_stand_for_the_next_round_does_not_answer_for_a_round_that_leaves_two_of_three():
    game = dealt("5", "4", "6", tokens={"1": 3, "2": 1, "3": 3})
    game.clear()
    game.wait(4)
    game.put("1", 3)
    game.lift(3)
    game.wait(5)
    game.lay("10", None, "11")
    game.wait(1.5)
    game.press(3, "stand")
    assert (game.tokens, game.prompt) == ([3, 1, 3], ("was-draw", 3))


def test_an_exchange_after_a_deal_that_was_held_in_the_hand_is_no_second_deal():
    game = dealt("4", "5", "6", "1")
    game.press(4, "swap")
    game.deal("9", "3", "11")
    game.clear()
    game.wait(3)
    for piece, seat in (("9", 1), ("7", 4), ("11", 2), ("3", 3)):
        game.put(piece, seat)
    game.do("place", seat=4, piece="12")
    game.wait(1)
    assert "Bo swaps with Cy." in game.story
