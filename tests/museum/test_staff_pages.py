"""The real server in a browser: a visitor with one piece, a curator, a guide, and the staff."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from controller.cli.assembly import virtual_table
from controller.journal import Journal
from controller.rules import Library
from tests.browser import PHONE, assert_accessible, log_in, visiting
from tests.games import uid
from tests.live import PIN, LiveTable, eventually
from tests.museum.media import picture, recording
from tests.museum.test_pages import screen_only
from tests.museum.test_screens import WITH_PIN, elsewhere
from web_display.app import create_app

ALERTS = Path(__file__).parents[2] / "docs" / "examples" / "alerts.yml"
MARKUP = "<b>Vår</b> katt & <script>alert(1)</script>"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """The Owl has walked off."""
    folder = tmp_path_factory.mktemp("museum")
    (folder / "data").mkdir()
    (folder / "data" / "museum.json").write_text(json.dumps({"museum": 1, "walked_off": [uid("owl")]}))
    with LiveTable(folder, flags=("--pin", PIN, "--museum")) as table:
        yield table
    assert "ERROR" not in table.output


@pytest.fixture
def screen(browser, table):
    """The room's screen, during the show."""
    table.clear()
    table.get("/referee/museum/guide", b'{"do": "end"}', PIN)
    with visiting(browser, {"width": 1280, "height": 720}, reduced_motion="reduce") as page:
        page.goto(table.address)
        expect(page.locator("main")).to_have_attribute("data-mode", "show")
        yield page


@pytest.fixture
def phone(browser):
    with visiting(browser, PHONE, reduced_motion="reduce") as page:
        yield page


def test_a_visitor_with_one_piece_and_a_minute_hears_its_story_and_plays_it(table, screen):
    began = table.top.seq
    with screen.expect_request(re.compile("/sounds/nb/cat")):
        table.put("cat", 4)
    for words in ("Katten", "the Cat", "Kiss, bytt om!", "It ranks 3 of 21", "named after the Cat"):
        expect(screen.locator("#story")).to_contain_text(words)
    assert table.get("/api/v1/museum")[1]["object"].items() >= {"piece": "cat", "seat": 4}.items()
    screen.get_by_role("button", name="the Owl").click()
    expect(screen.locator("#lesson")).to_contain_text("Whoever has the Owl asks to swap it for the Cat.")
    expect(screen.locator("#invitation")).to_contain_text("Press a button")
    table.press(4, "stand")
    table.wait(1.5)
    table.press(4, "stand")
    expect(screen.locator("#lesson")).to_contain_text("Your turn! You have the Cat.")
    table.wait(0.7)
    table.press(4, "stand")
    expect(screen.locator(".scene")).to_contain_text("Eirik stands.")
    assert (table.top.seq - began) / 20 < 60  # in the hub's sweeps, which a busy machine slows down too


def test_a_guide_stages_a_call_and_plays_with_open_hands(table, screen, phone):
    log_in(phone, table.address, PIN, "/referee/museum/guide")
    phone.get_by_role("button", name="Show the Cat").click()
    assert_accessible(phone)
    expect(screen.locator(".scene .cry")).to_contain_text("Kiss, bytt om!")
    expect(screen.locator(".seat .medallion")).to_have_count(4)
    expect(phone.locator("#now")).to_contain_text("Kiss, bytt om!")
    phone.get_by_role("checkbox", name="4").uncheck()
    phone.get_by_role("button", name="Start the game").click()
    table.lay("3", "7", "horse")
    expect(screen.locator(".seat .medallion")).to_have_count(3)
    phone.get_by_role("button", name="Stand").click()
    expect(screen.locator("#lesson")).to_contain_text("Bjørn, your turn!")


def test_a_missing_piece_is_replaced_from_its_link(table, screen):
    log_in(screen, table.address, PIN, "/referee/museum")
    screen.get_by_role("link", name="Replace it").click()
    expect(screen.locator("#instruction")).to_contain_text("Set each Uglen on a pad")
    table.wait(0.5)  # What a pad reads in its first sweeps was left lying there.
    table.lay("owl'", "a new owl")
    expect(screen.locator("#instruction")).to_contain_text("To check a piece")
    screen.locator("#stop").click()
    expect(screen.locator("#begin")).to_be_visible()
    screen.goto(table.address + "/referee/museum")
    expect(screen.locator("main")).to_contain_text("No piece seems to be missing.")
    eventually(lambda: table.get("/api/v1/museum")[1]["mode"] == "show")


