// What the person's choices cost, in the last hand and in all.

import { actionTable, toned } from "./actions.js";
import { link } from "./api.js";
import { spelled } from "./cards.js";
import { figures, h, note } from "./dom.js";
import { amount, brief, chips, signed, sum } from "./format.js";

const EV_LOST =
  "EV lost is the best action's EV less that of yours, against the strategy's whole range, if the strategy " +
  "then plays on for you. The strategy's own cards do not enter into it.";
const OFF_PATH =
  "From here on you were off the strategy's path. It would not have come this way with your cards, so its " +
  "own play below need not be sound.";

export function review({ result, own }) {
  const promise = "When the hand ends, you will see how the strategy plays your cards.";
  if (!result) return h("section.panel", {}, h("h3", {}, "Review"), note(promise), note(EV_LOST));
  const lost = sum(result.verdicts.map((verdict) => verdict.lost));
  const strayed = result.verdicts.find((verdict) => !verdict.on_path);
  const choice = (verdict, at) =>
    h(
      "div.verdict",
      {},
      verdict === strayed && h("p.warning", {}, OFF_PATH),
      h(
        "h4",
        {},
        h("span", {}, `${at + 1}. `, spelled(own), verdict.board !== "" && [" on ", spelled(verdict.board)]),
        h("a", { href: link({ history: verdict.history, board: verdict.board, hand: own }) }, "Explore this"),
      ),
      actionTable(toned(verdict.actions), verdict),
    );
  return h(
    "section.panel.review",
    {},
    h("h3", {}, "Review", h("small", {}, "EV lost ", h("b", {}, amount(lost)))),
    result.verdicts.length ? result.verdicts.map(choice) : note("You had no decision to make."),
  );
}

export function totals({ hands, won, lost, error }) {
  const each = (text) => hands > 0 && h("small", {}, `${text} a hand`);
  const spread = error === null ? "" : ` ± ${brief(error)}`;
  return h(
    "section.panel.totals",
    {},
    figures([
      ["Hands", String(hands)],
      [
        "Winnings",
        [signed(won, chips), each(signed(won / hands, brief) + spread)],
        "With one standard error.",
      ],
      ["EV lost", [amount(lost), each(amount(lost / hands))], EV_LOST],
    ]),
  );
}
