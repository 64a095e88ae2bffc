"""Pieces that were never enrolled, and things that are no pieces at all."""

import pytest

from tests.games import Game, players
from tests.referee.moments import dealt, hands, tell_the_truth
from tests.referee.test_cases import CASES
from tests.table.test_replay import replay
from web_display.contract.services import NotNowError


def test_a_dealt_piece_is_named_once_and_then_followed_like_any_other():
    game = Game(3)
    game.deal("4", "new", "6")
    game.wait(2)
    assert game.prompt == ("unknown", 2)
    game.do("place", seat=2, piece="12")
    game.do("place", seat=2, piece="1", correct=True)
    game.exchange(2, 3)
    assert (game.prompt, hands(game), game.tokens) == (None, ["4", "6", "1"], [3, 3, 2])
    game.deal("new", "8", "9")
    assert hands(game) == ["1", "8", "9"]


def test_the_dealers_draw_is_named_and_can_be_named_again_after_an_undo():
    game = dealt("4", "5", "1")
    game.draw(3, "new")
    game.wait(2)
    assert game.prompt == ("unknown", 3)
    game.do("place", seat=3, piece="2")
    assert game.tokens == [3, 3, 2]
    game.do("undo")
    game.wait(2)
    assert game.prompt == ("home", 3)
    game.top.take("new")
    game.put("1", 3)
    game.wait(2)
    game.draw(3, "new")
    game.wait(2)
    game.do("place", seat=3, piece="12")
    assert (game.pieces, game.tokens) == (["4", "5", "12"], [2, 3, 3])


def test_a_draw_that_nobody_named_is_asked_about_and_is_not_scored_as_a_stand():
    game = dealt("4", "5", "1")
    game.draw(3, "new")
    game.clear()
    game.wait(3)
    game.lay("8", "9", "10")
    assert tell_the_truth(game, drew="12") == (2, [2, 3, 3])


def test_a_bank_card_stops_no_play():
    game = dealt("4", "5", "6")
    game.put("card", 2)
    game.wait(5)
    assert game.prompt is None
    game.put("card", 3)
    game.top.take("6")
    game.wait(3)
    game.put("6", 3)
    game.press(3, "stand")
    assert (game.phase, game.tokens) == ("showdown", [2, 3, 3])
    game.top.pads.update({1: [], 2: [], 3: ["card"]})
    game.wait(5)
    assert game.prompt is None
    game.lay("8", "9", "10")
    assert (game.view["round"], game.prompt) == (2, None)


def test_a_phone_is_never_mentioned():
    game = Game(2)
    game.top.misread[1] = "08A1B2C3"
    game.wait(10)
    assert game.prompt is None


def test_a_set_that_is_not_whole_is_warned_of_at_the_start():
    game = Game(3, start=False)
    game.tags = game.tags[2:]
    game.restart()
    game.do("start", players=players([1, 2, 3]))
    assert game.view["warnings"][0]["text"].startswith("Pieces of this game that are not tagged: 2.")


def test_a_pieces_file_with_reversed_bytes_is_told_of_within_seconds():
    clock, _, words = replay(CASES / "reversed-uids.jsonl.gz").stdout.splitlines()[1].strip().partition("  ")
    assert (clock <= "0:05", "bytes reversed" in words) == (True, True)


def test_a_pad_that_a_card_and_a_wrong_move_garble_is_named_and_then_put_right():
    game = dealt("4", "5", "6", "7")
    game.put("card", 1)
    game.lift(3)
    game.top.misread[1] = "?"
    game.put("6", 1)
    for _ in range(8):  # A sweep that reads nothing does not end the garbling.
        game.top.misread[1] = "-"
        game.wait(0.05)
        game.top.misread[1] = "?"
        game.wait(0.45)
    assert game.prompt == ("garbled", 1)
    game.top.take("card")
    del game.top.misread[1]
    game.wait(4)
    assert game.prompt == ("move", 1, 3)
    game.put("6", 3)
    game.press(4, "stand")
    assert (game.prompt, game.tokens) == (None, [2, 3, 3, 3])


