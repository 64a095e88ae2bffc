"""How soon a plain move is shown, in the table's own time."""

import pytest

from tests.games import SWEEP_MS
from tests.referee.moments import dealt


def ms_until(game, shown):
    """From the first sweep that reads what has just been done."""
    for sweep in range(40):
        game.wait(SWEEP_MS / 1000)
        if shown():
            return sweep * SWEEP_MS
    return None


@pytest.fixture(params=[2, 3, 6])
def game(request):
    game = dealt(*["4", "dragoon", "6", "7", "8", "9"][: request.param])
    game.wait(3)
    return game


def test_a_press_is_shown_with_the_sweep_that_has_it(game):
    game.top.counts[1][1] += 1
    assert ms_until(game, lambda: game.calls) == 0


def test_an_offer_is_called_within_400_ms(game):
    game.lift(1)
    game.top.pads[2].append("4")
    assert ms_until(game, lambda: game.calls) <= 400


@pytest.mark.parametrize("seats", [2, 3, 6])
@pytest.mark.parametrize("gap", [0, 0.1, 0.5])
def test_an_exchange_is_shown_as_its_second_piece_settles(seats, gap):
    game = dealt(*["4", "5", "6", "7", "8", "9"][:seats])
    game.wait(3)
    game.lift(1, 2)
    game.top.pads[2].append("4")
    game.wait(gap)
    game.top.pads[1].append("5")
    assert ms_until(game, lambda: game.turn == 2) <= 2 * SWEEP_MS


def test_rival_stories_do_not_pile_up_over_a_long_round():
    game, rivals = dealt(*map(str, range(1, 13))), []
    for seat in range(1, 11, 2):
        mine, theirs = game.top.pads[seat][:], game.top.pads[seat + 1][:]
        game.lift(seat, seat + 1)
        game.top.pads |= {seat: theirs, seat + 1: mine}
        game.wait(0.2)
        game.press(seat + 1, "stand")
        rivals.append(len(game.table.referee.reader.beam.stories))
    assert (game.turn, max(rivals)) == (11, rivals[0])
