"""Simulated games in which several rare things come together. `gnav-table simulate` tells each in full."""

import pytest

from controller.simulation import testbed
from controller.simulation.campaign import Campaign

# The campaign, the game's number, and its rounds up to the hard one.
GAMES = {
    "an outage falls on a touch for a failed reader": (Campaign(21), 765, 9),
    "pieces are put back anyhow, and one is left standing": (Campaign(21), 1029, 3),
    "a piece is named for a seat that seemed to have another": (Campaign(21), 1618, 10),
    "both lift their pieces from an offer that was barely read": (Campaign(21), 1807, 11),
    "a restart falls between a broken deal and the next": (Campaign(21), 1837, 3),
    "the second piece on a pad belongs to a seat whose reader dies": (Campaign(26), 798, 1),
    "a deal begins with the challenger's piece on the refuser's pad": (Campaign(27, 4), 230, 6),
    "a move is taken for an answer, and the answer for a move": (Campaign(27, 4), 425, 2),
    "the bag's piece seems dealt, and the dealt one drawn": (Campaign(28, 4, manners="tuning"), 68, 5),
    "a pad blinks as a wrong move is accepted": (Campaign(28, 4, manners="tuning"), 140, 5),
    "a whole round is played past a question": (Campaign(28, 4, manners="tuning"), 299, 5),
    "the hub falls silent after a deal is broken off": (Campaign(31, 3), 700, 1),
    "the question changes as it is answered": (Campaign(31, 3), 1620, 3),
    "a touch is repeated beside a piece left standing": (Campaign(32, 5), 469, 5),
    "two players fidget while a question shows": (Campaign(33, 6), 99, 10),
    "the bag is put down after the last round": (Campaign(34, 5, manners="tuning"), 200, 3),
    "a piece is left standing through a restart": (Campaign(35, 2), 404, 3),
    "a brief offer is long on its way home": (Campaign(35, 2), 4410, 2),
    "a piece is put back on another pad, and left standing": (Campaign(36, 4), 1440, 9),
    "a question comes back whenever another shows": (Campaign(103, manners="never-looks+heap"), 403, 17),
    "a draw for a tie is named, and found after a restart": (Campaign(101), 947, 1),
    "people say yes from the next deal, with the drawn piece left standing": (Campaign(111), 2739, 8),
    "an unlikely deal lies ready in an open round": (Campaign(201, 2), 1904, 4),
    "a card holds up a round until it is taken off": (Campaign(203, 5, manners="card-on-a-pad"), 74, 4),
}


@pytest.mark.parametrize("name", GAMES)
def test_no_wrong_ruling_and_no_stall(name):
    campaign, number, rounds = GAMES[name]
    outcome = campaign.play(testbed.Testbed, rounds, number)
    assert [finding for finding in outcome.findings if finding.kind != "needless prompt"] == []
