"""What comes to bare pads in an open round may be play, or the next deal. The score is right either way.

Here people answer whatever they are asked. What is asked, and when, is in test_questions.py.
"""

import pytest

from tests.games import Game
from tests.referee.moments import (
    UPSETS,
    blink,
    cleared,
    dealt,
    hands,
    outage,
    question,
    tell_the_truth,
    unplug,
)

PICHLER = "vogelspiel-pichler"


@pytest.mark.parametrize("upset", UPSETS)
def test_a_deal_round_a_piece_left_standing_is_never_the_dealers_draw(upset):
    game = dealt("4", "5", "6", "1")
    game.lift(2, 3, 4)
    game.wait(3)
    game.put("9", 2)
    game.put("12", 4)
    UPSETS[upset](game, 2)
    game.put("10", 3)
    assert (tell_the_truth(game, left_standing=True), game.prompt) == (
        (1, [3, 3, 3, 2]),
        ("left-standing", 1),
    )


def test_a_draw_beside_one_standing_piece_waits_a_moment_to_see_if_a_dealer_goes_on():
    game = dealt("4", "5", "6", "1")
    for seat in (1, 2, 3):
        game.press(seat, "stand")
    game.lift(2, 3, 4)
    game.wait(3)
    game.put("12", 4)
    assert game.phase == "playing"
    game.wait(1)
    assert game.pieces == ["4", "5", "6", "12"]


@pytest.mark.parametrize("upset", UPSETS)
def test_a_draw_that_is_then_left_standing_is_still_the_draw(upset):
    game = cleared("4", "5", "1")
    game.put("12", 3)
    game.wait(4)
    UPSETS[upset](game, 3)
    game.wait(3)
    game.lay("9", "10")
    assert tell_the_truth(game, drew="12", left_standing=True) == (1, [2, 3, 3])
    assert (game.pieces, game.prompt) == (["4", "5", "12"], ("left-standing", 3))


@pytest.mark.parametrize(("drew", "tokens"), [(None, [3, 2]), ("12", [2, 3])])
def test_yes_to_a_new_deal_does_not_say_that_the_piece_on_the_dealers_pad_is_of_it(drew, tokens):
    game = cleared("5", "1", mixing=3)
    game.put("12", 2)
    assert question(game) == ("new-deal",)
    game.do("answer", yes=True)
    game.lay("9")
    assert tell_the_truth(game, drew=drew, left_standing=bool(drew))[1] == tokens


@pytest.mark.parametrize("lifted", [(), (1,), (1, 2), (3,), (1, 2, 3)])
def test_yes_to_a_new_deal_is_believed_while_people_look_at_it(lifted):
    game = dealt("7", "4", "2")
    game.wait(3)
    game.clear()
    game.wait(2)
    game.lay("7", "2", "12")
    assert question(game) == ("new-deal",)
    game.lift(*lifted)
    game.wait(0.6)
    game.do("answer", yes=True)
    game.lay("7", "2", "12")
    assert (tell_the_truth(game), game.phase) == ((2, [3, 3, 2]), "playing")


def test_no_to_a_draw_leaves_the_round_in_play():
    game = cleared("4", "5", "1", mixing=3)
    game.put("1", 3)
    game.put("12", 3)
    assert question(game) == ("is-draw", 3)
    game.do("answer", yes=False)
    game.lift(3)
    game.lay("4", "5", "1")
    assert (tell_the_truth(game, dealt=False), game.prompt) == ((1, [3, 3, 3]), None)


@pytest.mark.parametrize(("drew", "tokens"), [(None, [3, 3, 2]), ("12", [2, 3, 3])])
def test_a_stand_after_what_reads_as_the_dealers_draw_settles_nothing(drew, tokens):
    game = dealt("4", "5", "1")
    game.press(1, "stand")
    game.press(2, "stand")
    game.clear()
    game.wait(3)
    game.put("12", 3)
    game.press(3, "stand")
    assert tell_the_truth(game, dealt=drew is None, drew=drew) == (1, tokens)


