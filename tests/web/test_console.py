"""The console and the shared scripts in Chromium, on a phone, in front of a table that only keeps notes."""

import pytest
from flask import Blueprint, request
from playwright.sync_api import expect

from tests.browser import PHONE, assert_accessible, log_in, serving, stop_the_clock, visiting
from tests.web.fakes import PIN, playing, prompt, seated
from web_display.app import create_app
from web_display.contract.services import NotNowError, StuckError
from web_display.contract.words import phrase, say

COMMANDS = "**/api/v1/commands"


@pytest.fixture
def address(app):
    with serving(app) as address:
        yield address


@pytest.fixture
def page(browser, address):
    with visiting(browser, PHONE) as page:
        log_in(page, address, PIN)
        yield page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sent(page, *presses):
    """Press these buttons, and return the command that the last one sent, without its id."""
    with page.expect_response(COMMANDS) as answer:
        for name in presses:
            (
                page.locator(f".seat[value='{name}']") if isinstance(name, int) else button(page, name)
            ).last.press("Enter")
            if name in ("Undo", "Redeal"):
                expect(page.locator("#confirm")).to_be_visible()
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    command = answer.value.request.post_data_json
    assert command.pop("id")
    return command


def test_a_set_up_is_remembered_and_the_rematch_follows_the_players(page, table):
    page.locator("#rules").select_option("vogelspiel-pichler")
    expect(page.locator("#ranking li").first).to_have_text("Pfeiff")
    button(page, "Start the game").click()
    expect(page.get_by_text("Enter at least two names.")).to_be_visible()
    page.get_by_label("Name at seat 1").click()
    page.keyboard.type("Ada\n<b>Bo\n\nCy\n")
    page.get_by_label("Tokens at seat 2").fill("8")
    page.locator("#dealer").select_option("2")
    page.get_by_text("House rules").click()
    page.locator("[name=option-rounds]").fill("5")
    page.get_by_label("Guided").check()
    assert_accessible(page)
    page.reload()
    start = {"do": "start", "rules": "vogelspiel-pichler", "pace": "guided", "options": {"rounds": 5}}
    table.view = table.view | {"game": 1}
    players = {"players": {"1": "Ada", "2": "<b>Bo", "4": "Cy"}, "tokens": {"1": 6, "2": 8, "4": 6}}
    assert sent(page, "Start the game") == start | players | {"dealer": 2}

    table.show(phase="finished", rules="vogelspiel-pichler", pace="guided", seats=seated("<b>Bo", "Di"))
    players = {"players": {"1": "<b>Bo", "2": "Di"}, "tokens": {"1": 8, "2": 6}}
    assert sent(page, "Rematch", "Yes") == start | players
    assert_accessible(page)


def test_a_rematch_of_another_phones_game_is_looked_over_first(page, table):
    table.show(**playing("Ada", "Bo") | {"phase": "finished", "rules": "kille"})
    button(page, "Rematch").click()
    expect(page.locator("#rules")).to_be_focused()
    assert sent(page, "Start the game")["players"] == {"1": "Ada", "2": "Bo"}
    assert [command["rules"] for command in table.commands] == ["kille"]


def test_the_clubs_names_and_estimate_are_shown(browser, table):
    club = Blueprint("club", __name__, url_prefix="/api/v1/club")
    club.add_url_rule("/names", "names", lambda: {"names": ["Åse"]})
    club.add_url_rule(
        "/estimate", "estimate", lambda: {"rounds": int(request.args["players"]) * 4, "minutes": 9}
    )
    with serving(create_app(table, pin=PIN, blueprints=[club])) as address, visiting(browser, PHONE) as page:
        log_in(page, address, PIN)
        page.get_by_label("Name at seat 1").fill("Ada")
        page.get_by_label("Name at seat 2").fill("Bo")
        expect(page.locator("#estimate")).to_have_text("Rounds: about 8. Time: about 9 min.")
        expect(page.locator("#known-names option")).to_have_text("Åse")


