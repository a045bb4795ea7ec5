// Numbers as the page writes them. What is not defined is a dash.

let unit = 1;

/** Sets how many digits payoffs get, from the size of a typical payoff in the game. */
export const setUnit = (size) => (unit = size);

const places = (size = unit) => Math.max(0, 3 - Math.floor(Math.log10(size)));

export const negligible = (payoff) => Math.abs(payoff) < 0.5 * 10 ** -places();

export function amount(payoff, digits = places()) {
  if (payoff === null) return "–";
  if (negligible(payoff)) return "0";
  const plain = digits <= 8 && Math.abs(payoff) < 1e12;
  const text = plain ? payoff.toFixed(digits) : payoff.toExponential(3);
  return (Number(text) ? text : "0").replace("-", "−");
}

/** A payoff in few characters. */
export const brief = (payoff) => amount(payoff, places(10 * Math.max(Math.abs(payoff), unit)));

const THOUSANDS = new Intl.NumberFormat("en", { notation: "compact" });

/** A payoff within a cell of the grid, where 1702 is 1.7k. */
export const compact = (payoff) =>
  Math.abs(payoff) < 999.5 ? brief(payoff) : THOUSANDS.format(payoff).replace("K", "k").replace("-", "−");

export const chips = (count) =>
  count.toLocaleString("en", { maximumSignificantDigits: 10, useGrouping: false }).replace("-", "−");

export const signed = (payoff, write = amount) =>
  (payoff > 0 && write(payoff) !== "0" ? "+" : "") + write(payoff);

export function percent(share) {
  if (share === null) return "–";
  if (share < 1e-5) return "0%";
  return share < 0.0005 ? "<0.1%" : `${Number((100 * share).toFixed(1))}%`;
}

export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
