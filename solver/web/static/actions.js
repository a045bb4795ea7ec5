// How actions look: their colours, the bar that shows their frequencies, and the table of their EVs.

import { h } from "./dom.js";
import { amount, negligible, percent } from "./format.js";
import { losses } from "./hands.js";

// Bets and raises darken with their size. Each tone also has its own pattern.
const RAMPS = [[], [2], [1, 3], [1, 3, 5], [0, 2, 3, 5], [0, 1, 2, 3, 5], [0, 1, 2, 3, 4, 5]];

// Two digits fit in this share of a bar on a phone. Container queries would double the time of a layout.
const LEAST_NUMBERED = 0.195;

/** The actions, each with a `tone`: the CSS class that gives its colour and pattern. */
export function toned(actions) {
  const bets = actions.filter((action) => action.kind === "bet");
  const ramp = RAMPS[Math.min(bets.length, RAMPS.length - 1)];
  const tone = (action) => {
    if (action.kind !== "bet") return action.kind;
    return `bet-${action.name === "all-in" && bets.length > 1 ? 5 : ramp[bets.indexOf(action) % ramp.length]}`;
  };
  return actions.map((action) => ({ ...action, tone: tone(action) }));
}

const swatch = (action) => h(`span.swatch.${action.tone}`);

/** What an action's button says. */
export const caption = (action) => [
  swatch(action),
  h("span", {}, h("b", {}, action.label), " ", h("small", {}, action.note)),
];

export const inWords = (actions, frequency) =>
  actions.map((action, at) => `${action.label} ${percent(frequency[at])}`).join(", ");

export function bar(actions, frequency, { numbered = false } = {}) {
  const part = (action, at) =>
    frequency[at] >= 0.002 &&
    h(
      `span.${action.tone}`,
      { "--share": frequency[at] },
      numbered && frequency[at] >= LEAST_NUMBERED && Math.round(100 * frequency[at]),
    );
  return h("span.bar", { "aria-hidden": "true" }, actions.map(part));
}

export const lossCell = (loss) =>
  h(loss === null || negligible(loss) ? "td.quiet" : "td.loss", {}, amount(loss));

export function table(titles, rows) {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      titles.map((title) => h("th", { scope: "col" }, title)),
    ),
  );
  return h("table", {}, head, h("tbody", {}, rows));
}

/** Each action's frequency and EV for one hand, and how far it falls short of the best. */
export function actionTable(actions, { frequency, action_ev: values, loses = losses(values), chosen }) {
  const row = (action, at) =>
    h(
      at === chosen ? "tr.chosen" : "tr",
      {},
      h("th", { scope: "row" }, swatch(action), action.label, at === chosen && h("span.tag", {}, "you")),
      h("td", {}, percent(frequency[at])),
      h("td", {}, amount(values[at])),
      lossCell(loses[at]),
    );
  return table(["Action", "Plays", "EV", "Loses"], actions.map(row));
}