@pytest.mark.parametrize(("drew", "tokens"), [("12", [2, 3, 3]), (None, [3, 3, 2])])
def test_a_lone_piece_may_have_been_the_draw_or_a_deal_that_was_broken_off(drew, tokens):
    game = cleared("4", "5", "1", mixing=4)
    game.put("12", 3)
    game.deal("8", "9", "10")
    assert tell_the_truth(game, drew=drew) == (2, tokens)


def two_with_an_outage_that_hides_the_clearing(game):
    unplug(game)
    game.clear()
    outage(game, 3)
    game.lay("4", "12")


def two_with_an_outage_in_mid_deal(game):
    game.clear()
    game.wait(3)
    game.put("4", 1)
    unplug(game)
    game.put("12", 2)
    outage(game, 1)


def two_with_the_first_piece_found_after_an_outage(game):
    unplug(game)
    game.clear()
    game.wait(2)
    game.put("12", 2)
    game.top.unplugged = set()
    game.wait(0.4)
    game.put("4", 1)


def slowly(pace, *deal):
    def play(game):
        game.clear()
        game.wait(4)
        for piece, seat in deal:
            game.put(piece, seat)
            game.wait(pace - 0.5)

    return play


@pytest.mark.parametrize(("deal", "score"), [(True, (2, [3, 2])), (False, (1, [2, 3]))])
@pytest.mark.parametrize(
    "play",
    [
        slowly(0.5, ("4", 1), ("12", 2)),
        slowly(1.5, ("4", 1), ("12", 2)),
        slowly(1.5, ("12", 2), ("4", 1)),
        slowly(3, ("12", 2), ("4", 1)),
        two_with_an_outage_that_hides_the_clearing,
        two_with_an_outage_in_mid_deal,
        two_with_the_first_piece_found_after_an_outage,
    ],
)
def test_of_two_players_one_may_be_dealt_the_old_piece_or_the_other_may_have_drawn(play, deal, score):
    game = dealt("4", "1")
    play(game)
    assert game.tokens == [3, 3]
    assert tell_the_truth(game, dealt=deal, drew=None if deal else "12") == score


def test_a_deal_to_two_is_not_taken_for_a_draw_because_a_pad_was_slow_to_read_it():
    game = cleared("4", "5", mixing=2.2)
    game.put("9", 2)
    game.top.misread[1] = "?"
    game.put("5", 1)
    blink(game, 1, 0.8)
    assert tell_the_truth(game) == (2, [2, 3])


def test_draws_for_a_tie_that_the_table_has_yet_to_see_are_no_deal():
    game = cleared("fool", "9", "fool'", "12", rules=PICHLER)
    game.press(4, "stand")
    game.put("5", 1)
    game.put("6", 3)
    game.lift(1, 3)
    game.lay("fool", "9", "fool'", "12")
    assert tell_the_truth(game, dealt=False, drew="5") == (1, [5, 6, 6, 6])


def test_two_seats_cannot_both_have_drawn_though_one_piece_is_a_pass_piece():
    game = cleared("4", "house", mixing=3)
    game.put("8", 2)
    game.wait(4)
    game.put("horse", 1)
    assert (tell_the_truth(game), game.calls) == ((2, [2, 3]), [])


@pytest.mark.parametrize("mixing", [0, 5])
@pytest.mark.parametrize("first", [("4", 2), ("12", 4), ("4", 1)], ids=["offer", "draw", "home"])
def test_a_slow_dealers_first_piece_is_no_move(first, mixing):
    game = cleared("4", "dragoon", "6", "2", mixing=mixing)
    others = [seat for seat in range(1, 5) if seat != first[1]]
    for piece, seat in [first, *zip(["9", "10", "11"], others, strict=True)]:
        game.put(piece, seat)
        game.wait(3)
    assert tell_the_truth(game) == (2, [3, 3, 3, 2])


def test_a_slow_dealer_may_give_two_seats_their_old_pieces():
    game = cleared("4", "5", "6", "7", mixing=5)
    for piece, seat in (("1", 4), ("6", 3), ("5", 2), ("9", 1)):
        game.put(piece, seat)
        game.wait(2)
    assert tell_the_truth(game) == (2, [2, 3, 3, 3])