def test_a_curators_change_survives_a_backup_and_a_restore(table, screen, phone, tmp_path):
    def choose(label, name, file):
        phone.get_by_label(label).first.set_input_files({"name": name, "mimeType": "", "buffer": file.read()})

    log_in(phone, table.address, PIN, "/referee/museum/edit")
    assert_accessible(phone)
    phone.get_by_role("link", name="Katten").click()
    phone.locator("[name='text.en']").fill(MARKUP)
    phone.locator("[name='alt.en']").fill("A red and blue cat")
    expect(phone.locator("#preview")).to_contain_text(MARKUP)
    phone.get_by_label("Photo").first.scroll_into_view_if_needed()
    (huge := tmp_path / "huge.jpg").write_bytes(bytes(21 << 20))
    phone.get_by_label("Photo").first.set_input_files(huge)
    expect(phone.get_by_text("The file is over the limit of 20 MiB.")).to_be_in_viewport()
    choose("Photo", "notes.jpg", recording())
    phone.get_by_role("button", name="Save").click()
    expect(phone.locator("#problem")).to_contain_text("not a whole JPEG")
    choose("Photo", "IMG_1.jpg", picture(turned=True))
    phone.locator("[name='audio.en']").set_input_files(
        {"name": "a.wav", "mimeType": "", "buffer": recording().read()}
    )
    phone.get_by_role("button", name="Save").click()
    expect(phone.locator("#saved")).to_contain_text("Saved.")
    expect(phone.locator("#saved")).to_be_in_viewport()
    assert_accessible(phone)
    phone.get_by_label("Deutsch").check()
    expect(phone.locator("#preview")).to_contain_text("Gnav ist nach der Katze benannt.")

    backup = table.get("/referee/backup/file", pin=PIN)[1]
    phone.on("dialog", lambda dialog: dialog.accept())
    with phone.expect_navigation():
        phone.get_by_role("button", name="Remove all").click()
    assert [path.name for path in (table.data / "exhibit").iterdir()] == ["exhibit.toml"]
    assert table.get("/referee/backup/file?anyway=1", backup, PIN)[0] == 200
    eventually(lambda: len(list((table.data / "exhibit").glob("cat-*"))) == 2)
    eventually(lambda: answers(table))
    screen.reload()
    table.wait(1)
    with screen.expect_request(re.compile(r"/museum/files/cat-en-\w+\.wav")):
        table.put("cat", 1)
        expect(screen.locator("#story")).to_contain_text(MARKUP)
    photo = screen.get_by_alt_text("A red and blue cat")
    expect(photo).to_have_js_property("naturalHeight", 40)


def answers(table):
    try:
        return table.get("/healthz")[1]["ok"]
    except OSError:
        return False


def test_metrics_tell_of_health_and_counts_and_of_no_name_or_piece(table):
    text = table.get("/metrics")[1].decode()
    values = {
        each.name: each.value for family in text_string_to_metric_families(text) for each in family.samples
    }
    assert (values["gnav_healthy"], values["gnav_hub_up"], values["gnav_museum_clock_set"]) == (1, 1, 1)
    assert set(re.findall(r"gnav_\w+", ALERTS.read_text())) <= values.keys()
    assert not re.search(rf"\b(cat|owl|Astrid|{uid('cat')})\b", text)


def test_a_table_that_is_no_museum_has_metrics_too():
    parts = virtual_table(Library.shipped(), Journal.in_memory())
    with parts.running():
        text = create_app(parts.loop, pin=PIN).test_client().get("/metrics").text
    assert ("\ngnav_game_under_way 0.0" in text, "gnav_museum" in text) == (True, False)


def test_the_editor_the_guide_and_the_counts_need_the_pin(tmp_path):
    with screen_only(tmp_path) as app:
        kiosk, phone = app.test_client(), elsewhere(app)
        for path in ("edit", "edit/pieces/cat", "guide"):
            assert [ask(f"/referee/museum/{path}").status_code for ask in (kiosk.get, kiosk.post)] == [
                401
            ] * 2
        assert [phone.post(f"/api/v1/museum/{path}").status_code for path in ("look/cat", "language/it")] == [
            401
        ] * 2
        assert phone.get("/referee/museum/counts.csv").status_code == 401
        counts = phone.get("/referee/museum/counts.csv?semicolons=1", headers=WITH_PIN).text
        assert counts.startswith("\ufeffdate;visitors;")
        for path, form in [
            ("edit", {"patience": "1", "monday.opens": "10:00"}),
            ("edit/cards/Å", {"title.en": "x"}),
        ]:
            assert phone.post(f"/referee/museum/{path}", data=form, headers=WITH_PIN).status_code == 400
        for order in ({"do": "fly"}, {"do": "play", "seats": [1]}, {"do": "stage", "piece": 5}):
            assert phone.post("/referee/museum/guide", json=order, headers=WITH_PIN).status_code == 400
