// Copies, exports and prints a meeting.

import { request } from "./server.js";

const STATUS_MS = 4000;
const byId = (id) => document.getElementById(id);
let statusTimer;

function tell(message) {
  byId("send-status").textContent = message;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => (byId("send-status").textContent = ""), STATUS_MS);
}

const query = () => (byId("send-own-notes").checked ? "?own_notes=1" : "");

async function copy({ copyFrom, done, empty }) {
  const text = request(copyFrom + query()).then((response) => response.text());
  const blob = text.then((words) => (words ? new Blob([words], { type: "text/plain" }) : Promise.reject()));
  try {
    // Safari allows a write only during the click, so the clipboard is given a promise.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    tell(done);
  } catch {
    const failed = await blob.then(() => null, (error) => error ?? empty);
    if (failed === empty) tell(empty);
    else if (failed) tell("Nothing was copied.");
    else tell("The browser refused to copy. Export plain text instead.");
  }
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("#send a[download]");
  if (link) link.search = query();
  if (link || !target.closest("#send-menu")) closeMenu();
  if (target.dataset.copyFrom) copy(target.dataset);
  if (target.id === "send-print") print();
});

function closeMenu() {
  const menu = byId("send-menu");
  if (!menu?.open) return;
  if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu.open = false;
}

document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenu());