def test_a_slow_deal_beside_a_failed_reader_is_no_draw():
    game = dealt("cuckoo", "9", "12")
    game.fail(2)
    game.clear()
    game.wait(6)
    game.put("owl", 3)
    game.wait(1.5)
    game.put("cuckoo", 1)
    assert (tell_the_truth(game), game.prompt) == ((1, [3, 2, 3]), ("blind-deal", 2))


def test_a_tag_that_keeps_blinking_on_a_cleared_table_is_not_journalled_each_time():
    game = cleared("4", "5", "6", "7", mixing=3)
    game.put("12", 4)
    steps = game.table.steps
    for _ in range(50):
        blink(game, 4, 0.5)
    assert game.table.steps <= steps + 1
    game.lay("4", "5", "6")
    assert game.pieces == ["4", "5", "6", "12"]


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


def test_moves_made_with_all_pieces_in_the_hand_count():
    game = cleared("4", "5", "dragoon", mixing=3)
    game.put("5", 1)
    game.put("4", 3)
    game.clear()
    assert (tell_the_truth(game, dealt=False), game.pieces) == ((1, [3, 1, 3]), ["5", "4", "dragoon"])


def test_nobody_has_mixed_the_bag_in_the_moment_after_the_dealer_pressed_swap():
    game = dealt("4", "5")
    game.press(1, "stand")
    game.clear()
    game.press(2, "swap")
    game.wait(2)
    game.lay("4", "12")
    assert (game.prompt, game.pieces) == (None, ["4", "12"])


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
    assert (tell_the_truth(game), game.pieces) == ((1, [3, 2, 3]), ["5", "4", "7"])


def test_the_first_piece_of_a_deal_that_ends_a_round_counts_though_it_is_taken_up_at_once():
    game = cleared("4", "5", "6", mixing=3)
    game.put("9", 1)
    game.lift(1)
    game.lay(None, "10", "11")
    game.wait(1)
    assert (game.view["round"], hands(game)) == (2, ["9", "10", "11"])


def test_a_lone_piece_that_stands_for_longer_than_the_bag_took_to_mix_may_be_the_draw():
    game = cleared("4", "5", mixing=2)
    game.put("2", 2)
    game.wait(3.3)
    game.put("9", 1)
    assert tell_the_truth(game, drew="2", left_standing=True) == (1, [3, 2])


def test_a_false_start_is_not_dealt_to_a_seat_whose_reader_has_since_failed():
    game = cleared("4", "5", "6", mixing=3)
    game.put("1", 3)
    game.lift(3)
    game.fail(3)
    game.wait(2)
    game.lay("9", "10", "11")
    assert tell_the_truth(game, dealt=False) == (1, [2, 3, 3])
    assert game.prompt == ("blind-deal", 3)


def test_a_false_start_before_a_restart_is_no_part_of_the_deal_that_is_found_after_it():
    game = cleared("4", "5", mixing=4)
    game.put("9", 2)
    game.lift(2)
    game.top.pads.update({1: ["10"], 2: ["11"]})
    game.restart()
    assert (tell_the_truth(game), game.turn, hands(game)) == ((2, [2, 3]), 2, ["10", "11"])


def test_a_false_start_that_would_have_ended_the_game_does_not_rule_out_a_deal():
    game = cleared("cat", "3", tokens=1, mixing=4)
    game.put("12", 2)
    game.lift(2)
    game.wait(5)
    game.put("9", 2)
    game.wait(2)
    game.put("3", 1)
    assert (tell_the_truth(game), game.pieces) == ((1, [1, 0]), ["cat", "3"])


def test_what_reads_as_a_draw_after_a_restart_may_be_a_deal_without_the_seat_that_is_out():
    game = dealt("8", "4", "6", tokens={"1": 2, "2": 1, "3": 2})
    game.press(1, "stand")
    game.press(2, "stand")
    game.top.pads.update({1: ["8"], 2: [], 3: ["9"]})
    game.restart()
    assert (tell_the_truth(game), hands(game)) == ((2, [2, 0, 2]), ["8", None, "9"])


