"""The real server, from its hubs' serial ports to a browser."""

import json
import re
import stat
import subprocess

from click.testing import CliRunner
from playwright.sync_api import expect

from controller.cli import main
from tests.browser import PHONE, assert_accessible, chromium, log_in, visiting
from tests.games import players, tags_of
from tests.live import PIN, LiveTable, eventually


def test_a_browser_sees_a_swap_a_call_an_elimination_and_a_winner(tmp_path):
    with LiveTable(tmp_path, 3) as table, chromium() as browser, visiting(browser) as page:
        page.goto(table.address)
        screen = page.locator("body")
        table.do("start", players=players([1, 2, 3]), tokens=1)
        table.deal("4", "2", "dragoon")
        table.exchange(1, 2)
        expect(screen).to_contain_text("Ada swaps with Bo")
        table.offer(2, 3)
        expect(screen).to_contain_text("Hugg av!")
        expect(screen).to_contain_text("Bo is out")
        expect(screen).to_contain_text("Cy wins")
        assert table.pieces == ["2", "4", "dragoon"]
        table.stop()
        expect(screen).to_contain_text(re.compile("connection", re.IGNORECASE), use_inner_text=True)


def test_after_a_kill_the_same_game_goes_on_and_its_recordings_replay(tmp_path):
    recording = tmp_path / "evening.jsonl.gz"
    with LiveTable(tmp_path, 3, ["--record", recording]) as table:
        pin = (table.data / "pin").read_text().strip()
        assert table.get("/api/v1/commands", b'{"do": "undo"}', PIN)[0] == 401
        table.do("start", pin, players=players([1, 2, 3]), options={"rounds": 1})
        table.deal("4", "2", "9")
        table.exchange(1, 2)
        before = eventually(lambda: table.turn == 2 and table.view)
        table.stop(kill=True)
        table.serve()
        assert {**table.view, "version": 0} == {**before, "version": 0}
        table.exchange(2, 3)
        table.do("stand", pin, seat=3)
        assert (table.pieces, table.tokens) == (["2", "9", "4"], [2, 3, 3])
        live = table.view
        assert table.stop() == 0

    assert table.output.count(pin) == 1
    assert not any(tag.uid in table.output for tag in tags_of())
    for path in [recording, *table.data.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    replayed = CliRunner().invoke(main, ["replay", str(recording), "--json"]).stdout.splitlines()
    assert {**json.loads(replayed[-1])["view"], "version": 0} == {**live, "version": 0}


def test_a_move_reaches_the_games_recording_with_no_command_and_no_stop(tmp_path):
    def recorded_turn():
        (part,) = (table.data / "recordings").iterdir()
        last = CliRunner().invoke(main, ["replay", str(part), "--json"]).stdout.splitlines()[-1]
        return json.loads(last)["view"]["turn"]

    with LiveTable(tmp_path, 3) as table:
        table.do("start", players=players([1, 2, 3]))
        table.deal("4", "2", "9")
        table.exchange(1, 2)
        assert eventually(lambda: recorded_turn() == 2)


def test_two_hubs_one_of_which_is_unplugged_and_comes_back(tmp_path):
    with LiveTable(tmp_path, 10) as table:
        table.do("start", players=players([1, 9, 10]), pace="guided")
        table.deal("4", *[None] * 7, "5", "6")
        eventually(lambda: b"L1 a 10000000*" in table.ports["a"].heard)
        table.ports["a"].send("G1 a 7F3A 1 1 -,0,0*00000000")
        table.ports["b"].unplug()
        eventually(lambda: table.prompt == ("reader", 9, 10))
        status, health = table.get("/healthz")
        assert (status, health["hubs"]["a"]["dropped"] >= 1) == (503, True)
        table.exchange(1, 9)
        table.ports["b"].plug_in()
        eventually(lambda: table.get("/healthz")[0] == 200 and table.prompt is None)
        assert table.turn == 9

        second = subprocess.run(
            [*table.command_line(), "--port", "0"], capture_output=True, text=True, timeout=60
        )
        assert (second.returncode, "another server" in second.stderr) == (2, True)


def test_an_idle_table_writes_nothing(tmp_path):
    def files():
        return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in table.data.rglob("*")}

    with LiveTable(tmp_path, 2) as table:
        table.do("start", players=players([1, 2]))
        table.deal("4", "5")
        eventually(lambda: table.phase == "playing")
        table.wait(0.5)
        before = files()
        table.draw(1, "4")
        table.wait(2)
        assert files() == before


def test_a_spoken_refusal_and_a_wrong_move_are_each_one_tap_in_the_console(tmp_path):
    with LiveTable(tmp_path) as table, chromium() as browser, visiting(browser, PHONE) as console:
        log_in(console, table.address, PIN)
        table.do("start", players=players([1, 2, 3, 4]))
        table.lay("2", "dragoon", "4", "9")
        table.exchange(1, 3)
        console.get_by_role("button", name="Let the pieces stay as they are").click()
        eventually(lambda: table.prompt is None)
        table.press(4, "stand")
        expect(console.locator("#prompt")).to_contain_text("Did seat 1 ask to swap")
        assert_accessible(console)
        console.get_by_role("button", name="Ada challenged").click()
        expect(console.locator(".seat .tokens")).to_have_text(["2", "3", "2", "3"])
