"""Recordings, through the real bridge and referee."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from controller.cli import main
from controller.table.recordings import KEPT_GAMES, GameRecordings
from firmware_bridge.recordings import Entry
from tests.games import Game, players, uid

EXAMPLES = Path(__file__).parents[1] / "examples"
TIDY = EXAMPLES / "tidy-4-guided.jsonl.gz"


def replay(path, *flags):
    return CliRunner().invoke(main, ["replay", str(path), *map(str, flags)])


def views_of(path):
    result = replay(path, "--json")
    assert result.exit_code == 0, result.output
    return [json.loads(line)["view"] for line in result.stdout.splitlines()]


@pytest.mark.parametrize("name", ["tidy-4-guided", "lively-6", "rowdy-20"])
def test_a_recording_gives_the_right_tokens_after_every_round(name):
    ends = [
        view for view in views_of(EXAMPLES / f"{name}.jsonl.gz") if view["phase"] in ("showdown", "finished")
    ]
    tokens = {view["round"]: [seat["tokens"] for seat in view["seats"]] for view in ends}
    assert list(tokens.values()) == json.loads((EXAMPLES / f"{name}.tokens.json").read_text())


def test_the_same_recording_always_prints_the_same_bytes():
    command = [sys.executable, "-m", "controller", "replay", EXAMPLES / "lively-6.jsonl.gz", "--json"]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second


def test_the_game_is_told_in_words():
    told = replay(TIDY).stdout
    assert "Round 5" in told
    assert "“Kiss, bytt om!” Player 4 shows the Cat, and refuses Player 3." in told
    assert told.count("Player 4 wins!") == 1


def test_a_recording_that_is_cut_off_goes_as_far_as_it_goes(tmp_path):
    cut = tmp_path / "cut.jsonl.gz"
    cut.write_bytes(TIDY.read_bytes()[:15_000])
    assert 1 < views_of(cut)[-1]["round"] < 5
    assert "cut off" in replay(cut).stderr


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ({"do": "dance"}, 2, "line 3: do: there is no command"),
        ({"do": "undo"}, 0, "line 3: the command was refused"),
    ],
)
def test_a_command_that_cannot_be_carried_out_is_named(tmp_path, command, status, words):
    lines = gzip.decompress(TIDY.read_bytes()).decode().splitlines()
    path = tmp_path / "odd.jsonl"
    path.write_text("\n".join([*lines[:2], json.dumps({"ms": 0, "command": command}), *lines[2:50]]))
    result = replay(path)
    assert (result.exit_code, words in result.stderr) == (status, True)


def test_a_shared_copy_has_no_real_uid_and_replays_the_same(tmp_path):
    copy = tmp_path / "copy.jsonl"
    replay(TIDY, "--share", copy)
    uids = json.loads(gzip.decompress(TIDY.read_bytes()).splitlines()[0])["pieces"]
    assert not any(real in copy.read_text() for real in uids)
    assert views_of(copy) == views_of(TIDY)


class RecordedGame(Game):
    """Everything that reaches the table is recorded, as the loop does."""

    def __init__(self, folder, seats):
        self.recordings = GameRecordings(folder)
        super().__init__(seats, start=False)

    def booted(self):
        self.recordings.attach(self.table, self.now)

    def hear(self, line):
        super().hear(line)
        self.recordings.write(Entry(self.now, line), self.table)
        self.recordings.flush()

    def command(self, command):
        view = super().command(command)
        self.recordings.write(Entry(self.now, command=command), self.table)
        return view


def course(views):
    """Each state of the game, leaving out what a restart changes."""
    states = [
        (v["round"], v["turn"], v["events"], [s["piece"] for s in v["seats"]]) for v in views if v["game"]
    ]
    return [state for state, before in zip(states, [None, *states], strict=False) if state != before]


def test_a_finished_games_recording_replays_it_through_a_restart_and_a_late_undo(tmp_path):
    game = RecordedGame(tmp_path, 3)
    game.wait(20)
    game.do("start", players=players([1, 2, 3]), tokens=1)
    game.deal("4", "5", "cat")
    game.exchange(1, 2)
    game.restart()
    game.offer(2, 3)
    game.wait(60)
    game.do("undo")
    game.do("showdown")
    game.deal("9", None, "8")
    game.press(1, "stand")
    assert game.view["winner"] == 1

    shared = tmp_path / "shared.jsonl"
    shared.write_text("".join(game.recordings.shared(1)))
    assert not any(tag.uid in shared.read_text() for tag in game.tags)
    assert course(views_of(shared)) == course(game.views)


def test_a_recording_that_begins_in_mid_round_has_what_was_yet_to_be_ruled_on(tmp_path):
    game = RecordedGame(tmp_path, 3)
    game.do("start", players=players([1, 2, 3]))
    game.deal("untagged", "5", "6")
    game.wait(2)
    game.do("place", seat=1, piece="4")
    game.put("bank card", 2)
    game.lift(1)
    game.press(3, "stand")  # It waits for seat 1's piece.
    game.recordings.forget(1)
    game.restart()
    game.put("untagged", 1)
    assert game.tokens == [2, 3, 3]

    shared = tmp_path / "shared.jsonl"
    shared.write_text("".join(game.recordings.shared(1)))
    assert not any(uid(tag) in shared.read_text() for tag in ("untagged", "bank card", "5"))
    assert course(views_of(shared))[-1] == course(game.views)[-1]


def test_a_game_on_a_table_whose_hub_was_already_silent_replays_too(tmp_path):
    game = RecordedGame(tmp_path, 2)
    game.top.unplugged = {hub.name for hub in game.top.layout.hubs}
    game.recordings = GameRecordings(tmp_path)
    game.restart()
    game.wait(2)
    game.do("start", players=players([1, 2]), tokens=1)
    game.do("place", seat=1, piece="4")
    game.do("place", seat=2, piece="5")
    game.do("showdown")
    (tmp_path / "shared.jsonl").write_text("".join(game.recordings.shared(1)))
    assert views_of(tmp_path / "shared.jsonl")[-1]["winner"] == 2


def test_only_the_latest_games_are_kept_as_recordings(tmp_path):
    game = RecordedGame(tmp_path, 2)
    for _ in range(KEPT_GAMES + 2):
        game.do("start", players=players([1, 2]))
        game.do("abandon")
    assert (len(list(tmp_path.iterdir())), game.recordings.shared(2)) == (KEPT_GAMES, None)
