"""Random game trees as .efg text, with values found in the normal form, apart from any sequence form."""

import itertools
import random
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.sparse import csr_array, hstack

MOST_SETS = 5  # for each player, which keeps the normal form small


class Tree(NamedTuple):
    text: str
    value: float  # player 1's


def trees(perfect_information=False):
    """Constant-sum games with perfect recall, chance, outcomes on inner nodes and omitted repeats."""
    return st.integers(0, 2**32).map(lambda seed: random_tree(seed, perfect_information))


def random_tree(seed, perfect_information=False, depth=4):
    rng = random.Random(seed)
    total, lines, sets, leaves = rng.choice([0, 0, 7]), [], ({}, {}), []

    def outcome(amount, both):
        return f'{len(lines) + 1} "" {{ {amount}{rng.choice([",", ""])} {both - amount} }}'

    def grow(left, pasts, reach, won):
        owner = rng.choice([0, 0, 1, 1, "chance"]) if left == depth or rng.random() < 0.85 * left else None
        count, signal = (
            rng.choice([1, 2, 2, 2, 2, 3]),
            len(lines) if perfect_information else rng.randrange(3),
        )
        key = (pasts[owner], count, signal // (1 if perfect_information else 2)) if owner in (0, 1) else None
        if owner is None or (key and key not in sets[owner] and len(sets[owner]) == MOST_SETS):
            amount = Fraction(rng.randint(-12, 12), rng.choice([1, 2, 3]))
            lines.append(f't "" {outcome(amount, total)}')
            leaves.append((pasts, float(reach * (won + amount))))
            return
        bonus = rng.choice([0, 0, 0, 1, -2])
        ending = outcome(bonus, 0) if bonus else "0"
        if owner == "chance":
            weights = [rng.randint(1, 4), *(rng.randint(0, 4) for _ in range(count - 1))]
            chances = [Fraction(weight, sum(weights)) for weight in weights]
            moves = " ".join(f'"c{move}" {chance}' for move, chance in enumerate(chances))
            lines.append(f'c "" {len(lines) + 1} "" {{ {moves} }} {ending}')
            for chance in chances:
                grow(left - 1, pasts, reach * chance, won + bonus)
            return
        omitted = key in sets[owner] and rng.random() < 0.5
        number = sets[owner].setdefault(key, len(sets[owner]))
        names = " ".join(f'"{name}"' for name in "abc"[:count])
        listing = "" if omitted else f'"set {number}" {{ {names} }}'
        lines.append(f'p "" {owner + 1} {50 - number} {listing} {ending}')
        for action in range(count):
            after = list(pasts)
            after[owner] += ((number, action),)
            grow(left - 1, after, reach, won + bonus)

    grow(depth, [(), ()], Fraction(1), 0)
    text = "\n".join(['EFG 2 R "random" { "One" "Two" } ""', *lines, ""])
    return Tree(text, matrix_value(_normal_form(sets, leaves)))


def _normal_form(sets, leaves):
    plays = []
    for player, own in enumerate(sets):
        plans = list(itertools.product(*(range(count) for _, count, _ in own)))
        follows = [[all(plan[s] == a for s, a in pasts[player]) for pasts, _ in leaves] for plan in plans]
        plays.append(np.unique(follows, axis=0))
    return plays[0] * [payoff for _, payoff in leaves] @ plays[1].T


def matrix_value(matrix):
    rows, columns = np.shape(matrix)
    return linprog(
        [0] * columns + [1],
        A_ub=np.column_stack([matrix, -np.ones(rows)]),
        b_ub=np.zeros(rows),
        A_eq=[[1] * columns + [0]],
        b_eq=[1],
        bounds=[(0, None)] * columns + [(None, None)],
    ).fun


def lp_value(game):
    """The value of a game's matrices by HiGHS, with none of the solver's own code."""
    A, (E, F), (e, f) = game.payoff_matrix(), game.constraint_matrices(), game.constraint_vectors()
    return linprog(
        np.concatenate([np.zeros(A.shape[1]), e]),
        A_ub=hstack([A, -E.T]),
        b_ub=np.zeros(A.shape[0]),
        A_eq=hstack([F, csr_array((len(f), len(e)))]),
        b_eq=f,
        bounds=[(0, None)] * A.shape[1] + [(None, None)] * len(e),
    ).fun
