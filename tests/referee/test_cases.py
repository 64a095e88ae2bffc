"""Recordings of simulated people whose manners the simulator was not written from. Nobody answers in them."""

import json
from pathlib import Path

import pytest

from controller.rules import Library
from controller.table.playback import Playback
from firmware_bridge.recordings import read_recording

CASES = Path(__file__).parents[1] / "cases"
TOKENS = json.loads((CASES / "tokens.json").read_text(encoding="utf-8"))


def played(name, hook=lambda table, entry: None):
    """The tokens after each round, and the topics of the prompts."""
    header, entries = read_recording(CASES / f"{name}.jsonl.gz")
    tokens, topics = {}, set()

    def note(ms, view):
        topics.update([view["prompt"]["topic"]] if view["prompt"] else [])
        if view["phase"] == "showdown":
            tokens[view["round"]] = [seat["tokens"] for seat in view["seats"]]

    playback = Playback(header, Library.shipped(), note)
    for entry in entries:
        hook(playback.table, entry)
        playback.play(entry)
    playback.finish()
    return list(tokens.values()), topics


def answering(topic, reply):
    def hook(table, entry):
        if table.view["prompt"] and table.view["prompt"]["topic"] == topic:
            table.command(reply(table.view), table.now)

    return hook


@pytest.mark.parametrize("name", sorted(TOKENS.keys() - {"spoken-dragoon"}))
def test_the_tokens_are_right_after_every_round(name):
    assert played(name)[0][:3] == TOKENS[name]


def test_a_curious_dealer_is_asked_nothing():
    assert played("curious-dealer")[1] == set()


def test_a_piece_that_is_raked_over_the_next_pad_is_no_move():
    assert played("raked-over-next-pad") == ([[2, 3, 3, 3]], set())


def test_an_offer_that_a_bank_card_garbles_is_asked_about():
    assert played("bank-card-and-offer") == ([], {"garbled", "press"})
    assert played("bank-card-and-offer", answering("press", lambda _: {"do": "swap", "seat": 1}))[0] == [
        [2, 3, 2, 3]
    ]


def test_a_spoken_dragoon_is_asked_about():
    hook = answering("challenged", lambda view: {"do": "answer", "yes": view["round"] == 2})
    assert played("spoken-dragoon", hook)[0][:3] == TOKENS["spoken-dragoon"]
