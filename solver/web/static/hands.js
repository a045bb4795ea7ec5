// A decision's hands, and the cells of the grid that hold them.

import { axes, split } from "./cards.js";
import { sum } from "./format.js";

const FIELDS = ["weight", "reach", "reached", "locked", "share", "equity", "ev", "frequency", "action_ev"];

// Less than this is shown as "<0.1%", and is mostly the trace that a solver leaves.
const LEAST_PLAYED = 0.0005;

export const losses = (values) => values.map((value) => Math.max(...values) - value);

export const handsOf = (node) =>
  node.hands.map((name, row) => ({
    name,
    ...Object.fromEntries(FIELDS.map((field) => [field, node[field][row]])),
    loses: losses(node.action_ev[row]),
    categories: node.category && [node.category[row], ...node.draws[row]].join(", "),
  }));

/** The mean figures of several hands, weighted by how likely each is to be held here.
 * An action's figures are those of the hands that take it, or of all if hardly any does. */
export function merged(name, hands) {
  const by = (field) => {
    const total = sum(hands.map((hand) => hand[field]));
    return (figure) => sum(hands.map((hand) => (hand[field] / total) * figure(hand)));
  };
  const share = sum(hands.map((hand) => hand.share));
  const mean = by(share > 0 ? "share" : "weight");
  const frequency = hands[0].frequency.map((_, at) => mean((hand) => hand.frequency[at]));
  const byAction = (field) =>
    frequency.map((played, at) =>
      mean((hand) => hand[field][at] * (played < LEAST_PLAYED ? 1 : hand.frequency[at] / played)),
    );
  return {
    name,
    hands,
    share,
    weight: sum(hands.map((hand) => hand.weight)) / hands.length,
    reach: by("weight")((hand) => hand.reach),
    reached: hands.some((hand) => hand.reached),
    locked: hands.some((hand) => hand.locked),
    presence: sum(hands.map((hand) => hand.weight * hand.reach)) / hands.length,
    equity: mean((hand) => hand.equity),
    ev: mean((hand) => hand.ev),
    frequency,
    action_ev: byAction("action_ev"),
    loses: byAction("loses"),
  };
}

/** Row by row: rank by suit for one card, and rank by rank, suited above the diagonal, for two.
 * A cell's `presence` is how much of it reaches this decision, relative to the cell with the most. */
export function cellsOf(deck, hands) {
  const { ranks, suits } = axes(deck);
  const across = deck.hole === 1 ? suits : ranks;
  const members = new Map();
  ranks.forEach((rank, row) =>
    across.forEach((other, column) => {
      const name =
        deck.hole === 1 || row === column
          ? rank + other
          : row < column
            ? `${rank}${other}s`
            : `${other}${rank}o`;
      members.set(name, []);
    }),
  );
  for (const hand of hands) members.get(cellName(hand.name)).push(hand);
  const cells = [...members].map(([name, held]) => (held.length ? merged(name, held) : { name, hands: [] }));
  const held = cells.filter((cell) => cell.hands.length);
  const most = Math.max(...held.map((cell) => cell.presence));
  for (const cell of held) cell.presence = most ? cell.presence / most : 0;
  return { columns: across.length, cells };
}

/** The name of the cell or hand that `text` spells, in either order and any letter case. */
export function nameIn(cells, text) {
  const key = (name) => {
    const lower = name.toLowerCase();
    return String((lower.length === 4 ? split(lower) : [...lower]).sort());
  };
  return cells.flatMap((cell) => [cell, ...cell.hands]).find(({ name }) => key(name) === key(text))?.name;
}

function cellName(hand) {
  const [high, low] = split(hand);
  if (!low) return high;
  return high[0] + low[0] + (high[0] === low[0] ? "" : high[1] === low[1] ? "s" : "o");
}