def test_a_garbled_pad_does_not_hurry_an_exchange_elsewhere():
    game = dealt("4", "5", "6", "7")
    game.put("card", 4)
    game.top.misread[4] = "?"
    game.wait(4)
    game.put("4", 2)
    game.wait(1)
    assert game.prompt == ("garbled", 4)


def test_a_card_tells_nobody_that_the_next_seat_holds_a_pass_piece():
    views = []
    for dealers in ("horse", "8"):
        game = dealt("4", "5", dealers)
        game.press(1, "stand")
        game.draw(2, "card")
        game.wait(2)
        game.put("5", 2)
        game.wait(5)
        views.append(game.views)
    assert views[0] == views[1]


def test_a_draw_past_a_pass_piece_is_not_scored_as_a_stand():
    game = dealt("4", "1", "horse")
    game.draw(2, "new")
    game.press(2, "stand")
    game.press(3, "stand")
    game.wait(2)
    game.do("place", seat=2, piece="12")
    assert (game.phase, game.tokens) == ("showdown", [2, 3, 3])


def test_a_card_left_on_the_dealers_pad_does_not_hold_up_the_next_deal():
    game = dealt("4", "5", "6")
    game.put("card", 3)
    game.top.pads.update({1: [], 2: [], 3: ["card"]})
    game.wait(3)
    game.lay("8", "9", "10")
    game.wait(2)
    assert (game.view["round"], game.tokens, game.prompt) == (2, [2, 3, 3], None)


def test_a_draw_set_beside_the_old_piece_is_not_scored_as_a_stand():
    game = dealt("4", "5", "1")
    game.put("new", 3)
    game.wait(2)
    game.clear()
    game.wait(3)
    game.lay("8", "9", "10")
    assert tell_the_truth(game, drew="12") == (2, [2, 3, 3])


def test_a_dealer_who_presses_stand_after_drawing_is_not_scored_with_the_old_piece():
    game = dealt("4", "5", "1")
    game.draw(3, "new")
    game.press(3, "stand")
    game.wait(2)
    assert (game.tokens, game.prompt) == ([3, 3, 3], ("unknown", 3))
    game.do("place", seat=3, piece="12")
    assert game.tokens == [2, 3, 3]


def test_it_is_told_of_in_a_deal_that_ended_the_last_round():
    game = dealt("4", "5", "6", "7")
    game.clear()
    game.wait(3)
    game.lay("new", "9", "10", "11")
    game.wait(5)
    assert game.prompt == ("unknown", 1)
    game.do("place", seat=1, piece="8")
    game.wait(5)
    assert (game.view["round"], game.tokens, game.prompt) == (2, [2, 3, 3, 3], None)


def test_a_card_does_not_hide_the_question_about_a_refusal():
    game = dealt("4", "dragoon", "2", "9")
    game.press(4, "stand")
    game.clear()
    game.put("card", 3)
    game.wait(2)
    game.press(1, "swap")
    assert game.tokens == [2, 3, 2, 3]


def test_a_correction_does_not_tell_who_holds_a_piece_that_was_named_in_an_earlier_round():
    game = Game(3)
    game.deal("4", "new", "6")
    game.do("place", seat=2, piece="12")
    game.do("showdown")
    game.deal("new", "8", "9")
    for seat in (1, 2):
        with pytest.raises(NotNowError, match="No dealt piece was entered"):
            game.do("place", seat=seat, piece="12", correct=True)


def named_two_rounds_ago():
    game = Game(3)
    game.deal("4", "new", "6")
    game.do("place", seat=2, piece="12")
    game.do("showdown")
    game.deal("9", "8", "7")
    game.do("showdown")
    return game