def test_every_command_can_be_given_by_keyboard(page, table):
    table.show(**playing("Ada", "Bo", "Cy"), redeal_offered=True)
    table.show(prompt=prompt("question", "round-over", [], "Is the round over?"))
    expect(page.locator("#prompt")).to_be_visible()
    assert_accessible(page)
    now = {"if_version": 2}
    assert sent(page, "Stand") == {"do": "stand", "seat": 1} | now
    assert sent(page, "Swap") == {"do": "swap", "seat": 1} | now
    assert sent(page, "Yes") == {"do": "answer", "yes": True} | now
    assert sent(page, "No") == {"do": "answer", "yes": False} | now
    assert sent(page, "Undo", "Yes") == {"do": "undo"} | now
    assert sent(page, "Redeal", "Yes") == {"do": "redeal"} | now
    table.show(prompt=prompt("fault", "blind-deal", [3], "Seat 3 cannot be read."), redeal_offered=False)
    assert sent(page, "Enter the piece of Cy", "Katten") == {"do": "place", "seat": 3, "piece": "cat"}
    expect(page.locator("#pieces")).to_be_empty()
    now = {"if_version": 3}
    assert sent(page, "Showdown", "Yes") == {"do": "showdown"} | now
    assert sent(page, 2, "Take a token") == {"do": "adjust", "seat": 2, "tokens": -1}
    assert sent(page, 2, "Give a token") == {"do": "adjust", "seat": 2, "tokens": 1}
    assert sent(page, 2, "Move") == {"do": "move", "seat": 2, "to": 4}
    assert sent(page, 2, "Leave the game", "Yes") == {"do": "leave", "seat": 2}
    page.locator(".seat").first.click()
    page.locator("#new-name").fill("Adele")
    assert_accessible(page)
    assert sent(page, "Rename") == {"do": "rename", "seat": 1, "name": "Adele"}
    page.locator("#join").click()
    page.keyboard.type("Di")
    assert sent(page, "Add a player") == {"do": "join", "seat": 4, "name": "Di", "tokens": 3}
    table.show(phase="showdown", prompt=None)
    expect(page.locator("#deal")).to_be_enabled()
    assert sent(page, "Take the deal") == {"do": "deal", "if_version": 4}
    assert sent(page, "Pause") == {"do": "pause"}
    table.show(paused=True)
    assert sent(page, "Resume") == {"do": "resume"}
    button(page, "Abandon the game").click()
    page.keyboard.press("Enter")  # the safe answer has the focus
    assert sent(page, "Abandon the game", "Yes") == {"do": "abandon"}
    assert [command["do"] for command in table.commands].count("abandon") == 1
    assert len({command["id"] for command in table.commands}) == len(table.commands)


def test_the_piece_of_a_player_who_is_moving_is_entered_for_the_new_seat(page, table):
    ada, bo = seated("Ada", "Bo")
    table.show(**playing("Ada", "Bo") | {"phase": "showdown", "seats": [ada, bo | {"moving_to": 6}]})
    table.show(prompt=prompt("fault", "blind-deal", [6], "Seat 6 cannot be read."))
    expect(page.locator(".seat.wanted")).to_contain_text("Moves to seat 6")
    assert sent(page, "Enter the piece of Bo", "Katten") == {"do": "place", "seat": 6, "piece": "cat"}
    assert sent(page, 2, "Enter a piece", "Katten") == {"do": "place", "seat": 6, "piece": "cat"}


def test_a_pad_with_an_unknown_tag_is_not_called_empty(page, table):
    table.show(**playing("Ada", "Bo") | {"seats": [seat | {"pad": "empty"} for seat in seated("Ada", "Bo")]})
    table.show(prompt=prompt("fault", "unknown", [2], "What lies at seat 2?"))
    expect(page.locator(".seat .marks")).to_have_text(["In turn · Pad empty", "Needed · Dealer"])


def test_a_long_line_can_still_be_read_after_the_next_move_and_moves_no_button(page, table):
    long = "Nobody answered, so the table assumed that seat 2 swapped last round."
    table.show(**playing("Ada", "Bo"))
    expect(button(page, "Stand")).to_be_enabled()
    before = button(page, "Showdown").bounding_box()
    table.show(events=[{"kind": "console", "message": say(text)} for text in (long, long, "Ada stands.")])
    line = page.locator("#events li").nth(1)
    expect(line).to_be_in_viewport(ratio=0.99)
    assert line.evaluate("line => line.scrollWidth <= line.clientWidth")
    assert button(page, "Showdown").bounding_box() == before


