// Shows the strategy's bounds, and a plot of the gap during the solve.

import { figures, h, heading, note, svg } from "./dom.js";

const ZERO_SUM =
  "The game's true value lies between the lower and the upper bound. Both were computed afresh by exact " +
  "best responses when the server started. ";
const WITH_RAKE =
  "With rake the game is not zero-sum, so it has no one value, and there are no bounds. The gap is the sum " +
  "of what the two players would gain, each by an exact best response to the other. It was computed afresh " +
  "when the server started. All EVs are after rake. ";

export function certificate({ facts, solve, certificate: { locked, lower } }) {
  const fact = ([name, text]) => [h("dt", {}, name.replace(/^ev\b/, "EV")), h("dd", {}, text)];
  return h(
    "div.columns.even",
    {},
    h(
      "section.panel",
      {},
      heading("Certificate"),
      h("dl.facts", {}, facts.map(fact)),
      note(
        lower === null ? WITH_RAKE : ZERO_SUM,
        locked === true && "The best responses keep to the game's locks.",
      ),
    ),
    h(
      "section.panel",
      {},
      h("h2", {}, "Convergence"),
      solve
        ? [figures(solve.facts), plot(solve.gaps)]
        : note("This strategy comes with no record of a solve."),
      Boolean(solve?.within) && note(`These gaps are within the abstraction ${solve.within}.`),
    ),
  );
}

/** The gap by iteration, on a scale of powers of ten. A gap of zero lies on the lowest line. */
function plot(gaps) {
  const powers = gaps.filter(([, gap]) => gap > 0).map(([, gap]) => Math.log10(gap));
  if (!powers.length) return note("No gap above zero was recorded.");
  const [width, height, left, right, top, bottom] = [Math.min(innerWidth - 60, 520), 270, 44, 18, 26, 40];
  const low = Math.floor(Math.min(...powers)) - (powers.length < gaps.length);
  const high = Math.max(Math.ceil(Math.max(...powers)), low + 1);
  const last = Math.max(gaps.at(-1)[0], 1);
  const x = (iteration) => left + (iteration / last) * (width - left - right);
  const y = (power) => top + ((high - Math.max(power, low)) / (high - low)) * (height - top - bottom);
  const text = (x, y, anchor, content) => svg("text", { x, y, "text-anchor": anchor }, content);
  const points = gaps.map(([iteration, gap]) => [x(iteration), y(Math.log10(gap))]);
  const dot = ([cx, cy], at) =>
    svg(
      "circle",
      { cx, cy, r: 2.5 },
      svg("title", {}, `iteration ${gaps[at][0]}: ${gaps[at][1].toPrecision(3)}`),
    );
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The gap by iteration" },
    ticks(low, high).map((power) => [
      svg("line", { x1: left, x2: width - right, y1: y(power), y2: y(power) }),
      text(left - 6, y(power) + 4, "end", power ? `1e${power}` : "1"),
    ]),
    ticks(0, last).map((iteration) =>
      text(x(iteration), height - bottom + 17, "middle", iteration.toLocaleString("en")),
    ),
    text(left - 6, 11, "end", "gap"),
    text((left + width - right) / 2, height - 4, "middle", "iteration"),
    svg("polyline", { points: points.join(" ") }),
    points.length <= 150 && points.map(dot),
  );
}

/** At most seven round whole numbers from `low` to `high`. */
function ticks(low, high) {
  const size = 10 ** Math.floor(Math.log10(Math.max((high - low) / 6, 1)));
  const step = size * [1, 2, 5, 10].find((factor) => (high - low) / (size * factor) <= 6);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}