@pytest.mark.parametrize("mishap", ["restart", "undo", "redeal"])
def test_a_piece_that_everybody_has_seen_is_never_asked_about_again(mishap):
    game = named_two_rounds_ago()
    game.restart() if mishap == "restart" else game.do(mishap)
    if mishap == "undo":
        game.do("showdown")
    game.wait(1)
    seen = len(game.views)
    game.deal("2", "3", "new")
    game.wait(5)
    assert hands(game) == ["2", "3", "12"]
    assert not any(view["prompt"] for view in game.views[seen:])


def test_a_wrong_name_from_an_earlier_round_is_corrected_once_a_showdown_has_shown_it():
    game = named_two_rounds_ago()
    game.deal("2", "3", "new")
    game.do("showdown")
    game.do("undo")
    game.do("place", seat=3, piece="1", correct=True)
    game.do("showdown")
    assert game.tokens == [2, 3, 1]
    game.deal("7", "8", "9")
    game.do("showdown")
    game.restart()
    game.wait(1)
    game.deal("new", "8", "9")
    assert hands(game) == ["1", "8", "9"]


def test_a_redeal_that_is_undone_has_shown_nothing():
    game = named_two_rounds_ago()
    game.deal("2", "3", "new")
    game.do("redeal")
    game.do("undo")
    with pytest.raises(NotNowError, match="No dealt piece was entered"):
        game.do("place", seat=3, piece="1", correct=True)


@pytest.mark.parametrize("restart", [False, True])
def test_a_name_goes_with_its_round_when_that_is_void(restart):
    game = Game(3)
    game.deal("4", "new", "6")
    game.do("place", seat=2, piece="12")
    game.do("redeal")
    if restart:
        game.restart()
    game.deal("new", "8", "9")
    game.wait(2)
    assert game.prompt == ("unknown", 1)


def test_a_correction_that_is_undone_does_not_come_back_in_the_next_round():
    game = Game(3)
    game.deal("4", "new", "6")
    game.do("place", seat=2, piece="12")
    game.do("place", seat=2, piece="1", correct=True)
    game.do("undo")
    assert hands(game) == ["4", "12", "6"]
    game.deal("new", "8", "9")
    assert hands(game) == ["12", "8", "9"]


@pytest.mark.parametrize("unknown", [1, 2])
def test_an_exchange_made_before_the_piece_was_named_counts(unknown):
    pieces = ["new", "4"] if unknown == 1 else ["4", "new"]
    game = Game(4)
    game.deal(*pieces, "cat", "9")
    game.exchange(1, 2)
    game.wait(2)
    game.do("place", seat=3 - unknown, piece="1")
    game.wait(1)
    assert game.turn == 2
    game.offer(2, 3)
    assert hands(game)[unknown - 1] == "1"


def test_a_name_can_be_corrected_while_the_deal_waits_for_another():
    game = Game(3)
    game.deal("new", "other", "7")
    game.do("place", seat=1, piece="1")
    game.do("place", seat=1, piece="2", correct=True)
    game.do("place", seat=2, piece="3")
    assert hands(game) == ["2", "3", "7"]


def test_a_restart_does_not_forget_a_draw_that_nobody_named():
    game = dealt("4", "5", "1")
    game.draw(3, "new")
    game.clear()
    game.restart()
    game.wait(3)
    game.lay("8", "9", "10")
    assert tell_the_truth(game, drew="12") == (2, [2, 3, 3])


@pytest.mark.parametrize("seats", [3, 4, 6])
def test_a_tag_that_is_named_at_a_seat_that_cannot_draw_is_a_wrong_move(seats):
    game = Game(seats)
    game.deal(*["4", "5", "6", "7", "8", "9"][:seats])
    game.wait(2)
    game.draw(2, "new")
    game.wait(3)
    game.do("place", seat=2, piece="12")
    game.wait(4)
    assert (game.phase, game.prompt) == ("playing", ("remove", 2))