def test_a_press_is_for_the_view_that_was_showing_when_the_finger_went_down(page, table):
    table.show(**playing("Ada", "Bo", "Cy"))
    button(page, "Swap").hover()
    page.mouse.down()
    table.show(turn=2, facing=3)
    table.errors.append(NotNowError("The game has moved on."))
    expect(page.locator("#mover")).to_contain_text("Bo (seat 2)")
    page.mouse.up()
    expect(page.get_by_text("The game has moved on.")).to_be_visible()
    assert [(command["seat"], command["if_version"]) for command in table.commands] == [(1, 1)]


def test_a_double_tap_is_one_command(browser, address, table):
    table.show(**playing("Ada", "Bo"))
    with visiting(browser, PHONE) as page:
        stop_the_clock(page)
        log_in(page, address, PIN)
        with page.expect_response(COMMANDS) as answer:
            button(page, "Stand").click()
        answer.value.body()
        box = button(page, "Stand").bounding_box()
        page.mouse.click(box["x"] + 30, box["y"] + 30)
        page.clock.resume()
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
        sent(page, "Pause")
    assert [command["do"] for command in table.commands] == ["stand", "pause"]


def test_a_command_that_may_not_have_been_heard_is_sent_again_with_its_id(page, table):
    table.show(**playing("Ada", "Bo"))
    table.errors.append(StuckError("No answer."))
    with page.expect_response(lambda answer: answer.url.endswith("/commands") and answer.ok):
        button(page, "Stand").click()
    first, second = table.commands
    assert first == second


def test_the_console_says_when_the_table_is_gone_and_asks_for_the_pin_after_a_restart(browser, table):
    with visiting(browser, PHONE) as page:
        with serving(create_app(table, pin=PIN)) as address:
            log_in(page, address, PIN)
            expect(page.locator("#setup")).to_be_visible()
        expect(page.locator("#offline")).to_contain_text("No connection")
        with serving(create_app(table, pin=PIN), int(address.rpartition(":")[2])):
            expect(page.locator("#pin")).to_be_visible()
            assert_accessible(page)


FOLLOW = """async () => {
    window.heard = [];
    (await import("/static/js/live.js")).follow((view) => heard.push(view.version), (up) => heard.push(up));
}"""


def heard(page, *things):
    page.wait_for_function("(count) => heard.length >= count", arg=len(things))
    assert page.evaluate("heard") == list(things)


def test_a_page_that_is_refused_a_stream_polls(browser, address, table):
    with visiting(browser) as page:
        page.route("**/api/v1/events", lambda route: route.fulfill(status=429, body="{}"))
        page.goto(address + "/rules")
        page.evaluate(FOLLOW)
        heard(page, True, 0)
        table.show()
        heard(page, True, 0, 1)


def test_a_stream_that_goes_silent_is_given_up_and_opened_again(browser, address, table):
    with visiting(browser) as page:
        page.clock.install()
        page.goto(address + "/rules")
        page.evaluate(FOLLOW)
        heard(page, True, 0)
        for _ in range(20):
            table.show()
        heard(page, True, *range(21))
        page.clock.fast_forward(11_000)
        heard(page, True, *range(21), False, True)


@pytest.mark.usefixtures("little_german")
def test_scripts_speak_the_pages_language_and_rule_pages_are_accessible(browser, address):
    message = say("{name} shows {piece}.", name=["{piece}", "$&"], piece=phrase("the Cat"))
    with visiting(browser, PHONE, locale="de-AT") as page:
        for path in ("/nothing", "/rules", "/rules/cuccu"):
            page.goto(address + path)
            assert_accessible(page)
        told = page.evaluate(
            "async (message) => (await import('/static/js/words.js')).tell(message)", message
        )
    assert told == "Die Katze wird von {piece}, $& gezeigt."


def test_the_dealers_move_is_not_offered_while_it_would_answer_a_question(page, table):
    table.show(**playing("Ada", "Bo") | {"turn": 2, "facing": None})
    expect(button(page, "Swap")).to_be_enabled()
    table.show(prompt=prompt("question", "was-draw", [2], "Did Bo draw?"))
    expect(button(page, "Yes")).to_be_enabled()
    expect(button(page, "Stand")).to_be_disabled()
    expect(button(page, "Swap")).to_be_disabled()
