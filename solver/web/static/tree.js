// The explorer of a game from a file: the path from the root to one node, and that node's moves.

import { lossCell, table } from "./actions.js";
import { get, link } from "./api.js";
import { charts } from "./charts.js";
import { figures, h, heading, note } from "./dom.js";
import { amount, percent } from "./format.js";

export async function tree(_, { at = "", start = "" }) {
  const view = await get("node", { at, start });
  if (view.charts) return charts(view.charts);
  const root = view.cut && h("p", {}, h("a", { href: link() }, "Start"), " › …");
  const weighted = "The file has no tree, so each EV has the chance of coming to its set multiplied in.";
  const panels = [view.weighted && note(weighted), view.panels.map(panel), pager(at, view.page)];
  if (!view.path.length && view.panels.length > 1) return h("div.columns.even.general", {}, panels);
  return h(
    "div.columns.general.outlined",
    {},
    h("nav.panel.outline", { "aria-label": "The way here" }, root, outline(view.path, view.panels)),
    h("div.stack", {}, panels),
  );
}

const named = ({ title, label }) => [h("b", {}, title), " ", h("bdi", {}, label)];

function branches(node, moves, below) {
  const branch = (move, at) =>
    h(
      at === node.taken ? "li.taken" : "li",
      {},
      h("div.move", {}, moveLink(move), " ", h("small", {}, percent(move.frequency))),
      at === node.taken && below,
    );
  const hidden = node.moves_in_all - moves.length;
  return h(
    "ul",
    {},
    moves.map(branch),
    hidden > 0 && h("li", {}, h("small", {}, `${hidden.toLocaleString("en")} more`)),
  );
}

function outline([level, ...rest], panels) {
  if (!level) {
    const open = (node) => [
      h("div.node", { "aria-current": "step" }, named(node)),
      branches(node, node.moves.slice(0, 7)),
    ];
    return panels.length === 1
      ? open(panels[0])
      : h("div.node", { "aria-current": "step" }, `${panels.length} sets`);
  }
  return [
    h("a.node", { href: link({ at: level.at }) }, named(level)),
    branches(level, level.moves, outline(rest, panels)),
  ];
}

function moveLink({ at, label }) {
  const text = h("bdi", {}, label);
  return at === null ? text : h("a", { href: link({ at }) }, text);
}

function panel(node) {
  const decision = "reach" in node;
  const row = (move) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, moveLink(move)),
      h("td.wide", {}, h("span.meter", { "--filled": move.frequency })),
      h("td", {}, percent(move.frequency)),
      h("td", {}, amount(move.ev)),
      decision && lossCell(move.loses),
    );
  const titles = decision ? ["Action", "", "Plays", "EV", "Loses"] : ["Move", "", "Chance", "Player 1's EV"];
  return h(
    "section.panel",
    {},
    heading(node.title, " ", h("small", {}, h("bdi", {}, node.label))),
    figures([
      decision && [
        "EV of the set",
        amount(node.ev),
        "The mover's own, over all the nodes of the information set.",
      ],
      decision && ["Reach", percent(node.reach), "The product of the player's own probabilities on the way."],
      "value" in node && [node.moves.length ? "Player 1's EV here" : "Player 1's payoff", amount(node.value)],
      "chance" in node && ["Play comes here", percent(node.chance)],
    ]),
    node.moves.length > 0 && table(titles, node.moves.map(row)),
    decision &&
      node.chance < 1e-6 &&
      note("Play hardly ever comes to this node, so the strategy need not be sound here."),
    node.ev === null && note("The opponent and chance never lead to this set, so its EVs are not defined."),
  );
}

function pager(at, { start, size, total }) {
  const to = (first, text) => h("a.button", { href: link({ at, start: first }) }, text);
  return (
    total > size &&
    h(
      "p.choices",
      {},
      start > 0 && to(Math.max(start - size, 0), "Earlier"),
      `Moves ${start + 1} to ${Math.min(start + size, total)} of ${total}`,
      start + size < total && to(start + size, "Later"),
    )
  );
}
