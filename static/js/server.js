// The page's way to the server. Every request goes below the secret path (see address.js), and
// every failure is told in the banner, whether htmx, a script, a form or a link made the request.

import { forgetFailure, showFailure, showState } from "./banner.js";

const { root } = document.documentElement.dataset;
const PATIENCE_MS = 10_000;
const RECHECK_MS = 2000;
// Marks a request that nobody asked for. If the session has ended, its answer has this second header.
const BACKGROUND = { "X-Background": "true" };
const SIGNED_OUT = "X-Signed-Out";
const REASONS = {
  403: "The page was out of date. Try again.",
  404: "What it was for no longer exists. Reload the page.",
};

// "online", "offline" or "signed-out". A change is announced by the event "server-state".
export let state = "online";
let recheck;

export function rooted(address) {
  const { pathname, search } = new URL(address, location.href);
  return (pathname.startsWith(`${root}/`) ? "" : root) + pathname + search;
}

export const openSocket = (path) => new WebSocket(`ws://${location.host}${rooted(path)}`);
export const csrfHeaders = () => JSON.parse(document.body.getAttribute("hx-headers"));

function setState(next) {
  clearTimeout(recheck);
  if (next !== "online") recheck = setTimeout(check, RECHECK_MS);
  // A server that goes away signs nobody in.
  if (next === state || (state === "signed-out" && next === "offline")) return;
  state = next;
  showState(state);
  dispatchEvent(new Event("server-state"));
}

const ask = (address) =>
  fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json())
    .catch(() => null);

// Once Hexsite has stopped, another user can take its port. This request carries no session cookie.
export async function isHexsite() {
  const challenge = crypto.randomUUID();
  const answer = await ask(`/dashboard/proof/?challenge=${challenge}`);
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`${challenge} ${root}`));
  return answer?.proof === btoa(String.fromCharCode(...new Uint8Array(digest)));
}

// Whether a request may go out. If Hexsite was away, it must first show that it is back.
export async function isReachable() {
  if (state === "offline") await check();
  return state !== "offline";
}

export async function check() {
  const session = (await isHexsite()) && (await ask(rooted("/dashboard/session/")));
  if (!session?.csrf) return setState("offline");
  // Signing in again makes a new token.
  document.body.setAttribute("hx-headers", JSON.stringify({ "X-CSRFToken": session.csrf }));
  for (const field of document.getElementsByName("csrfmiddlewaretoken")) field.value = session.csrf;
  setState(session.signedIn ? "online" : "signed-out");
}

function reasonIn(answer) {
  try {
    return JSON.parse(answer).message;
  } catch {
    return new DOMParser().parseFromString(answer, "text/html").querySelector("#reason")?.textContent;
  }
}

// The status is 0 if there was no answer.
function report(status, answer, background) {
  const explainedByState = status === 0 || status === 401;
  if (explainedByState || status === 403) check();
  if (status && status < 400) {
    if (!background) forgetFailure();
  } else if (explainedByState) {
    if (!background) showFailure("That did not go through.");
  } else if (!background || status >= 500) {
    const reason = reasonIn(answer) ?? REASONS[status] ?? `Hexsite answered ${status}.`;
    showFailure(`${background ? "This page could not be updated." : "That did not go through."} ${reason}`);
  }
}

// Like fetch, with the secret path and the CSRF token. The caller tells of a failure itself.
export async function send(address, { headers, ...options }) {
  // Not awaited otherwise, since a page that is being left has no time for it.
  if (state === "offline" && !(await isReachable())) throw new Error("Hexsite is away.");
  return fetch(rooted(address), { ...options, headers: { ...csrfHeaders(), ...headers } });
}

// Like send, but it also rejects on an error's status. The failure has been told by then.
export async function request(address, { background = false, headers, ...options } = {}) {
  const slow = setTimeout(check, PATIENCE_MS);
  const response = await send(address, { ...options, headers: { ...(background && BACKGROUND), ...headers } }).catch(() => null);
  clearTimeout(slow);
  const status = response?.headers.has(SIGNED_OUT) ? 401 : (response?.status ?? 0);
  report(status, response?.ok ? "" : await response?.text(), background);
  if (!response?.ok || status === 401) throw new Error("The request failed.");
  return response;
}

// Null if the request failed.
export const requestText = (address, options) => request(address, options).then((response) => response.text(), () => null);

const isBackground = (verb, element) => verb === "get" && /load|-changed/.test(element.getAttribute("hx-trigger"));

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.path = rooted(detail.path);
  if (isBackground(detail.verb, detail.elt)) Object.assign(detail.headers, BACKGROUND);
});

document.addEventListener("htmx:confirm", async (event) => {
  if (state !== "offline") return;
  const { verb, elt, issueRequest } = event.detail;
  event.preventDefault();
  if (await isReachable()) return issueRequest();
  if (!isBackground(verb, elt)) showFailure("That did not go through.");
  // Controls that were changed ahead of the answer go back on this event.
  elt.dispatchEvent(new CustomEvent("htmx:afterRequest", { bubbles: true, detail: { elt, successful: false } }));
});

// On the request itself, since its element may have left the page when the answer comes.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, elt, requestConfig } }) => {
  const background = isBackground(requestConfig.verb, elt);
  const slow = setTimeout(check, PATIENCE_MS);
  const ended = () => report(xhr.getResponseHeader(SIGNED_OUT) ? 401 : xhr.status, xhr.response, background);
  for (const ending of ["load", "error"]) xhr.addEventListener(ending, ended);
  xhr.addEventListener("loadend", () => clearTimeout(slow));
});

// The browser would replace the page, and all that was typed in it, with an error of its own.
async function holdBack(event, repeat) {
  event.preventDefault();
  event.stopImmediatePropagation();
  await check();
  if (state === "online") repeat();
  else showFailure("That did not go through.");
}

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.hasAttribute("hx-post")) return;
  form.setAttribute("action", rooted(form.getAttribute("action") ?? ""));
  if (state !== "online") holdBack(event, () => form.requestSubmit(submitter));
}, true);

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'], [target])");
  if (link?.origin !== location.origin) return;
  if (state === "offline" || (state === "signed-out" && link.hasAttribute("download"))) holdBack(event, () => link.click());
}, true);
