// Calls the server's routes, and builds the page's links.

export const get = (path, query = {}) => request(`api/${path}?${new URLSearchParams(query)}`);

export const post = (path, body = {}) =>
  request(`api/${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Start saddle serve again, then reload this page.");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({ error: `The server failed (${response.status}).` }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const positionOf = (hash) => Object.fromEntries(new URLSearchParams(hash.split("?")[1]));

/** The address of a position in the explorer. */
export function link(position = {}) {
  const given = Object.entries(position).filter(([, value]) => value !== "" && value !== undefined);
  const query = String(new URLSearchParams(given)).replaceAll("%2F", "/").replaceAll("%2C", ",");
  return query ? `#explore?${query}` : "#explore";
}
