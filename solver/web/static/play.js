// Hands against the strategy. The tab remembers its session, so a reload goes on with the same hand.

import { caption, toned } from "./actions.js";
import { get, post } from "./api.js";
import { card, cards, split } from "./cards.js";
import { h, heading } from "./dom.js";
import { chips, sum } from "./format.js";
import { review, totals } from "./review.js";
import { trail } from "./trail.js";

const [STALE, GONE] = [409, 404];

export async function play(game) {
  const root = h("div.columns.play");
  let busy = false;
  const send = async (path, body) => {
    if (busy) return;
    busy = true;
    try {
      draw(await post(path, body));
    } catch (error) {
      if ([STALE, GONE].includes(error.status)) draw(await resume());
      root.querySelector(".warning")?.remove();
      root.prepend(h("p.warning", { role: "alert" }, error.message));
    } finally {
      busy = false;
    }
  };
  const draw = (state) => {
    root.replaceChildren(
      table(game.deck, state, send),
      h("div.stack", {}, totals(state.totals), review(state)),
    );
    root.querySelector("[data-focus]").focus({ preventScroll: true });
  };
  draw(await resume());
  return root;
}

async function resume() {
  const key = sessionStorage.getItem("practice");
  const known = key && (await get(`sittings/${key}`).catch(() => null));
  const state = known || (await post("sittings"));
  sessionStorage.setItem("practice", state.key);
  return state;
}

function table(deck, state, send) {
  const { key, hand, turn, seat, result, paid, stacks } = state;
  const names = seat ? ["Strategy", "You"] : ["You", "Strategy"];
  const blanks = (count, selector) => Array.from({ length: count }, () => h(selector));
  const hidden = h(
    "span.cards",
    { role: "img", "aria-label": "hidden" },
    blanks(deck.hole, "span.card.back"),
  );
  const player = (at, held) =>
    h(
      at === seat ? "div.seat.own" : "div.seat.opposing",
      {},
      h("p", {}, h("b", {}, names[at]), h("small", {}, `player ${at + 1}`)),
      held,
      h(
        "p",
        {},
        h("b", {}, chips(paid[at])),
        h("small", {}, "in the pot"),
        stacks && h("small", {}, `stack ${chips(stacks[at])}`),
      ),
    );
  const board = split(state.board);
  const bets = state.actions.filter((action) => action.kind === "bet").map((action) => action.name);
  const choice = (action) => {
    const size = bets.indexOf(action.name) + 1;
    const keys = { fold: "F", call: "C", bet: bets.length === 1 ? "R B 1" : size <= 9 && String(size) }[
      action.kind
    ];
    return button(".choice", keys, caption(action), () =>
      send(`sittings/${key}/move`, { hand, turn, action: action.name }),
    );
  };
  const next = () => button(".primary", "N", "Next hand", () => send(`sittings/${key}/deal`, { hand }));
  return h(
    "section.stack",
    {},
    h(
      "div.felt",
      {},
      player(1 - seat, result ? cards(result.opposing) : hidden),
      h(
        "div.middle",
        {},
        h("span.cards", {}, board.map(card), blanks(state.board_size - board.length, "span.card.slot")),
        h("p", {}, "Pot ", h("b", {}, chips(sum(paid)))),
      ),
      player(seat, cards(state.own)),
    ),
    h(
      "div.turn",
      {},
      heading(result ? outcome(state) : prompt(state), " ", h("small", {}, `hand ${hand}`)),
      h("div.choices", {}, result ? next() : toned(state.actions).map(choice)),
    ),
    state.trail.length > 0 && trail(state.trail, names),
  );
}

function button(selector, keys, label, onclick) {
  const hint = keys && h("kbd", { "aria-hidden": "true" }, keys[0]);
  return h(`button.button${selector}`, { onclick, "aria-keyshortcuts": keys }, label, hint);
}

function prompt({ trail: steps, seat }) {
  const latest = steps.at(-1);
  return latest?.player === 1 - seat ? `Strategy: ${latest.label}. Your turn` : "Your turn";
}

function outcome({ result: { outcome: sign, won, rake, showdown } }) {
  if (!sign) return `Showdown: a tie${rake ? `, and you pay ${chips(rake / 2)} in rake` : ""}`;
  const cause = showdown ? "Showdown" : sign > 0 ? "The strategy folds" : "You fold";
  const raked = rake && sign > 0 ? ` after a rake of ${chips(rake)}` : "";
  return `${cause}: you ${won > 0 ? "win" : "lose"} ${chips(Math.abs(won))}${raked}`;
}

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^\w$/.test(event.key)) return;
  document.querySelector(`[aria-keyshortcuts~="${event.key.toUpperCase()}"]`)?.click();
});
