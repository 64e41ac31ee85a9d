// Sends the page's requests below the secret path: see address.js.

const { root } = document.documentElement.dataset;

export function rooted(address) {
  const { pathname, search } = new URL(address, location.href);
  return (pathname.startsWith(`${root}/`) ? "" : root) + pathname + search;
}

export function openSocket(path) {
  return new WebSocket(`ws://${location.host}${rooted(path)}`);
}

document.addEventListener("htmx:configRequest", ({ detail }) => (detail.path = rooted(detail.path)));

addEventListener("submit", ({ target }) => target.setAttribute("action", rooted(target.getAttribute("action") ?? "")), true);
