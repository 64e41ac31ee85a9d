// Keeps a meeting's page up to date. The page tells the server which parts and lines it has, and gets
// only those that differ. What is selected or being edited waits until the reader lets go of it.

import { request } from "./server.js";

const page = document.querySelector("#meeting");
const list = document.querySelector("#lines");
let queue = Promise.resolve();
let queued = false;
let postponed = false;

function isSelected(element) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.getRangeAt(0).intersectsNode(element);
}

function isTypedIn(element) {
  const fields = element.querySelectorAll("textarea, input:is([type=text], [type=search], :not([type]))");
  return [...fields].some((field) => field.value !== field.defaultValue);
}

// Notes that something has to wait, if so.
function mustWait(inUse) {
  postponed ||= inUse;
  return inUse;
}

async function load(url, options = {}) {
  const response = await request(url, { ...options, background: true, headers: { "HX-Request": "true" } });
  if (response.headers.has("HX-Redirect")) location.assign(response.headers.get("HX-Redirect"));
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function replaceContent(part, fresh) {
  htmx.swap(part, fresh.innerHTML, { swapStyle: "innerHTML" });
}

function updatePart(fresh) {
  const part = document.getElementById(fresh.id);
  if (mustWait(isSelected(part))) return;
  replaceContent(part, fresh);
  part.dataset.digest = fresh.dataset.digest;
}

function updateLine(fresh) {
  const line = document.getElementById(fresh.id);
  if (!line) {
    const previous = document.getElementById(fresh.dataset.after);
    return previous ? previous.after(fresh) : list.prepend(fresh);
  }
  const pieces = [...fresh.children].map((piece, index) => [line.children[index], piece]);
  const changed = pieces.filter(([old, piece]) => !old.isEqualNode(piece));
  if (mustWait(changed.some(([old]) => old.matches("p") && isSelected(old)))) return;
  const focused = document.activeElement;
  for (const [old, piece] of changed) old.replaceWith(piece);
  if (!focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
  line.className = fresh.className;
  Object.assign(line.dataset, fresh.dataset);
}

function removeLine(id) {
  const line = document.getElementById(id);
  if (!mustWait(isSelected(line) || line.hasAttribute("data-editing"))) line.remove();
}

async function showState(state) {
  const stale = [...page.querySelectorAll("[data-by-state]")].filter((part) => part.dataset.byState !== state);
  const isFree = (part) => !mustWait(isSelected(part) || isTypedIn(part));
  page.dataset.state = state;
  if (!stale.some(isFree)) return;
  const freshPage = await load(location.pathname);
  for (const part of stale.filter(isFree)) {
    const fresh = freshPage.getElementById(part.id);
    if (!fresh) continue;
    replaceContent(part, fresh);
    part.dataset.byState = fresh.dataset.byState;
  }
}

async function update() {
  const body = new URLSearchParams({
    q: new URLSearchParams(location.search).get("q") ?? "",
    version: postponed ? "" : page.dataset.version,
    digests: [...page.querySelectorAll("[data-digest]")].map((each) => each.dataset.digest).join(" "),
    lines: [...list.children].map((line) => line.id).join(" "),
  });
  const changes = (await load("updates/", { method: "POST", body })).querySelector("[data-version]");
  if (!changes) return;
  postponed = false;
  page.dispatchEvent(new Event("before-update"));
  changes.querySelectorAll(":scope > [data-digest]").forEach(updatePart);
  const lines = changes.querySelectorAll(":scope > ol > li");
  lines.forEach(updateLine);
  changes.dataset.gone.split(" ").filter(Boolean).forEach(removeLine);
  page.dataset.version = changes.dataset.version;
  document.title = `${document.querySelector("#meeting-title").textContent} · Hexsite`;
  page.dispatchEvent(new CustomEvent("after-update", { detail: { linesChanged: lines.length > 0 } }));
  await showState(changes.dataset.state);
}

// Resolves once the page shows what is stored now. Calls made during one update share the next.
export function refresh() {
  if (queued) return queue;
  queued = true;
  // A server that is away has a banner of its own, and its return brings an update.
  queue = queue.then(() => (queued = false)).then(update).catch(console.warn);
  return queue;
}

document.body.addEventListener("database-changed", refresh);
document.body.addEventListener("meeting-changed", refresh);
document.addEventListener("selectionchange", () => {
  if (postponed && getSelection().isCollapsed && !document.activeElement.matches("input, textarea")) refresh();
});

// For what changed between the page's drawing and now.
refresh();
