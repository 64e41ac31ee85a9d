// Keeps the server's queue of files up to date. Only the parts that changed are replaced,
// so that one file's progress takes no click, focus or selection from another.

import { requestText } from "./server.js";

const list = document.getElementById("files");
// What the server sent, since a part's own markup changes while it is used.
const sources = new WeakMap();
let asked = 0;
let shown = 0;

function remember(row) {
  for (const part of row.children) sources.set(part, part.outerHTML);
}

function keepingFocus(row, change) {
  const focused = row.contains(document.activeElement);
  const heirs = [row, row.nextElementSibling, row.previousElementSibling];
  change();
  if (!focused || document.activeElement !== document.body) return;
  const heir = heirs.find((each) => each?.isConnected)?.querySelector("a, button");
  (heir ?? document.getElementById("file")).focus({ preventScroll: true });
}

export function removeRow(row) {
  keepingFocus(row, () => row.remove());
}

function update(row, fresh) {
  [...fresh.children].forEach((part, index) => {
    const old = row.children[index];
    if (sources.get(old) === sources.get(part)) return;
    keepingFocus(row, () => old.replaceWith(part));
    const { outcome } = part.dataset;
    if (outcome) document.getElementById("file-news").textContent = `${row.firstElementChild.textContent}: ${outcome}`;
  });
}

function show(html) {
  const rows = [...Object.assign(document.createElement("template"), { innerHTML: html }).content.children];
  const ids = new Set(rows.map((row) => row.id));
  [...list.children].filter((row) => !ids.has(row.id)).forEach(removeRow);
  // From the end, so that a file that is done moves down past the others, and they stay put.
  let next = null;
  for (const fresh of rows.reverse()) {
    remember(fresh);
    const row = document.getElementById(fresh.id) ?? fresh;
    if (row !== fresh) update(row, fresh);
    if (row === fresh || row.nextElementSibling !== next) keepingFocus(row, () => list.insertBefore(row, next));
    next = row;
  }
  htmx.process(list);
}

export async function refresh() {
  const number = ++asked;
  const html = await requestText(list.dataset.url, { background: true });
  if (html === null || number < shown) return;
  shown = number;
  show(html);
}

[...list.children].forEach(remember);
for (const topic of ["database", "model"]) document.body.addEventListener(`${topic}-changed`, refresh);
