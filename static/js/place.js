// After a form is sent, shows its first error, or else the part of the page that was in view.
// Reload and Back come by way of the entrance (see address.js), so the browser can't do it there.

// Measured below the messages, which come and go.
const contentTop = () => document.querySelector("main > :not(.messages)")?.getBoundingClientRect().top ?? 0;
const here = () => `scroll ${location.pathname}`;

function take(key) {
  const value = sessionStorage.getItem(key);
  sessionStorage.removeItem(key);
  return value;
}

addEventListener("submit", ({ target, defaultPrevented }) => {
  if (defaultPrevented || target.method !== "post") return;
  const place = { path: location.pathname, scrolled: scrollY > 0, top: contentTop() };
  sessionStorage.setItem("place", JSON.stringify(place));
});
addEventListener("pagehide", () => sessionStorage.setItem(here(), scrollY));

const place = JSON.parse(take("place"));
const scrolled = take(here());
const field = document.querySelector("[aria-invalid=true]") ?? document.querySelector("[autofocus]");

if (["reload", "back_forward"].includes(document.documentElement.dataset.arrival)) {
  if (scrolled) addEventListener("load", () => scrollTo(0, scrolled));
} else if (place && field) {
  field.focus({ preventScroll: true });
  field.scrollIntoView({ block: "center" });
} else if (place?.scrolled && place.path === location.pathname) {
  scrollBy(0, contentTop() - place.top);
  document.querySelector("main .notice.error[role=alert], .errornote")?.scrollIntoView({ block: "nearest" });
}
