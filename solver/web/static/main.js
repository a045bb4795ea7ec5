// Shows the view that the address names.

import { get, link, positionOf } from "./api.js";
import { certificate } from "./certificate.js";
import { h, heading } from "./dom.js";
import { explore } from "./explore.js";
import { setUnit } from "./format.js";
import { play } from "./play.js";
import { tree } from "./tree.js";

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const loaded = get("game").then(introduce);
let visits = 0;

function introduce(game) {
  setUnit(game.unit);
  document.title = `${game.name} · Saddle`;
  byId("name").textContent = game.name;
  const measure = game.certificate.locked ? "exploitability of the locked game" : "exploitability";
  byId("gap").textContent = `${measure} ${Object.fromEntries(game.facts).exploitability}`;
  byId("to-play").hidden = !game.deck;
  return game;
}

async function content() {
  const game = await loaded;
  const [asked] = location.hash.slice(1).split("?");
  const views = game.deck ? { explore, play, certificate } : { explore: tree, certificate };
  const name = Object.hasOwn(views, asked) ? asked : "explore";
  for (const tab of document.querySelectorAll("header a"))
    tab.ariaCurrent = tab.id === `to-${name}` ? "page" : null;
  return views[name](game, positionOf(location.hash));
}

function failure({ message }) {
  const back = h("a.button", { href: link() }, "Back to the start");
  return h("section.panel", { role: "alert" }, heading("This cannot be shown"), h("p", {}, message), back);
}

async function show() {
  const visit = ++visits;
  main.ariaBusy = "true";
  const view = await content().catch(failure);
  if (visit !== visits) return; // a later click has overtaken this one
  main.replaceChildren(h("div.stack", {}, view));
  main.ariaBusy = "false";
  if (visit > 1) main.querySelector("[data-focus]").focus();
}

addEventListener("hashchange", ({ oldURL }) => {
  const left = new URL(oldURL).hash; // from another view, the tab leads back to the same position
  if (location.hash.startsWith(link())) byId("to-explore").href = link();
  else if (left.startsWith(link())) byId("to-explore").href = left;
  show();
});
show();
