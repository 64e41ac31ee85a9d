// Keeps the Developer page from showing what is not, or no longer, so.

import { requestText } from "./server.js";

const element = (id) => document.getElementById(id);
const [typing, token, steps] = ["typing", "owner-token", "steps"].map(element);
const current = (source) => requestText(source.dataset.url, { background: true });

// Counts saves and looks, so that a late answer never overwrites a newer state.
let turn = 0;

async function refreshTyping() {
  const mine = ++turn;
  const allowed = await current(typing);
  if (allowed === null || mine !== turn || typing.matches(".htmx-request")) return;
  typing.checked = typing.defaultChecked = JSON.parse(allowed);
}

async function refreshToken() {
  const revealed = () => token.textContent !== (token.dataset.masked ?? token.textContent);
  const text = revealed() && (await current(token));
  if (text && revealed() && text !== token.textContent) token.textContent = text;
}

function refresh() {
  refreshTyping();
  refreshToken();
}

addEventListener("pageshow", refresh);
document.body.addEventListener("database-changed", refresh);

typing.addEventListener("htmx:afterRequest", ({ detail }) => {
  element("typing-problem").hidden = Boolean(detail.successful);
  if (detail.successful) typing.defaultChecked = detail.requestConfig.formData.has("allow");
  else typing.checked = typing.defaultChecked;
  refreshTyping();
});

element("run-test").addEventListener("htmx:beforeRequest", () => {
  steps.hidden = element("test-problem").hidden = true;
  element("test-running").hidden = false;
});
element("run-test").addEventListener("htmx:afterRequest", ({ detail }) => {
  element("test-running").hidden = true;
  element("test-problem").hidden = Boolean(detail.successful);
  steps.hidden = !detail.successful;
});
