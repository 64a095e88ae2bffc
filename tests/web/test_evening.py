"""The console in front of the real table. No reader works, so the game is played from the phone alone."""

import pytest
from playwright.sync_api import expect

from controller.journal import Journal
from controller.rules import Library
from controller.table.loop import TableLoop
from hardware.layout import layout_from_data
from tests.browser import PHONE, assert_accessible, log_in, serving, visiting
from tests.web.fakes import PIN
from web_display.app import create_app


@pytest.fixture
def page(browser):
    hub = {"name": "a", "port": "auto", "seats": [1, 2, 3, 4]}
    layout = layout_from_data({"seats": 4, "hub": [hub]}, "table.toml")
    table = TableLoop(layout, [], Library.shipped(), Journal.in_memory())
    table.start()
    try:
        with serving(create_app(table, pin=PIN)) as address, visiting(browser, PHONE, has_touch=True) as page:
            log_in(page, address, PIN)
            yield page
    finally:
        table.stop()


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).last.tap()


def deal(page, **pieces):
    for name, piece in pieces.items():
        tap(page, f"Enter the piece of {name}", piece)
    expect(page.locator("#stand")).to_be_enabled()


def expect_tokens(page, *tokens):
    expect(page.locator(".seat .tokens")).to_have_text([str(count) for count in tokens])


def test_a_game_to_its_winner_and_the_rematch(page):
    for seat, name in enumerate(["Ada", "Bo", "Cy"], 1):
        page.get_by_label(f"Name at seat {seat}").fill(name)
    page.locator("#tokens").fill("1")
    page.get_by_label("Tokens at seat 2").fill("2")
    tap(page, "Start the game")

    deal(page, Ada="V", Bo="Dragonen", Cy="Uglen")
    expect(page.locator("#pieces")).to_be_empty()
    assert "Drago" not in page.locator("#play").inner_html() + page.locator("#place").inner_html()
    tap(page, "Swap")
    expect(page.locator("#events")).to_contain_text("Dragoon")
    expect_tokens(page, 0, 2, 1)
    tap(page, "Undo")
    expect_tokens(page, 1, 2, 1)
    expect(page.locator("#redeal-offer")).to_be_visible()
    assert_accessible(page)
    tap(page, "Redeal")

    deal(page, Ada="III", Bo="X", Cy="XII")
    tap(page, "Stand", "Stand", "Swap", "Enter the piece of Cy", "III")
    expect(page.locator("#result-text")).to_contain_text("Bo")
    tap(page, "Rematch")
    expect_tokens(page, 1, 2, 1)
    tap(page, "Abandon the game", "Yes")
    expect(page.locator("#result-text")).to_contain_text("abandoned")