@pytest.mark.parametrize("then", [["redeal"], ["showdown", "redeal"]])
def test_a_correction_outlasts_the_redeal_that_follows_it(then):
    game = named_two_rounds_ago()
    game.deal("2", "3", "new")
    game.do("showdown")
    game.do("undo")
    game.restart()
    game.do("place", seat=3, piece="1", correct=True)
    for command in then:
        game.do(command)
    game.deal("5", "new", "7")
    assert hands(game) == ["5", "1", "7"]


def test_a_wrong_name_is_corrected_after_the_dealer_has_drawn_that_piece():
    game = named_two_rounds_ago()
    game.deal("2", "3", "5")
    game.draw(2, "new")
    game.wait(3)
    assert game.pieces == ["2", "12", "5"]
    game.do("undo")
    game.do("place", seat=2, piece="1", correct=True)
    game.do("redeal")
    game.deal("5", "7", "new")
    assert hands(game) == ["5", "7", "1"]


def test_an_undone_showdown_does_not_tell_what_the_dealer_laid_aside():
    game = named_two_rounds_ago()
    game.deal("2", "new", "3")
    game.draw(2, "9")
    game.wait(3)
    assert game.pieces == ["2", "9", "3"]
    game.do("undo")
    with pytest.raises(NotNowError, match="No dealt piece was entered"):
        game.do("place", seat=2, piece="12", correct=True)


def test_a_name_outlasts_a_round_that_was_only_scored():
    game = Game(3)
    game.deal("4", "new", "6")
    game.do("place", seat=2, piece="12")
    game.do("showdown")
    game.clear()
    game.fail(1, 2, 3)
    game.do("lose", seats=[2])
    game.top.misread.clear()
    game.restart()
    game.wait(3)
    game.deal("5", "7", "new")
    assert hands(game) == ["5", "7", "12"]


def test_a_name_outlasts_a_restart_in_mid_deal_and_can_still_be_corrected():
    game = Game(3)
    game.lay("4", "new")
    game.do("place", seat=2, piece="12")
    game.restart()
    game.wait(1)
    game.put("6", 3)
    game.restart()
    game.do("place", seat=2, piece="1", correct=True)
    assert hands(game) == ["4", "1", "6"]


def test_a_wrong_name_is_corrected_after_its_swap_is_undone_too():
    game = named_two_rounds_ago()
    game.deal("2", "3", "new")
    game.exchange(3, 1)
    game.do("showdown")
    game.do("undo")
    game.do("undo")
    game.do("place", seat=3, piece="1", correct=True)
    game.exchange(3, 1)
    assert hands(game) == ["2", "3", "1"]


def test_a_tag_that_was_named_and_never_played_is_a_secret_in_later_deals():
    game = Game(3)
    game.lay("4", "new")
    game.do("place", seat=2, piece="12")
    game.clear()
    game.wait(5)
    game.deal("7", "8", "9")
    game.do("showdown")
    game.deal("2", "new", "3")
    with pytest.raises(NotNowError, match="No dealt piece was entered"):
        game.do("place", seat=2, piece="12", correct=True)
    assert hands(game) == ["2", "12", "3"]


@pytest.mark.parametrize("restart", [False, True])
def test_a_correction_in_mid_deal_outlasts_the_undo_of_an_earlier_fine(restart):
    game = Game(3)
    game.do("adjust", seat=1, tokens=-1)
    game.deal("7", "8", "9")
    game.do("undo")
    game.deal("4", "new")
    game.do("place", seat=2, piece="12")
    game.do("place", seat=2, piece="1", correct=True)
    game.do("undo")
    if restart:
        game.restart()
    game.put("6", 3)
    assert hands(game) == ["4", "1", "6"]


def test_a_name_goes_with_its_deal_when_that_is_undone():
    game = Game(3)
    game.lay("4", "new")
    game.do("place", seat=2, piece="12")
    game.put("6", 3)
    game.do("undo")
    game.deal("new", "8", "9")
    game.wait(2)
    assert game.prompt == ("unknown", 1)
