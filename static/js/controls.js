// data-copy and data-reveal name an element; data-confirm asks before a form is sent.
// data-max-bytes holds back a text that the server would refuse, so that it stays in its field.

async function contentOf(element) {
  return element.dataset.url ? (await fetch(element.dataset.url)).text() : element.textContent;
}

async function copy(button) {
  await navigator.clipboard.writeText(await contentOf(document.querySelector(button.dataset.copy)));
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

async function reveal(button) {
  const element = document.querySelector(button.dataset.reveal);
  const hiding = button.textContent === "Hide";
  element.dataset.masked ??= element.textContent;
  element.textContent = hiding ? element.dataset.masked : await contentOf(element);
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
