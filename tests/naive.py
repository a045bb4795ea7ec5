"""Poker over real cards with no symmetry, written to be obviously right.

It shares no code with the product, and takes only the numbers of a `Rules` or a `Spot`.
Players are 0 and 1. A policy is a function `(player, board, history, hand) -> {action: probability}` of
spelled strings.
"""

import itertools
import math
from collections import Counter
from functools import lru_cache
from itertools import combinations

import numpy as np
from scipy import optimize, sparse

RANKS, SUITS = "23456789TJQKA", "shdc"


def is_spot(rules):
    return hasattr(rules, "pot")


def cards(rules):
    if is_spot(rules):
        return [rank + suit for rank in RANKS for suit in SUITS]
    top = RANKS.index(rules.top) + 1
    return [rank + suit for rank in RANKS[top - rules.ranks : top] for suit in SUITS[: rules.suits]]


def strength(hand):
    """A tuple that is larger for the better of two hands, each a list of card names."""
    counts = Counter(RANKS.index(rank) for rank, _ in hand)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if ranks == [12, 1, 0]:
        ranks = [1, 0, -1]
    straight = len(ranks) == 3 and ranks == [ranks[0], ranks[0] - 1, ranks[0] - 2]
    flush = len(hand) == 3 and len({suit for _, suit in hand}) == 1
    return straight and flush, 3 in counts.values(), straight, flush, 2 in counts.values(), tuple(ranks)


def ordinary(cards):
    """A tuple that is larger for the better poker hand of at most five (rank, suit) cards."""
    counts = Counter(rank for rank, _ in cards)
    ranks, shape = sorted(counts, key=lambda rank: (-counts[rank], -rank)), sorted(counts.values())[::-1]
    if ranks == [12, 3, 2, 1, 0]:
        ranks = [3, 2, 1, 0, -1]
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush = len(cards) == 5 and len({suit for _, suit in cards}) == 1
    return straight and flush, shape >= [3, 2], flush, straight, shape, ranks


@lru_cache(maxsize=100_000)
def showdown(held, ranking):
    if ranking == "three-card":
        return strength(held)
    return max(
        ordinary(five) for five in combinations([(RANKS.index(r), s) for r, s in held], min(len(held), 5))
    )


def split(text):
    return tuple(text[at : at + 2] for at in range(0, len(text), 2))


def wagers(rules, stage, player, paid, before, count):
    """`{action: what the player then has in the pot}` for the bets or raises on offer."""
    most = max(paid)
    if not is_spot(rules):
        total = min([most + rules.bets[stage], *(rules.stacks or ())])
        return {"r": total} if count < rules.caps[stage] and total > most else {}
    stack, offered = rules.pot / 2 + rules.stack, {}
    for size in rules.sizes(player, stage, count > 0) if count != rules.cap and most < stack else ():
        extra = (size.multiple - 1) * (most - before) if size.multiple else size.share * 2 * most
        more = max(math.floor(extra + 0.5) + size.chips, most - min(paid), rules.min_bet)
        name = f"{'raise' if count else 'bet'} {most + more - before:.0f}"
        offered["all-in" if most + more >= stack else name] = min(most + more, stack)
    return offered


