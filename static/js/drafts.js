// Keeps what was typed and is not saved: when another form is sent, when a part of the page is
// drawn again, after Back, and when the session ends.

import { rooted, state } from "./server.js";

// A field with hx-post saves itself.
const FIELDS = ":is(input, select, textarea):not([type=hidden], [type=file], [type=range], [hx-post])";
// A hidden twin holds the value that its field began with, so that the server sees a conflict.
const TWIN = /^initial-|_was$/;
const REFUSAL = "[role=alert]:not([hidden]), [aria-invalid=true]";

const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const twinOf = ({ form, name }) => form?.elements[`initial-${name}`] ?? form?.elements[`${name}_was`];

function isChanged(field) {
  // A form that was refused comes back with what was typed as its defaults.
  const refused = field.form?.querySelector(REFUSAL);
  const twin = refused && twinOf(field);
  if (isTick(field)) return field.checked !== (twin ? ["True", "on"].includes(twin.value) : field.defaultChecked);
  if (twin) return field.value !== twin.value;
  if (field.options) return field.value !== (field.querySelector("[selected]") ?? field.options[0] ?? field).value;
  return field.value !== (refused ? "" : field.defaultValue);
}

const changedFields = (scope) => [...scope.querySelectorAll(FIELDS)].filter(isChanged);
const isCarried = ({ form, name, type }) => name && type !== "password" && form?.matches("[method=post], [hx-post]");

// A form is known by where it goes, and by the hidden fields that say what it is about.
function keyOf(field) {
  const { form } = field;
  const [path] = rooted(form.getAttribute("hx-post") ?? form.getAttribute("action") ?? "").split("?");
  const about = [...form.querySelectorAll("[type=hidden]")].filter(({ name }) => name !== "csrfmiddlewaretoken" && !TWIN.test(name));
  return JSON.stringify([path, about.map(({ value }) => value), field.name, isTick(field) && field.value]);
}

function collect(scope, isSent) {
  const fields = changedFields(scope).filter((field) => isCarried(field) && !isSent(field));
  return fields.map((field) => [keyOf(field), { value: isTick(field) ? field.checked : field.value, twin: twinOf(field)?.value }]);
}

function fill(field, { value, twin }) {
  if (field.options && ![...field.options].some((option) => option.value === value)) return;
  field[isTick(field) ? "checked" : "value"] = value;
  if (twinOf(field) && twin !== undefined) twinOf(field).value = twin;
  field.closest("details")?.setAttribute("open", "");
  // The page may be saying "Saved." of another form.
  if (field.form.querySelector(".unsaved") || !field.form.matches("[method=post], :has([name^=initial-])")) return;
  const note = Object.assign(document.createElement("span"), { className: "badge warning unsaved", textContent: "Not saved yet" });
  field.form.querySelector("button")?.before(note);
}

// Takes what it has placed out of `drafts`.
function restore(drafts) {
  if (!drafts.size) return;
  for (const field of [...document.querySelectorAll(FIELDS)].filter(isCarried)) {
    const key = keyOf(field);
    if (drafts.has(key)) fill(field, drafts.get(key));
    drafts.delete(key);
  }
}

const stored = JSON.parse(sessionStorage.getItem("drafts"));
const isBack = document.documentElement.dataset.arrival === "back_forward";
const isOurs = stored?.path === location.pathname;
if (isOurs || stored?.unsent) sessionStorage.removeItem("drafts");
// Some forms are fetched after the page.
const waiting = new Map(isOurs ? (isBack ? stored.all : stored.unsent) : []);
restore(waiting);

let sent = null;
addEventListener("submit", ({ target, defaultPrevented }) => defaultPrevented || (sent = target));
addEventListener("pagehide", () => {
  // The form that was sent is needed too, if its answer is a page of failure.
  const [all, unsent] = [collect(document, () => false), sent && collect(document, ({ form }) => form === sent)];
  if (all.length) sessionStorage.setItem("drafts", JSON.stringify({ path: location.pathname, all, unsent }));
});

let swapped = [];
document.addEventListener("htmx:beforeSwap", ({ detail: { target, requestConfig: { elt, formData } } }) => {
  const source = elt.closest("form");
  const isSent = ({ form, name }) => (source ? form === source : formData.has(name));
  swapped = target.matches("dialog:not([open])") ? [] : collect(target, isSent);
  // A swap follows at once, if at all.
  queueMicrotask(() => (swapped = []));
});
document.addEventListener("htmx:afterSwap", () => {
  restore(new Map(swapped));
  restore(waiting);
});

// A signed-out tab goes to the sign-in page. One with typed text waits, and shows nothing else.
addEventListener("server-state", () => {
  if (state !== "signed-out") return;
  for (const part of document.querySelectorAll(".typed")) part.classList.remove("typed");
  const isTyped = (field) => isCarried(field) || field.matches("textarea, [type=password]");
  const typed = changedFields(document).filter((field) => isTyped(field) && !field.closest("dialog:not([open])"));
  if (!typed.length) return location.reload();
  for (const field of typed) (field.form ?? field).classList.add("typed");
  document.querySelector("audio")?.pause();
  const { title } = document;
  document.title = "Signed out · Hexsite";
  addEventListener("server-state", () => (document.title = title), { once: true });
});
