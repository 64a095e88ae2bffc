"""Whole evenings in a browser, from the first page of a plain `serve`."""

import json
import re
import subprocess
import sys
import urllib.request
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, assert_accessible, visiting
from tests.live import CHECKOUT, PIN

TWELVE = ["Ada", "Bo", "Cy", "Dag", "Eirik", "Frøya", "Gudrun", "Håkon", "Ingrid", "Jon", "Kari", "<b>Liv"]


class Served:
    """`gnav-table serve` with no layout, in its own process."""

    def __init__(self, data):
        self.data, self.port = data, "0"

    def start(self):
        flags = ["--data", self.data, "--port", self.port, "--pin", PIN]
        command = [sys.executable, "-m", "controller", "serve", *flags]
        self.process = subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.PIPE, text=True)
        self.address, self.port = re.search(r"http://[\d.]+:(\d+)", self.process.stdout.readline()).group(
            0, 1
        )

    def kill(self):
        with self.process:
            self.process.kill()

    def get(self, path):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.address + path) as answer:
            return json.load(answer)


@pytest.fixture
def served(tmp_path):
    served = Served(tmp_path)
    served.start()
    yield served
    served.kill()


@pytest.fixture
def new_page(browser):
    with ExitStack() as stack:
        yield lambda *size: stack.enter_context(visiting(browser, *size, reduced_motion="reduce"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose_a_real_set(host, served):
    host.goto(served.address)
    expect(host.locator("#ways nav b")).to_have_text(
        ["Play on the screen", "Keep the score of a real set", "Set up an RFID table"]
    )
    expect(host.locator("#ways")).to_contain_text("--host 0.0.0.0")
    host.get_by_role("link", name="Keep the score of a real set").click()
    host.get_by_label("PIN").fill(PIN)
    host.keyboard.press("Enter")
    expect(host.get_by_text("Keep the score: you tap who loses each round.")).to_be_visible()


def test_twelve_play_a_game_with_one_scorekeeper(served, new_page):
    host, tv = new_page(PHONE), new_page({"width": 1280, "height": 720})
    tv.goto(served.address)
    expect(tv.locator("#ways")).to_be_visible()
    assert_accessible(tv)
    choose_a_real_set(host, served)
    expect(tv.locator("#chair")).to_have_count(0)
    for seat, name in enumerate(TWELVE, 1):
        host.get_by_label(f"Name at seat {seat}", exact=True).fill(name)
    host.get_by_label("Tokens each").fill("1")
    host.get_by_label("Tokens at seat 1", exact=True).fill("2")
    press(host, "Start the game")
    expect(tv.locator(".status")).to_have_text("<b>Liv deals.")

    def tap(*names):
        for name in names:
            host.locator("#losers button", has_text=name).click()

    def lose(*names):
        tap(*names)
        press(host, f"Confirm: {', '.join(names)}")

    tv.mouse.click(900, 500)  # A browser is silent until it has been touched.
    with tv.expect_request("**/sounds/nb/dragoon"):
        press(host, "Dragonen")
        tap("Ada")
    expect(tv.locator(".cry")).to_contain_text("Hugg av!")
    expect(tv.locator(".cry img")).to_have_attribute("src", re.compile("dragoon"))
    expect(tv.locator(".story")).to_contain_text("Ada pays 1 for challenging the Dragoon.")
    expect(host.locator("body")).to_have_attribute("aria-busy", "false")
    assert_accessible(host)
    lose("Cy")
    expect(tv.locator(".story")).to_contain_text("Cy is out.")
    expect(tv.locator(".status")).to_have_text("Ada deals.")

    press(host, "Undo")
    expect(host.locator("#confirm")).to_contain_text("Cy comes back into the game.")
    press(host, "Yes")
    expect(tv.locator(".seat.out")).to_have_count(0)
    lose("Bo")
    for losers in (TWELVE[2:5], TWELVE[5:8], TWELVE[8:]):
        expect(host.locator("#lose")).to_have_text("Nobody loses")
        assert served.get("/healthz")["ok"]
        lose(*losers)
    expect(tv.locator(".status")).to_have_text("Ada wins!")
    expect(tv.locator(".seat.fault, #warnings p")).to_have_count(0)

    tv.goto(served.address + "/games/1")
    expect(tv.locator("#round")).to_contain_text("of 4")
    expect(tv.locator(".story")).to_contain_text("loses the round")
    tv.goto(served.address + "/standings")
    expect(tv.locator("tbody tr").first).to_contain_text("Ada")

    host.goto(served.address)
    host.get_by_role("link", name="Play on the screen").click()
    expect(host.get_by_role("button", name="Sit down")).to_be_visible()


def test_a_scorekeeper_fines_a_holder_and_takes_a_last_chance(tmp_path, request, new_page):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/ours.toml").write_text(
        'name = "ours"\nextends = "vogelspiel"\ntokens = 1\nlast_chance = "everyone"\n'
    )
    host = new_page(PHONE)
    choose_a_real_set(host, request.getfixturevalue("served"))
    host.locator("#rules").select_option("ours")
    for seat, name in enumerate(TWELVE[:3], 1):
        host.get_by_label(f"Name at seat {seat}", exact=True).fill(name)
    press(host, "Start the game")
    press(host, "Deller → Einkerth")
    ada, bo = (host.locator("#losers button", has_text=name) for name in TWELVE[:2])
    ada.click()
    bo.click()
    expect(host.locator("#losers .marks")).to_have_text(["Last chance", "Last chance", "Dealer"])
    host.locator("#seats button", has_text="Bo").click()
    press(host, "Take a token")
    expect(bo).not_to_contain_text("Last chance")
    ada.click()
    press(host, "Confirm: Ada")
    expect(host.locator("#result")).to_contain_text("Cy wins!")


def test_five_play_on_five_phones_through_a_restart(served, new_page):
    host = new_page(PHONE)
    choose_a_real_set(host, served)
    phones = ada, bo, cy, dag, eirik = [new_page(PHONE) for _ in range(5)]
    for seat, phone in reversed(list(enumerate(phones, 1))):
        phone.goto(served.address + "/join")
        phone.get_by_label("Your name").fill(TWELVE[seat - 1])
        press(phone, f"{seat} Free")
        expect(phone.locator("#room-hint")).to_contain_text(f"You have seat {seat}.")
    assert_accessible(ada)
    expect(host.get_by_label("Name at seat 1", exact=True)).to_have_value("Ada")
    expect(host.get_by_label("Referee in full")).to_be_checked()
    host.get_by_label("Tokens each").fill("1")
    press(host, "Start the game")

    def tap(phone, piece):
        phone.locator(f'#pieces [value="{piece}"]').click()
        expect(phone.locator(f'#looked [data-piece="{piece}"]')).to_be_visible()

    def move(phone, name):
        expect(phone.locator("#looked .medallion")).to_have_count(0)  # The piece has gone from the screen.
        phone.locator(f"#{name}").click()

    expect(ada.locator("#pieces button")).to_have_count(21)
    assert_accessible(ada)
    for phone, piece in zip(phones, ["owl", "12", "dragoon", "9", "3"], strict=True):
        tap(phone, piece)
    press(bo, "I tapped the wrong piece")
    tap(bo, "7")
    move(ada, "swap")
    expect(bo.locator("#need")).to_contain_text("Ada swaps with Bo.")

    served.kill()
    expect(bo.locator("#connection")).not_to_be_empty()
    served.start()
    dag.reload()
    expect(bo.locator("#connection")).to_be_empty()
    expect(cy.locator("#swap")).to_be_disabled()
    move(bo, "swap")
    expect(dag.locator(".cry")).to_contain_text("Hugg av!")
    expect(dag.locator('.board .medallion:not([data-piece="dragoon"])')).to_have_count(0)
    move(dag, "stand")
    move(eirik, "swap")
    tap(eirik, "4")
    expect(bo.locator("#need")).to_have_text("You are out")
    view = served.get("/api/v1/table")
    assert [seat["piece"] for seat in view["seats"]] == ["7", "owl", "dragoon", "9", "4"]
    assert [event for event in view["events"] if event["kind"] == "console"] == []

    # Eirik's battery runs out, so he uses the host's phone. The Fool drags the next lowest down with it.
    host.get_by_label("PIN").fill(PIN)
    host.keyboard.press("Enter")
    host.locator("#seats button", has_text="Eirik").click()
    press(host, "Free the seat from its phone")
    expect(eirik.locator("#ring")).to_be_visible()
    press(host, "Enter the piece of Eirik")
    host.locator("#pieces").get_by_role("button", name="Narren").click()
    for phone, piece in ((ada, "12"), (cy, "2"), (dag, "2")):
        tap(phone, piece)
    move(cy, "stand")
    move(dag, "stand")
    expect(host.locator("#mover")).to_contain_text("Eirik")
    press(host, "Stand")
    move(ada, "stand")
    expect(cy.locator(".status")).to_have_text("Ada wins!")


def test_a_latecomer_is_told_where_things_stand(served, new_page):
    host, phone = new_page(PHONE), new_page(PHONE)
    choose_a_real_set(host, served)
    for seat, name in enumerate(TWELVE[:3], 1):
        host.get_by_label(f"Name at seat {seat}", exact=True).fill(name)
    press(host, "Start the game")
    phone.goto(served.address + "/join")
    expect(phone.locator("#room-hint")).to_contain_text("A game is under way.")
    phone.get_by_label("Your name").fill("Dag")
    press(phone, "4 Free")
    expect(phone.locator("#room-hint")).to_have_text("The host has been asked to let you in.")
    press(host, "Send away")
    expect(phone.locator("#room-refusal")).to_have_text("The host has freed your seat.")
    press(phone, "4 Free")
    press(phone, "Give up my seat")
    expect(phone.locator("#room-hint")).to_contain_text("A game is under way.")
    expect(phone.locator("#room-refusal")).to_be_empty()
