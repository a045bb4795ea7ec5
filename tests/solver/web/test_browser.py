import re

from playwright.sync_api import expect

import solver
from abstractions import Game, Lock, Rules, Spot
from solver import Strategy
from tests.general_games import efg_game


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_line_is_explored_and_the_address_holds_it(visit, leduc):
    page = visit(leduc)
    heading = page.locator("h2").first  # of whichever view is up: the certificate has two
    page.get_by_role("link", name="bet 2").click()
    expect(heading).to_contain_text("Player 2 to act")
    page.get_by_role("link", name="call 2").click()
    page.get_by_role("button", name="Q of spades").click()
    page.locator("[data-hand=Qh]").click()
    expect(page).to_have_url(re.compile(r"#explore\?history=rc/&board=Qs&hand=Qh$"))
    node = solver.analyse(leduc).node("rc/", "Qs")
    page.reload()
    expect(page.locator(".details dd").first).to_have_text(f"{node.ev[node.hands.index('Qh')]:.3f}")
    expect(page.locator("button.cell")).to_have_count(5)

    page.get_by_title("Change these cards").click()
    page.get_by_role("button", name="K of hearts").click()
    expect(page.locator(".trail [data-card=Kh]")).to_be_visible()
    for shown in ("Pick a board card", "Player 1 to act", "Pick a board card", "Player 2 to act"):
        page.go_back()
        expect(heading).to_contain_text(shown)

    page.get_by_role("link", name="Certificate").click()
    expect(page.locator(".plot circle")).to_have_count(len(leduc.record["history"]))
    page.get_by_role("link", name="Explore").click()
    expect(heading).to_contain_text("Player 2 to act")
    page.goto(page.url.split("#")[0] + "#explore?history=rc/&board=2c")
    expect(page.get_by_role("alert")).to_contain_text("not a card of this deck")


def test_hands_are_played_to_showdown_by_mouse_and_by_keys(visit, leduc):
    page = visit(leduc, "#play")
    for number, call in enumerate([page.get_by_role("button", name=re.compile("check|call")).click, None], 1):
        expect(page.locator("h2")).to_contain_text(f"Your turn hand {number}")
        while not page.get_by_role("button", name="Next hand").count():
            expect(page.locator(".opposing [data-card]")).to_have_count(0)
            steps = page.locator(".trail li").count()
            call() if call else page.keyboard.press("c")
            expect(page.locator(".trail li")).not_to_have_count(steps)
        expect(page.locator("h2")).to_contain_text("Showdown")
        expect(page.locator(".felt [data-card]")).to_have_count(3)
        expect(page.locator(".review tr.chosen").first).to_contain_text(re.compile("check|call"))
        page.reload()
        expect(page.locator(".totals dd").first).to_have_text(str(number))
        page.keyboard.press("n")


def test_a_stale_move_is_explained_and_the_page_catches_up(visit, leduc):
    page = visit(leduc, "#play")
    expect(page.locator("h2")).to_contain_text("Your turn")
    key = page.evaluate("sessionStorage.practice")
    elsewhere = {"hand": 1, "turn": 0, "action": "c"}
    assert page.request.post(page.url.replace("#play", f"api/sittings/{key}/move"), data=elsewhere).ok
    page.keyboard.press("b")
    expect(page.get_by_role("alert")).to_contain_text("not in progress")
    expect(page.locator(".trail li").first).to_contain_text("You check")


def test_hold_em_has_the_grid_and_its_combinations_on_a_phone(visit):
    spot = Spot("2c4d7h9sJd", 60, 90, ["AA,33,AKo,T8s", "KK"], bets=["25%", "50%", "100%", "all-in"])
    page = visit(Strategy.uniform(Game(spot)), width=390)
    expect(page.locator(".cell")).to_have_count(169)
    assert page.locator(".cell").nth(13).get_attribute("data-hand") == "AKo"
    page.locator("[data-hand=AA]").focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".combinations tbody tr")).to_have_count(12)
    page.locator("#hand-AsKh").click()
    expect(page.locator(".details h3 [data-card]")).to_have_count(2)
    looks = page.locator(".choice .swatch").evaluate_all(
        "all => all.map(e => getComputedStyle(e).backgroundImage)"
    )
    assert len(set(looks)) == 5 and fits(page)  # by pattern, without the colours
    page.get_by_role("link", name="Certificate").click()
    expect(page.locator("main")).to_contain_text("no record of a solve")


def test_a_cell_whose_combinations_play_differently_loses_nothing_at_equilibrium(visit):
    spot = Spot("2s4s7s9hJd", 2000, 2000, ["KK", "T3s"], bets=["all-in"])
    strategy = solver.solve(Game(spot)).strategy
    page = visit(strategy, "#explore?history=check&hand=3sTs")
    expect(page.locator(".details h3 [data-card]")).to_have_count(2)
    expect(page.locator("#hand-Ts3s")).to_have_attribute("aria-pressed", "true")
    page.locator("[data-hand=T3s]").click()
    rows = page.locator(".details > table tbody tr")
    losses = [float(text) for text in rows.locator("td:last-child").all_inner_texts()]
    assert len(losses) == 2 and max(losses) < 20  # though the flush would lose by checking
    page.get_by_role("link", name="all-in").click()
    expect(page.locator("h2")).to_contain_text("pot 4000 · stack 2000")
    expect(page.get_by_role("status")).to_contain_text("Player 1 has no T3s here")
    expect(page.locator(".cell.locked")).to_have_count(0)
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.locator(".own")).to_contain_text("stack 2000")


def test_locks_are_marked_and_a_tap_brings_the_hand_into_view(visit):
    locks = [Lock("", "AA", {"check": 1})]
    page = visit(Strategy.uniform(Game(Spot("2c4d7h9sJd", 60, 30, ["AA,33", "KK"], locks=locks))))
    expect(page.locator("#gap")).to_contain_text("of the locked game")
    expect(page.locator(".cell.locked b")).to_have_text(["AA"])
    page.set_viewport_size({"width": 375, "height": 667})
    page.locator("[data-hand=AA]").click()
    expect(page.locator(".details > table")).to_be_in_viewport(ratio=0.99)


def test_several_cards_are_picked_before_the_first_round_of_a_short_deck(visit):
    page = visit(Strategy.uniform(Game(Rules(4, 2, 1, (2,), 1, hole_cards=2, board_cards=(2,)))))
    page.get_by_role("button", name="A of spades").click()
    page.get_by_role("button", name="A of hearts").click()
    expect(page.locator(".cell")).to_have_count(16)
    expect(page.locator("button.cell")).to_have_count(9)


def test_labels_from_a_file_stay_text(visit):
    label = "<img src=x onerror=alert(1)>" + "W" * 300
    lines = [f'p "" 1 1 "{label}" {{ "{label}" "" }} 0', 't "" 1 "" { 3 -3 }', 't "" 2 "" { 1 -1 }']
    page = visit(Strategy.uniform(efg_game(lines)), width=390)
    expect(page.locator("h2")).to_contain_text(label)
    assert fits(page) and not page.locator("main img").count()
    page.locator("table").get_by_role("link", name=label).click()
    expect(page.locator("dd").first).to_have_text(re.compile(r"3\.0+"))
    expect(page.locator("#to-play")).to_be_hidden()