class SequenceForm:
    """The whole game, found by playing out every line of betting on every board.

    Attributes:
        infosets: for each player, `{(board, history, hand): (parent sequence, {action: sequence})}`.
        sequences: how many each player has. Sequence 0 is the empty one.
        payoff: A.
    """

    def __init__(self, rules):
        self.rules, self.deck, self.spot = rules, cards(rules), is_spot(rules)
        self.infosets, self.sequences, self._entries = ({}, {}), [1, 1], []
        self.hole = 2 if self.spot else rules.hole_cards
        hands = [
            "".join(sorted(hand, key=lambda card: -RANKS.index(card[0])))
            for hand in combinations(self.deck, self.hole)
        ]
        self.weights = [
            dict(zip(hands, each, strict=True)) for each in rules.weights or np.ones((2, len(hands)))
        ]
        start = tuple({hand: 0 for hand in hands if weights[hand]} for weights in self.weights)
        self.stack = rules.pot / 2 + rules.stack if self.spot else min(rules.stacks or [math.inf])
        paid = (rules.pot / 2,) * 2 if self.spot else tuple(rules.ante + blind for blind in rules.blinds)
        self._deal(0, (), "", paid, start, 1 / self._pairs(start).sum())
        values, rows, columns = map(np.concatenate, zip(*self._entries, strict=True))
        self.payoff = sparse.csr_array((values, (rows, columns)), shape=self.sequences)
        self.payoff.eliminate_zeros()
        del self._entries

    def _deal(self, stage, board, history, paid, latest, chance):
        """`latest` holds each player's last sequence, for every hand that is still possible."""
        unseen = [card for card in self.deck if card not in board]
        count = 1 if self.spot else self.rules.board_cards[stage]
        draws, ways = combinations(unseen, count), math.comb(len(unseen) - 2 * self.hole, count)
        if self.spot and not stage:
            draws, ways = [split(self.rules.board)], 1
        for draw in draws:
            left = tuple(
                {hand: last[hand] for hand in last if not set(split(hand)) & set(draw)} for last in latest
            )
            meet = self._pairs(left) > 0
            left = tuple(
                {hand: last[hand] for hand in itertools.compress(last, meet.any(axis=1 - p))}
                for p, last in enumerate(left)
            )
            first = 0 if self.spot else self.rules.first[stage] - 1
            turns = [first, 1 - first] * (max(paid) < self.stack)
            if meet.any():
                self._decide((stage, board + draw, min(paid)), history, paid, turns, 0, left, chance / ways)

    def _decide(self, street, history, paid, turns, count, latest, chance):
        stage, board, before = street
        if not turns:
            return self._end_round(stage, board, history, paid, latest, chance)
        player, names = turns[0], ("fold", "call", "check") if self.spot else "fcc"
        totals = {names[0]: None, names[1]: max(paid)} if paid[player] < max(paid) else {names[2]: max(paid)}
        totals |= wagers(self.rules, stage, player, paid, before, count)
        after = {action: {} for action in totals}
        for hand, parent in latest[player].items():
            for action in totals:
                after[action][hand] = self.sequences[player]
                self.sequences[player] += 1
            children = {action: after[action][hand] for action in totals}
            self.infosets[player]["".join(board), history, hand] = parent, children
        for action, total in totals.items():
            now = (after[action], latest[1]) if player == 0 else (latest[0], after[action])
            if total is None:
                self._pay(now, chance * (-paid[0] if player == 0 else paid[1]))
                continue
            pot, raised = (total, paid[1]) if player == 0 else (paid[0], total), total > max(paid)
            past = history + "," * (self.spot and history[-1:] not in "/") + action
            self._decide(
                street, past, pot, [1 - player] if raised else turns[1:], count + raised, now, chance
            )
        return None

    def _end_round(self, stage, board, history, paid, latest, chance):
        if stage + 1 < self.rules.rounds:
            self._deal(stage + 1, board, history + "/", paid, latest, chance)
            return
        one, two = ([showdown(split(hand) + board, self.rules.ranking) for hand in last] for last in latest)
        wins = np.array([[(mine > yours) - (mine < yours) for yours in two] for mine in one])
        self._pay(latest, chance * paid[0] * wins)

    def _pairs(self, latest):
        """The weight of each pair of hands."""
        one, two = ([(set(split(hand)), self.weights[p][hand]) for hand in latest[p]] for p in (0, 1))
        return np.array([w * v * (not mine & yours) for mine, w in one for yours, v in two]).reshape(
            len(one), len(two)
        )

    def _pay(self, latest, chips):
        rows, columns = np.meshgrid(list(latest[0].values()), list(latest[1].values()), indexing="ij")
        self._entries.append(((chips * self._pairs(latest)).ravel(), rows.ravel(), columns.ravel()))

    def locked(self, player):
        """The mix of each locked situation. A lock must spell its history, and each of its hands, in full."""
        return {
            (board, history, hand): dict(lock.strategy)
            for lock in self.rules.locks
            for board, history, hand in self.infosets[player]
            if history == lock.history
            and lock.board in (None, board)
            and hand in (lock.hands or hand).split(",")
        }

    def plan(self, player, policy):
        """The probability that the player takes all the actions of each sequence."""
        plan = np.ones(self.sequences[player])
        for situation, (parent, children) in self.infosets[player].items():
            mix = policy(player, *situation)
            assert mix.keys() <= children.keys(), (situation, mix)
            assert abs(sum(mix.values()) - 1) < 1e-9, (situation, mix)
            for action, child in children.items():
                plan[child] = plan[parent] * mix.get(action, 0.0)
        return plan

    def best_response(self, player, utility):
        worth, locked = utility.tolist(), self.locked(player)
        for situation, (parent, children) in reversed(self.infosets[player].items()):
            if situation in locked:
                worth[parent] += sum(
                    share * worth[children[action]] for action, share in locked[situation].items()
                )
            else:
                worth[parent] += max(worth[child] for child in children.values())
        return worth[0]

    def constraints(self, player):
        entries = [(1.0, 0, 0)]
        for row, (parent, children) in enumerate(self.infosets[player].values(), 1):
            entries += [(-1.0, row, parent), *((1.0, row, child) for child in children.values())]
        for situation, mix in self.locked(player).items():
            parent, children = self.infosets[player][situation]
            for row, (action, child) in enumerate(children.items(), entries[-1][1] + 1):
                entries += [(-mix.get(action, 0.0), row, parent), (1.0, row, child)]
        values, rows, columns = zip(*entries, strict=True)
        return sparse.csr_array((values, (rows, columns)))


