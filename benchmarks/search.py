"""What each feature of alpha-beta saves on a 4 × 4 Connect Four, beside OpenSpiel's `alpha_beta_search`.

Usage: python benchmarks/search.py > benchmarks/report/search.md
"""

import math
import time
from functools import partial
from importlib import metadata
from unittest import mock

import pyspiel
from open_spiel.python.algorithms import minimax as peer

from solver.search import Features, position, search

GAME = "connect_four(rows=4,columns=4)"
REPEATS = 3
ONE_PASS = partial(Features, deepening=False)
FEATURES = {
    "alpha-beta alone": ONE_PASS(table=0, ordering=False, bounds=False),
    "with the payoffs' bounds": ONE_PASS(table=0, ordering=False),
    "with ordering": ONE_PASS(table=0, bounds=False),
    "with the table": ONE_PASS(ordering=False, bounds=False),
    "with all three": ONE_PASS(),
    "with all three and deepening (the default)": Features(),
    "the default without the bounds": Features(bounds=False),
    "the default without ordering": Features(ordering=False),
    "the default without the table": Features(table=0),
}


def main():
    game = pyspiel.load_game(GAME)
    with mock.patch.object(peer, "_alpha_beta", wraps=peer._alpha_beta) as visit:
        value, _ = peer.alpha_beta_search(game)
    rival = "OpenSpiel's `alpha_beta_search`"
    nodes = {rival: visit.call_count}
    visit.reset_mock()
    ours = {"minimax, merging transpositions": partial(search, position(game), "minimax")}
    ours |= {name: partial(search, position(game), features=each) for name, each in FEATURES.items()}
    entrants = {rival: partial(peer.alpha_beta_search, game)} | ours
    seconds = dict.fromkeys(entrants, math.inf)
    for _ in range(REPEATS):
        for name, work in entrants.items():
            began = time.process_time()
            result = work()
            seconds[name] = min(seconds[name], time.process_time() - began)
            if name in ours:
                assert result.exact and result.value == value, name
                nodes[name] = result.nodes
    print(f"# Search\n\nEvery row proves that `{GAME}` is worth {value + 0.0:g}.\n")
    print("| search | nodes | CPU time ÷ OpenSpiel's |\n|---|---:|---:|")
    for name in entrants:
        print(f"| {name} | {nodes[name]:,} | {seconds[name] / seconds[rival]:.2f} |")
    print(
        "\nNodes are exact, with seed 0, and count every pass of deepening. The moves of random playouts are "
        f"in the times but not the counts. Each time is the least of {REPEATS}, taken in turns. The rival is "
        f"the Python search of OpenSpiel {metadata.version('open_spiel')}. The game has no chance and marks "
        "no move as noisy, so Star1 and quiescence play no part."
    )


if __name__ == "__main__":
    main()
