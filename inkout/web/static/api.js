// Calls to the service, and the little that all parts of the page share.

// The token comes in the link's fragment, which browsers never send, and is taken out of the address at once.
const fromLink = new URLSearchParams(location.hash.slice(1)).get("token");
if (fromLink) {
  sessionStorage.setItem("token", fromLink);
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => location.reload());

export const byId = (id) => document.getElementById(id);

/** Children that are strings become text nodes, so no file name or word can turn into markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export function say(message, isError = false) {
  Object.assign(byId("notice"), { textContent: message, className: isError ? "error" : "" });
}

export async function call(path, options = {}) {
  const headers = { ...options.headers, Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const response = await fetch(`v1/${path}`, { ...options, headers, cache: "no-store" }).catch(() => {
    throw new Error("The service does not answer. Is “inkout serve” still running?");
  });
  byId("locked").hidden = response.status !== 401;
  byId("desk").hidden = response.status === 401;
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

export const getJson = async (path) => (await call(path)).json();
export const getObjectUrl = async (path) => URL.createObjectURL(await (await call(path)).blob());

addEventListener("unhandledrejection", (event) => say(event.reason.message, true));
