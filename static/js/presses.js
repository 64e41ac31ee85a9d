// Makes a double press count once, on every button and link that is not marked data-repeatable.
// The second half may land on the next page, so this is no module: it runs before that is drawn.
{
  const CONTROLS = "a[href], button, .button, input[type=submit]";
  const DOUBLE_PRESS_MS = 500;
  // A page is not told when its loading is stopped, so a form's wait for an answer is bounded.
  const ANSWER_MS = 20_000;
  const root = document.documentElement;

  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const lastPress = () => JSON.parse(sessionStorage.getItem("press"));
  const timeLeft = (press) => (press ? DOUBLE_PRESS_MS - Math.abs(Date.now() - press.at) : 0);
  const forget = () => sessionStorage.removeItem("press");

  // Until the scripts have run, a button would do nothing, a switch would move and save nothing,
  // and a form would put its text in the address.
  const loading = new AbortController();
  let held;
  const hold = (event, repeat) => {
    swallow(event);
    held = repeat;
  };
  const early = { capture: true, signal: loading.signal };
  addEventListener("click", (event) => {
    const control = event.target.closest("button, [type=checkbox][hx-post]");
    if (control) hold(event, () => control.click());
  }, early);
  addEventListener("submit", (event) => hold(event, () => event.target.requestSubmit(event.submitter)), early);
  addEventListener("DOMContentLoaded", () => {
    loading.abort();
    held?.();
  });

  // An invisible patch under the pointer takes the second click, whatever has moved there.
  const cover = (press) => {
    if (!press?.pointer || timeLeft(press) <= 0) return;
    const patch = Object.assign(document.createElement("div"), { className: "press-cover" });
    Object.assign(patch.style, { left: `${press.x}px`, top: `${press.y}px` });
    patch.onmousedown = patch.onclick = swallow;
    root.append(patch);
    setTimeout(() => patch.remove(), timeLeft(press));
  };

  addEventListener("click", (event) => {
    const control = event.target.closest(CONTROLS);
    if (!control || !event.isTrusted || "repeatable" in control.dataset) return;
    const pointer = event.detail > 0;
    const last = lastPress();
    // The system counts clicks by its own double-click time, which may be longer than ours.
    const repeated = pointer ? event.detail > 1 : timeLeft(last) > 0 && !last.pointer;
    const busy = [control, control.form].some((each) => each?.matches(".htmx-request"));
    const press = { at: Date.now(), pointer, x: event.clientX, y: event.clientY };
    sessionStorage.setItem("press", JSON.stringify(press));
    if (repeated || busy) swallow(event);
    else cover(press);
  }, true);

  addEventListener("input", forget, true);
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") forget();
    else if (event.repeat && event.target.closest(CONTROLS)) swallow(event);
  }, true);

  let giveUp;
  const release = () => {
    clearTimeout(giveUp);
    root.classList.remove("sending");
  };
  addEventListener("submit", (event) => root.matches(".sending") && swallow(event), true);
  addEventListener("submit", ({ target, defaultPrevented }) => {
    if (defaultPrevented || target.method !== "post") return;
    root.classList.add("sending");
    giveUp = setTimeout(release, ANSWER_MS);
  });
  // Back may bring this page again just as it was left.
  addEventListener("pagehide", release);
  window.navigation?.addEventListener("navigateerror", release);

  cover(lastPress());
}
