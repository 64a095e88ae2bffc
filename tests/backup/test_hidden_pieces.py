"""The console's backup is the same whatever the hidden pieces are, and keeps every round that was played."""

import json

import pytest

from controller.backup import TablePaths, write_backup
from controller.files.datafolder import DataFolder
from tests.backup.club import gnav, members, playing, table_at
from tests.games import players, uid


def download(data):
    with (data / "download").open("wb") as file:
        write_backup(TablePaths.of(DataFolder(data)), file, hide_pieces=True)
    return data / "download"


def in_play(game):
    game.exchange(game.turn, game.turn % 4 + 1)


def drawn(game):
    for _ in range(3):
        game.press(game.turn, "stand")
    game.press(game.turn, "swap")


def undone(game):
    game.do("undo")


def voided(game):
    game.do("redeal")


def paused(game):
    game.do("pause")


def abandoned(game):
    game.do("abandon")


def carried_into_the_next_game(game):
    game.do("abandon")
    game.do("start", players=players(range(1, 5)))
    game.do("deal")


@pytest.mark.parametrize("ending", ["showdown", "nobody ends the round", "first round"])
@pytest.mark.parametrize(
    "then", [in_play, drawn, undone, voided, paused, abandoned, carried_into_the_next_game]
)
def test_hidden_pieces_make_no_difference(tmp_path, ending, then):
    journals = []
    for name, hidden in (("a", ("5", "10", "2", "8")), ("b", ("12", "3", "11", "6"))):
        with playing(tmp_path / name) as game:
            if ending != "first round":
                game.deal("4", "7", "1", "9")
            if ending == "showdown":
                game.do("showdown")
            game.deal(*hidden)
            tokens = game.tokens
            then(game)
            rows = map(json.loads, members(download(tmp_path / name))["journal.jsonl"].splitlines())
            journals.append([row[:3] + row[4:] for row in rows])  # but for the time of day
    assert journals[0] == journals[1]
    assert gnav("restore", tmp_path / "b/download", "--data", tmp_path / "new").exit_code == 0
    restored = table_at(tmp_path / "new")
    assert restored.table.under_way == game.table.under_way
    assert restored.tokens == ([3] * 4 if then is carried_into_the_next_game else tokens)


def test_a_piece_named_for_a_failed_reader_is_left_out(tmp_path):
    with playing(tmp_path) as game:
        game.fail(2)
        game.do("place", seat=2, piece="owl")
    gnav("backup", tmp_path / "whole", "--data", tmp_path)
    whole, blind = (members(file)["journal.jsonl"] for file in (tmp_path / "whole", download(tmp_path)))
    assert (b"named" in whole, b"named" in blind) == (True, False)


def test_a_tag_named_for_the_next_deal_before_the_round_ended_is_left_out(tmp_path):
    with playing(tmp_path) as game:
        game.deal("4", "5", "6", "7")
        game.clear()
        game.wait(3)
        game.lay("new", "9", "10", "11")
        game.wait(5)
        game.do("place", seat=1, piece="8")
        game.wait(5)
    gnav("backup", tmp_path / "whole", "--data", tmp_path)
    whole, blind = (members(file)["journal.jsonl"] for file in (tmp_path / "whole", download(tmp_path)))
    assert (uid("new").encode() in whole, uid("new").encode() in blind) == (True, False)


def test_a_museums_counts_come_along_but_not_which_pieces_it_last_saw(club, tmp_path):
    counts = {"museum": 1, "days": [{"date": None, "visitors": 7}]}
    (club / "museum.json").write_text(json.dumps(counts | {"dealt": 4, "seen": {uid("owl"): 4}}))
    gnav("restore", download(club), "--data", tmp_path / "new")
    assert json.loads((tmp_path / "new/museum.json").read_text()) == counts


def test_between_rounds_nothing_is_left_out(tmp_path):
    with playing(tmp_path) as game:
        game.deal("4", "7", "1", "9")
        game.do("showdown")
        game.do("adjust", seat=1, tokens=-1, reason="late")
    gnav("backup", tmp_path / "whole", "--data", tmp_path)
    assert members(download(tmp_path))["journal.jsonl"] == members(tmp_path / "whole")["journal.jsonl"]


def test_a_game_restored_without_its_open_round_goes_on_from_the_next_deal(club, tmp_path):
    gnav("restore", download(club), "--data", tmp_path / "new")
    with playing(tmp_path / "new", start=False) as game:
        game.deal("12", "3", "11", "6")
        game.do("showdown")
    assert (game.view["round"], game.tokens) == (2, [3, 2, 2, 3])