sequence_form = lru_cache(maxsize=4)(SequenceForm)


def bounds(rules, policy):
    """The value of a policy against itself, what player 0's half guarantees, and what player 1's concedes."""
    form = sequence_form(rules)
    A, x, y = form.payoff, form.plan(0, policy), form.plan(1, policy)
    return float(x @ A @ y), -form.best_response(1, -(A.T @ x)), form.best_response(0, A @ y)


def value(rules):
    """The value of the game."""
    form = sequence_form(rules)
    return value_of_matrices(form.payoff, form.constraints(0), form.constraints(1))


def value_of_matrices(A, E, F):
    """max v[0] subject to Fᵀv ≤ Aᵀx, Ex = (1, 0, 0, ...) and x ≥ 0."""
    size, duals = A.shape[0], F.shape[0]
    answer = optimize.linprog(
        -np.eye(1, size + duals, size)[0],
        A_ub=sparse.hstack([-A.T, F.T]),
        b_ub=np.zeros(A.shape[1]),
        A_eq=sparse.hstack([E, sparse.csr_array((E.shape[0], duals))]),
        b_eq=np.eye(1, E.shape[0])[0],
        bounds=[(0, None)] * size + [(None, None)] * duals,
        options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
    )
    assert answer.success, answer.message
    return -answer.fun


def policy_of(strategy):
    """The policy of a solver `Strategy`, read from its tables by their documented layout."""
    from abstractions.poker.betting.tree import betting_rounds  # for the order of the tables alone

    deck = strategy.rules.deck
    hands = {hand: number for number, hand in enumerate(deck.hand_names)}
    boards, places = {}, {}
    for stage, betting in enumerate(betting_rounds(strategy.rules)):
        boards |= {deck.spell(board): number for number, board in enumerate(deck.boards(stage))}
        for player in (0, 1):
            for place, (history, action) in enumerate(betting.moves(player)):
                if action != "-":
                    places.setdefault(history, {})[action] = divmod(place, betting.lines)

    def policy(player, board, history, hand):
        stage = history.count("/")
        table = strategy.behaviour[player][stage][strategy.classes[player][stage][boards[board], hands[hand]]]
        return {action: float(table[place]) for action, place in places[history].items()}

    return policy
