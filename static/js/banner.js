// The banner that stays in view, for a request that failed and for a server that is out of reach.

const banner = document.getElementById("trouble");
const [failure, offline, signedOut, dismiss] = banner.children;
const home = banner.nextElementSibling;

// An open dialog covers the rest of the page, and hides it from screen readers.
function place() {
  dismiss.hidden = failure.hidden || !offline.hidden || !signedOut.hidden;
  banner.hidden = failure.hidden && offline.hidden && signedOut.hidden;
  const dialog = !banner.hidden && document.querySelector("dialog:modal");
  if (dialog && banner.parentNode !== dialog) dialog.append(banner);
  if (!dialog && banner.parentNode !== home.parentNode) home.before(banner);
}

export function showState(state) {
  document.documentElement.dataset.server = state;
  offline.hidden = state !== "offline";
  signedOut.hidden = state !== "signed-out";
  place();
}

export function showFailure(text) {
  Object.assign(failure, { hidden: false, textContent: text });
  place();
  // A second failure reads the same as the first.
  banner.animate({ filter: ["brightness(0.7)", "none"] }, 400);
}

export function forgetFailure() {
  failure.hidden = true;
  place();
}

dismiss.addEventListener("click", forgetFailure);
document.addEventListener("htmx:afterSwap", place);
document.addEventListener("close", place, true);
