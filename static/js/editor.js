// Edits a line or the title in place. The form comes from the server, and an empty answer closes it.

import { showFailure } from "./banner.js";
import { refresh } from "./transcript.js";

const holderOf = (element) => element.closest("#lines > li, #title");
const fieldOf = (holder) => holder.querySelector(".editor [name=text]");

function isUnsaved(holder) {
  const field = fieldOf(holder);
  return Boolean(field) && field.value !== field.form.elements.expected.value;
}

function focusField(holder) {
  const field = fieldOf(holder);
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
  field.form.scrollIntoView({ block: "nearest" });
}

async function open(holder) {
  if (!holder.hasAttribute("data-editing")) {
    holder.toggleAttribute("data-editing", true);
    const url = holder.dataset.entry ? `lines/${holder.dataset.entry}/` : "title/";
    await htmx.ajax("GET", url, { source: holder, target: holder, swap: "beforeend" }).catch(() => {});
    if (!fieldOf(holder)) holder.removeAttribute("data-editing");
  }
  if (fieldOf(holder)) focusField(holder);
}

function close(holder) {
  const hadFocus = holder.contains(document.activeElement);
  holder.querySelector(".editor")?.remove();
  holder.removeAttribute("data-editing");
  if (hadFocus) holder.querySelector("button.edit")?.focus({ preventScroll: true });
}

function cancel(holder) {
  close(holder);
  refresh();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("button.edit")) open(holderOf(target));
  if (target.matches(".editor [data-cancel]")) cancel(holderOf(target));
});

document.addEventListener("keydown", (event) => {
  const form = event.target.closest(".editor");
  if (!form || event.isComposing) return;
  if (event.key === "Escape" && (!isUnsaved(holderOf(form)) || confirm("Discard this edit?"))) {
    cancel(holderOf(form));
  } else if (event.key === "Enter" && event.target.name === "text") {
    event.preventDefault();
    if (!event.repeat && !event.target.readOnly) form.requestSubmit();
  }
});

// What is typed while the form is on its way would be lost with the answer.
document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (target.matches(".editor")) target.elements.text.readOnly = true;
});

document.addEventListener("htmx:beforeSwap", async ({ detail }) => {
  const holder = detail.target.closest("[data-editing]");
  if (!holder || detail.isError) return;
  // Anything else must not take the place of what was typed.
  detail.shouldSwap = detail.serverResponse.includes('class="editor"');
  if (detail.serverResponse && !detail.shouldSwap) showFailure("That did not go through. Try again.");
  if (detail.serverResponse) return;
  await refresh();
  close(holder);
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.matches(".editor") && target.isConnected) focusField(holderOf(target));
});

document.addEventListener("htmx:afterRequest", ({ detail: { elt: form, successful, xhr } }) => {
  if (!form.matches(".editor") || !form.elements.text.readOnly || (successful && !xhr.response)) return;
  form.elements.text.readOnly = false;
});

addEventListener("beforeunload", (event) => {
  if ([...document.querySelectorAll("[data-editing]")].some(isUnsaved)) event.preventDefault();
});
