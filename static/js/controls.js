// data-copy and data-reveal name an element; data-confirm asks before a form is sent.
// data-max-bytes holds back a text that the server would refuse, so that it stays in its field.

import { showFailure } from "./banner.js";
import { requestText } from "./server.js";

// Null if its request failed.
const contentOf = async ({ dataset: { url }, textContent }) => (url ? requestText(url) : textContent);

async function copy(button) {
  const text = contentOf(document.querySelector(button.dataset.copy));
  const blob = text.then((words) => (words === null ? Promise.reject() : new Blob([words], { type: "text/plain" })));
  try {
    // Safari allows a write only during the click, so the clipboard is given a promise.
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
  } catch {
    if ((await text) !== null) showFailure("The browser refused to copy.");
    return;
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

async function reveal(button) {
  const element = document.querySelector(button.dataset.reveal);
  const hiding = button.textContent === "Hide";
  element.dataset.masked ??= element.textContent;
  const text = hiding ? element.dataset.masked : await contentOf(element);
  if (text === null) return;
  element.textContent = text;
  button.textContent = hiding ? "Reveal" : "Hide";
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.copy) copy(target);
  if (target.dataset.reveal) reveal(target);
});

document.addEventListener("input", ({ target }) => {
  const limit = Number(target.dataset.maxBytes);
  if (!limit) return;
  const tooLong = new Blob([target.value.replaceAll("\n", "\r\n")]).size > limit;
  target.setCustomValidity(tooLong ? `This is over ${limit / 2 ** 20} MB. Shorten it and try again.` : "");
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
