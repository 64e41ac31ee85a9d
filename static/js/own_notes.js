// Saves the owner's notes as they type. Until a text is saved, the tab keeps it across a reload.
// Each save names the version that it builds on, so that it never overwrites another tab's unasked.

import { send } from "./server.js";

const IDLE_MS = 600;
const MAX_WAIT_MS = 4000;
const RETRY_MS = 3000;
const TIMEOUT_MS = 15_000;
// A request that outlives its page is limited to 64 kB.
const MAX_KEEPALIVE_LENGTH = 60_000;

const [field, state, problem, conflict] = ["", "-state", "-problem", "-conflict"].map((suffix) =>
  document.getElementById(`own-notes${suffix}`),
);
const { url } = field.dataset;
let saved = { text: field.defaultValue, version: field.dataset.notesVersion };
let theirs = null;
// Texts that were sent without an answer. The server may have stored one of them.
let unanswered = [];
let sending = null;
let timer;
let dueAt = Infinity;

const isDirty = () => field.value !== saved.text;

async function request(fields) {
  const body = fields && new URLSearchParams(fields);
  const response = await send(url, {
    method: body ? "POST" : "GET",
    body,
    keepalive: String(body).length < MAX_KEEPALIVE_LENGTH,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

function show(trouble = "") {
  // What is saved is no draft, and a tab that is signed out must not go on showing it.
  field.defaultValue = saved.text;
  problem.hidden = !trouble;
  if (problem.textContent !== trouble) problem.textContent = trouble;
  conflict.hidden = !theirs;
  conflict.querySelector("blockquote").textContent = theirs?.text || "(nothing)";
  state.textContent = trouble || theirs ? "Not saved" : isDirty() || sending !== null ? "Saving…" : "Saved";
  if (isDirty()) sessionStorage.setItem(url, JSON.stringify({ text: field.value, saved, unanswered }));
  else sessionStorage.removeItem(url);
}

function saveIn(ms) {
  clearTimeout(timer);
  dueAt = Math.min(dueAt, Date.now() + MAX_WAIT_MS);
  timer = setTimeout(save, Math.min(ms, dueAt - Date.now()));
}

async function save() {
  clearTimeout(timer);
  dueAt = Infinity;
  if (sending !== null || theirs || !(isDirty() || unanswered.length)) return;
  const text = (sending = field.value);
  unanswered = [...new Set([...unanswered, text])];
  show(problem.textContent);
  const answer = await request({ text, version: saved.version }).catch(() => null);
  sending = null;
  if (!answer) {
    saveIn(RETRY_MS);
    return show("Hexsite could not save your notes, and keeps trying. They stay in this tab meanwhile.");
  }
  if (answer.problem) return show(`${answer.problem} Your text stays in this tab.`);
  if (!answer.conflict) saved = { text, version: answer.version };
  else if (unanswered.includes(answer.text)) saved = answer;
  else theirs = answer;
  unanswered = [];
  show();
  if (isDirty()) saveIn(IDLE_MS);
}

// Shows what was saved elsewhere, unless something is being typed here.
async function catchUp() {
  const isIdle = () => !isDirty() && sending === null && !unanswered.length && !theirs;
  const before = saved;
  const stored = isIdle() && (await request().catch(() => null));
  if (!stored?.version || !isIdle() || saved !== before || stored.version === saved.version) return;
  const { selectionStart, selectionEnd } = field;
  saved = stored;
  field.value = field.defaultValue = stored.text;
  if (document.activeElement === field) field.setSelectionRange(selectionStart, selectionEnd);
}

// What both texts begin with is kept once.
function both(first, second) {
  const [firstLines, secondLines] = [first, second].map((text) => text.trimEnd().split("\n"));
  const parting = secondLines.findIndex((line, index) => line !== firstLines[index]);
  return parting < 0 ? first : [...firstLines, ...secondLines.slice(parting)].join("\n");
}

conflict.addEventListener("click", ({ target }) => {
  const { keep } = target.dataset;
  if (!keep) return;
  field.value = { mine: field.value, theirs: theirs.text, both: both(theirs.text, field.value) }[keep];
  [saved, theirs] = [theirs, null];
  field.focus();
  show();
  save();
});

field.addEventListener("input", () => {
  show(isDirty() || unanswered.length ? problem.textContent : "");
  saveIn(IDLE_MS);
});
field.addEventListener("blur", save);
document.addEventListener("visibilitychange", save);
document.body.addEventListener("database-changed", catchUp);

addEventListener("beforeunload", (event) => {
  save();
  const onItsWay = sending === field.value && problem.hidden;
  if (isDirty() && !onItsWay) event.preventDefault();
});

document.getElementById("bookmark-playing").addEventListener("htmx:configRequest", ({ detail }) => {
  detail.parameters.at = document.querySelector("audio").currentTime.toFixed(3);
});

// The switch must not show a choice that was not stored.
document.getElementById("own-notes-use").addEventListener("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (!successful && elt.matches("input")) elt.checked = elt.defaultChecked;
});

const draft = JSON.parse(sessionStorage.getItem(url));
if (draft) {
  field.value = draft.text;
  ({ saved, unanswered } = draft);
  save();
}