def test_two_pieces_dealt_to_their_old_seats_after_brisk_mixing_are_not_taken_for_play():
    game = cleared("8", "4", "6", "7", tokens={"1": 2, "2": 1, "3": 2, "4": 2}, mixing=1.8)
    game.lay("8", None, "6", "9")
    assert tell_the_truth(game) == (2, [2, 0, 2, 2])


def test_a_draw_is_not_taken_because_the_hub_fell_silent_before_the_dealer_went_on():
    game = dealt("4", "5", "6")
    game.press(3, "swap")
    game.lift(2, 3)
    game.wait(3)
    game.put("1", 3)
    unplug(game)
    game.put("9", 2)
    outage(game, 3)
    assert tell_the_truth(game, drew="12", left_standing=True) == (1, [2, 3, 3])


def test_a_deal_that_leaves_out_the_loser_of_an_unended_round():
    game = dealt("4", "5", "6", tokens=1)
    game.deal(None, "horse", "12")
    assert tell_the_truth(game) == (2, [0, 1, 1])


def test_a_new_deal_over_an_open_round_that_was_never_cleared():
    game = dealt("4", "5", "6", "1")
    for seat, piece in enumerate(["9", "10", "11", "12"], 1):
        game.draw(seat, piece)
    assert (tell_the_truth(game), hands(game)) == ((2, [3, 3, 3, 2]), ["9", "10", "11", "12"])


@pytest.mark.parametrize("again", [("dragoon", "4", "5", "9"), ("7", "5", "dragoon", "4")])
def test_an_open_round_that_is_cleared_and_filled_as_no_play_could(again):
    game = dealt("4", "dragoon", "5", "7")
    game.deal(*again)
    assert (game.calls, tell_the_truth(game), hands(game)) == ([], (2, [2, 3, 3, 3]), list(again))


def test_a_restart_remembers_that_the_table_was_cleared():
    game = cleared("4", "5", "1")
    game.put("12", 3)
    game.restart()
    game.lay("9", "10")
    assert tell_the_truth(game) == (2, [3, 3, 2])


def test_a_first_draw_that_waits_is_not_lost_in_a_restart():
    game = dealt("4", "1", rules=PICHLER)
    game.press(1, "stand")
    game.clear()
    game.put("2", 2)
    game.lift(2)
    game.restart()
    game.put("12", 2)
    game.wait(4)
    game.put("4", 1)
    tell_the_truth(game, dealt=False, drew="12")
    assert game.pieces == ["4", "12"]


def test_a_deal_begun_while_the_hub_was_away_is_no_draw():
    game = dealt("4", "5", "1")
    unplug(game)
    game.deal(None, None, "12")
    outage(game, 1)
    game.lay("9", "10")
    assert tell_the_truth(game) == (2, [3, 3, 2])


def test_a_deal_beside_a_piece_left_standing_is_no_touch_for_a_missing_draw():
    game = dealt("4", "5", "1")
    game.press(3, "swap")
    game.fail(3)
    game.lift(1)
    game.wait(3)
    game.put("2", 1)
    assert tell_the_truth(game, drew="12", left_standing=True) == (1, [2, 3, 3])


def test_a_deal_to_a_player_who_has_changed_seats_ends_a_round_that_nobody_ended():
    game = Game(5, players={"1": "Ada", "2": "Bo"})
    game.deal("4", "5")
    game.do("move", seat=1, to=4)
    game.clear()
    game.wait(3)
    game.lay(None, "1", None, "9")
    game.wait(7)
    game.do("answer", yes=True)
    assert (game.view["round"], game.tokens) == (2, [3, 2])


def test_a_press_in_turn_counts_though_all_have_just_held_their_pieces():
    game = dealt("4", "5", "6")
    game.clear()
    game.wait(1.5)
    game.put("4", 1)
    game.press(1, "swap")
    game.put("5", 2)
    game.put("6", 3)
    game.wait(2)
    assert (game.turn, game.prompt) == (2, None)
