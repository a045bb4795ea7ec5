// The explorer of poker: a decision, a deal or the end of a hand.

import { caption, toned } from "./actions.js";
import { get, link, positionOf } from "./api.js";
import { picker, split } from "./cards.js";
import { details } from "./details.js";
import { h, heading, note } from "./dom.js";
import { amount, chips, percent } from "./format.js";
import { grid } from "./grid.js";
import { cellsOf, handsOf, merged, nameIn } from "./hands.js";
import { trail } from "./trail.js";

const PLAYERS = ["Player 1", "Player 2"];

export async function explore(game, { history = "", board = "", hand, pick }) {
  const node = await get("node", { history, board });
  const here = { history: node.history, board: node.board, hand };
  const deals = node.trail.filter((step) => step.cards && !step.given);
  const due = node.kind === "deal" && deals.find((step) => !step.cards.length);
  const picking = deals.find((step) => step.cards.length && String(step.first) === pick) ?? due;
  const address = (step) => {
    if (!step.cards) return link({ history: step.history, board: step.board, hand });
    return !step.given && step.cards.length > 0 && link({ ...here, pick: step.first });
  };
  const last = { decision: [PLAYERS[node.player], "to act"], end: ["Hand", "over"] }[node.kind];
  const crumbs = trail(node.trail, PLAYERS, { address, here: last });
  if (picking) return [crumbs, deal(game.deck, here, picking)];
  return [crumbs, node.kind === "end" ? end(node) : decision(game.deck, node, here)];
}

function deal(deck, here, { first, count, cards }) {
  const board = split(here.board);
  const [before, after] = [board.slice(0, first), board.slice(first + count)];
  const done = (chosen) =>
    (location.hash = link({ ...here, board: [...before, ...chosen, ...after].join("") }));
  return h(
    "section.panel.deal",
    {},
    heading(count === 1 ? "Pick a board card" : `Pick ${count} board cards`),
    picker(deck, [...before, ...after], count, done),
    cards.length > 0 && h("a.button", { href: link(here) }, "Cancel"),
  );
}

function end({ folder, pot, stake, rake }) {
  const [title, winner] =
    folder === null ? ["Showdown", "The better hand"] : [`${PLAYERS[folder]} folds`, PLAYERS[1 - folder]];
  const raked = rake ? ` less a rake of ${chips(rake)}` : "";
  const text = `${winner} takes the pot of ${chips(pot)}${raked}, and so wins ${chips(stake - rake)}.`;
  return h(
    "section.panel",
    {},
    heading(title),
    h("p", {}, text),
    h("a.button", { href: link() }, "Back to the start"),
  );
}

function decision(deck, node, here) {
  const [actions, hands] = [toned(node.actions), handsOf(node)];
  const [range, layout] = [merged("", hands), cellsOf(deck, hands)];
  const held = layout.cells.filter((cell) => cell.hands.length);
  const cellOf = (name) =>
    held.find((cell) => cell.name === name || cell.hands.some((hand) => hand.name === name)) ??
    held.find((cell) => cell.presence >= 0.3) ??
    held[0];

  const choices = actions.map((action, at) =>
    h(
      "a.button.choice",
      { href: link({ ...here, history: action.leads }) },
      caption(action),
      h("span.share", {}, percent(range.frequency[at])),
    ),
  );
  const side = h("section.panel.details", { "aria-label": "The chosen hand" });
  const show = (name) => side.replaceChildren(...details(actions, cellOf(name), name, select));
  const select = (hand) => {
    const focused = document.activeElement.id;
    show(hand);
    if (focused) document.getElementById(focused)?.focus();
    for (const anchor of document.querySelectorAll("main a"))
      anchor.href = link({ ...positionOf(anchor.hash), hand });
    history.replaceState(null, "", link({ ...here, hand }));
  };
  const asked = nameIn(held, here.hand ?? "");
  show(asked);
  if (here.hand && !asked) {
    const absent = `${PLAYERS[node.player]} has no ${here.hand.slice(0, 12)} here, so another hand is shown.`;
    side.prepend(h("p.warning", { role: "status" }, absent));
  }
  const cells = grid(deck, actions, layout, cellOf(asked), select);
  cells.addEventListener("click", () => side.querySelector("table").scrollIntoView({ block: "nearest" }));

  const stack = node.stacks ? ` · stack ${chips(node.stacks[node.player])}` : "";
  const facts = `pot ${chips(node.pot)}${stack} · EV ${amount(range.ev)} · equity ${percent(range.equity)}`;
  return [
    h(
      "div.turn",
      {},
      heading(`${PLAYERS[node.player]} to act `, h("small", {}, facts)),
      h("div.choices", {}, choices),
    ),
    !range.reached &&
      h("p.warning", {}, "The strategy never comes here. These figures assume a slip on the way."),
    h(
      "div.columns",
      {},
      h(
        "section",
        {},
        cells,
        note(
          "Bars follow the buttons' order. ",
          deck.hole === 1
            ? "The line under a bar is how much of the hand gets here. "
            : "The more of a hand gets here, the taller its bar. ",
          range.locked && "Underlined hands are locked. ",
          h("span.with-ev", {}, "Small figures are EVs."),
        ),
      ),
      side,
    ),
  ];
}
