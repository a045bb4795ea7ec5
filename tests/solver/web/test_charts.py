import re

import pytest
from playwright.sync_api import expect

import abstractions
from solver import Strategy
from tests.push_fold import solved, temporary_cache  # noqa: F401


@pytest.mark.parametrize("width", [1280, 375])
def test_push_fold_opens_on_its_two_charts(visit, width):
    page = visit(solved().strategy, width=width)
    expect(page.locator("h2")).to_have_text(
        [re.compile("Small blind pushes 58.3%"), re.compile("Big blind calls")]
    )
    small, big = page.locator("section.panel").all()
    expect(small.locator("button.cell")).to_have_count(169)
    expect(big.locator("[data-hand=AA]")).to_have_attribute("aria-label", "AA: fold 0%, call 100%")
    small.locator("[data-hand='72o']").click()
    expect(small.locator("h3")).to_have_text("72o")
    expect(small.locator("tbody tr").first.locator("td")).to_have_text(["100%", "−1.000", "0"])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_against_a_small_blind_who_never_pushes_calls_have_no_ev(visit):
    game = abstractions.load("push-fold")
    folds = [[float(not label.endswith(":all-in")) for label in game.sequence_labels(p)] for p in (0, 1)]
    page = visit(Strategy.from_weights(game, folds))
    expect(page.locator("h2").first).to_contain_text("pushes 0%")
    expect(page.locator("tbody tr").last.locator("td")).to_have_text(["50%", "–", "–"])
