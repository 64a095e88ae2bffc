"""What the display says, moves and sounds as a game goes on."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, assert_accessible, serving, stop_the_clock, visiting
from tests.display import views
from tests.display.stage import Stage
from tests.display.views import event, then

# Notes every animation and every sound that the page starts.
SPY = """
window.moved = []; window.played = [];
const animate = Element.prototype.animate;
Element.prototype.animate = function (...given) {
  moved.push(this.className);
  return animate.apply(this, given);
};
HTMLMediaElement.prototype.play = async function () {
  played.push([new URL(this.src).pathname, this.volume]);
};
"""
LAPTOP = {"width": 1024, "height": 640}
SMALL = {"width": 640, "height": 480}


@pytest.fixture
def page(browser):
    with visiting(browser, SMALL) as page:
        page.add_init_script(SPY)
        yield page


def heard(page, count):
    page.wait_for_function("(count) => played.length >= count", arg=count)
    return page.evaluate("played")


def test_a_call_is_written_at_once_with_its_rule_then_acted_out_and_tidied_away(page, stage, address):
    stage.open(page, address, views.dealt())
    stage.show(views.chopped(views.dealt()), page)

    words = page.locator(".herald").inner_text()
    for sentence in [
        "Hugg av!",
        "Cut off!",
        "the challenger pays 1",
        "Ada pays 1 for challenging the Dragoon.",
    ]:
        assert sentence in words
    assert page.locator(".cry strong").get_attribute("lang") == stage.rulebook()[0]["language"]
    assert "Ada pays 1" in page.locator("[aria-live]").text_content()
    assert page.locator(".seat .medallion").get_attribute("aria-label") == "the Dragoon"
    assert {"cry", "blade", "coin"} <= set(page.evaluate("moved"))
    assert [path.split("/")[-1] for path, _ in heard(page, 2)] == ["dragoon", "coin"]
    expect(page.locator(".air > *")).to_have_count(0)
    assert page.evaluate("document.getAnimations().length") == 0


def test_a_reload_and_an_undo_replay_nothing(page, stage, address):
    swapped = views.swapped(views.dealt())
    stage.open(page, address, views.chopped(swapped))
    expect(page.locator(".cry")).to_have_text("Hugg av!")

    stage.show(then(swapped, event("console", "The referee took back the last move.")), page)

    expect(page.locator(".announcement")).to_have_text("The referee took back the last move.")
    expect(page.locator(".call")).to_be_hidden()
    assert page.evaluate("[moved, played]") == [[], []]


def test_a_lost_connection_is_told_and_only_what_follows_it_is_acted_out(page, stage):
    with serving(stage.app) as address:
        stage.open(page, address, views.dealt())
    chopped = views.chopped(views.dealt())

    for next_view in (None, views.swapped(chopped)):  # a call is missed in one break, and nothing in the next
        expect(page.locator("#connection")).to_contain_text("connection to the table is lost")
        again = Stage()
        again.show(chopped)
        with serving(again.app, urlsplit(address).port):
            expect(page.locator("#connection")).to_be_empty()
            expect(page.locator(".cry")).to_have_text("Hugg av!")
            assert page.evaluate("[moved, played]") == [[], []]
            if next_view:
                again.show(next_view, page)
    assert "pawn" in page.evaluate("moved")


def test_reduced_motion_moves_nothing_and_says_everything(browser, stage, address):
    with visiting(browser, SMALL, reduced_motion="reduce") as page:
        page.add_init_script(SPY)
        stage.open(page, address, views.dealt())
        stage.show(views.won(views.chopped(views.swapped(views.dealt()))), page)
        expect(page.locator(".status")).to_have_text("Bo wins!")
        assert page.evaluate("[moved, document.getAnimations()]") == [[], []]


def test_a_result_outlasts_a_quick_deal(page, stage, address):
    stop_the_clock(page)
    stage.open(page, address, views.dealt())
    stage.show(views.shown(views.dealt()), page)
    expect(page.locator(".loser .change")).to_have_text(["−1", "−1"])
    stage.show(views.dealt() | {"round": 4}, page)

    expect(page.locator(".earlier")).to_contain_text("Ada pays 1: the Fool is lowest.")
    expect(page.locator(".seat .medallion")).to_have_count(0)
    page.clock.run_for(7100)
    expect(page.locator(".earlier")).to_be_hidden()


def test_prompts_faults_warnings_and_pauses_are_shown(page, stage, address):
    stage.open(page, address, views.asked(views.dealt(), seats=[6]))
    expect(page.locator(".prompt")).to_contain_text("stand is yes, and swap is no")
    expect(page.locator(".asked .name")).to_have_text("Frøya")

    stage.show(views.troubled(views.dealt()) | {"paused": True}, page)

    expect(page.locator(".prompt")).to_contain_text("Move the piece at seat 1 to seat 2.")
    expect(page.locator(".concerned span")).to_have_text(["1Ada", "2Bo"])
    expect(page.locator(".seat.fault")).to_contain_text("Reader fault")
    expect(page.locator("#warnings")).to_contain_text("The disk is full.")
    expect(page.locator(".status.paused")).to_be_visible()


def test_a_call_and_its_fine_stay_in_sight_beside_the_repair_that_it_causes(page, stage, address):
    stop_the_clock(page)
    stage.open(page, address, views.dealt())
    stage.show(views.troubled(views.dealt()), page)
    expect(page.locator(".rule")).to_be_visible()

    page.clock.run_for(4100)

    expect(page.locator(".call.past")).to_be_visible()
    expect(page.locator(".story [data-kind=fine]")).to_be_visible()


def test_names_stay_text_and_a_piece_without_art_is_lettered(page, stage, address):
    names = ["<img src=x onerror=f()>", "{round} &amp; $&"]
    stage.open(page, address, then(views.swapped(views.dealt(2, names)), seats={1: {"piece": "king"}}))
    page.get_by_role("button", name="Why?").click()

    expect(page.locator(".name")).to_have_text(names)
    expect(page.locator("#account-lines")).to_contain_text(f"{names[0]} swaps with {names[1]}.")
    expect(page.locator(".seat .lettering")).to_have_text("king")
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_mute_and_volume_are_obeyed_and_remembered(page, stage, address):
    stage.open(page, address, views.dealt())
    page.get_by_role("button", name="Menu").click()
    page.get_by_label("Volume").fill("0.3")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Mute").click()

    stage.open(page, address, views.dealt())
    stage.show(views.swapped(views.dealt()), page)
    expect(page.locator(".air > *")).to_have_count(0)
    page.get_by_role("button", name="Sound on").click()
    stage.show(then(stage.view, event("fine", "Ada pays 1.", 1, tokens=1)), page)

    [(path, volume)] = heard(page, 1)
    assert (path.split("/")[-1], volume) == ("coin", 0.3)


@pytest.mark.parametrize(("screen", "count"), [(LAPTOP, 6), (PHONE, 20)], ids=["ring", "long table"])
def test_axe_finds_nothing(browser, stage, address, screen, count):
    with visiting(browser, screen, reduced_motion="reduce") as page:
        stage.open(page, address, views.troubled(views.shown(views.dealt(count))))
        assert_accessible(page)
        page.get_by_role("button", name="Why?" if screen == LAPTOP else "Menu").click()
        assert_accessible(page)


def test_a_game_begins_with_how_to_swap(page, stage, address):
    first = views.dealt() | {"round": 1}
    stage.open(page, address, first)
    expect(page.locator(".tip")).to_contain_text("the table asks at the showdown")
    expect(page.locator(".tip")).to_be_visible()
    stage.show(then(first, event("stand", "Ada stands.", 1)), page)
    expect(page.locator(".tip")).to_be_hidden()


def test_an_announcement_does_not_outlast_its_game(page, stage, address):
    stop_the_clock(page)
    stage.open(page, address, views.dealt())
    stage.show(then(stage.view, event("console", "The game was abandoned."), phase="finished"), page)
    expect(page.locator(".announcement")).to_have_text("The game was abandoned.")
    stage.show(views.dealt() | {"game": 2}, page)
    expect(page.locator(".announcement")).to_have_text("")


def test_no_piece_goes_by_its_id_while_the_rule_page_is_on_its_way(page):
    stage, slow = Stage(), []
    page.route("**/api/v1/rules/*", lambda route: slow.append(route))
    with serving(stage.app) as address:
        stage.show(views.shown(views.dealt()))
        with page.expect_request("**/api/v1/rules/*"):
            page.goto(address)
        assert page.locator(".scene .medallion").count() == 0
        page.unroute_all()
        expect(page.locator(".scene .medallion").first).to_be_attached()


def test_the_game_is_shown_even_if_its_rule_page_cannot_be_had(page):
    stage = Stage()
    page.route("**/api/v1/rules/*", lambda route: route.abort())
    with serving(stage.app) as address:
        stage.show(views.shown(views.dealt()))
        page.goto(address)
        expect(page.locator(".scene")).to_have_attribute("data-phase", "showdown")
        page.unroute_all()
        stage.show(views.dealt(), page)
        expect(page.locator("#game")).to_have_text("Gnav")


def test_the_summary_has_every_fine_of_the_round(page, stage, address):
    played_on = then(views.chopped(views.dealt()), event("stand", "Dag stands.", 4))
    stage.open(page, address, views.shown(played_on))
    expect(page.locator(".story.result li").first).to_contain_text("Ada pays 1 for challenging the Dragoon.")


def test_a_cat_that_ends_the_round_has_people_swap_back_first(page, stage, address):
    stage.open(page, address, views.dealt())
    stage.show(views.sent_back(stage.view), page)
    expect(page.locator(".story.result li").first).to_contain_text("Swap back")
    expect(page.locator(".status.swap-back")).to_contain_text("Ada, Bo: swap back")
    stage.show(views.dealt() | {"round": 4}, page)
    expect(page.locator(".earlier")).not_to_contain_text("Swap back")
    expect(page.locator(".swap-back")).to_have_count(0)
