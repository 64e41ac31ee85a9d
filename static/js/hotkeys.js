// Sets a hotkey by pressing it. The server pauses the hotkeys meanwhile, and judges the choice.

import { request } from "./server.js";

const section = document.querySelector("#hotkeys");
// Shorter than the server's pause.
const WAIT_MS = 20_000;
const MODIFIERS = { Control: "ctrl", Alt: "alt", Shift: "shift", Meta: "super" };
const NAMES = { AltGraph: "alt_gr", ScrollLock: "scroll_lock", Cancel: "pause", " ": "space" };
const BUTTONS = ["left", "middle", "right", "back", "forward"];
const MAC = navigator.platform.startsWith("Mac");
let capturing = false;

function nameOf({ key, code, keyCode, location, shiftKey }) {
  // On Linux, Alt calls itself Meta while Shift is held.
  const kind = shiftKey && key === "Meta" && code.startsWith("Alt") ? "alt" : MODIFIERS[key];
  if (kind) return `${location === KeyboardEvent.DOM_KEY_LOCATION_RIGHT ? "right" : "left"}_${kind}`;
  if (/^F\d+$/.test(code) || code.startsWith("Numpad")) return code;
  // A Mac's hotkeys go by a key's place, and other systems' by its letter.
  if (/^Digit/.test(code) || (MAC && /^Key/.test(code))) return code.at(-1);
  if (keyCode >= 65 && keyCode <= 90) return String.fromCharCode(keyCode);
  return NAMES[key] ?? (key.length === 1 ? code : key);
}

// Gives the names once all is let go, so that no key is still held when the hotkeys resume.
function pressed(signal, show) {
  return new Promise((resolve) => {
    const names = new Set();
    const held = new Set();
    const on = (type, listener) => addEventListener(type, listener, { capture: true, signal });
    const down = (event, id, name) => {
      event.preventDefault();
      // Windows sends a left Control before AltGr.
      if (name === "alt_gr") names.delete("left_ctrl");
      held.add(id);
      show([...names.add(name)].join("+"));
    };
    const up = (event, id) => {
      if (!held.delete(id)) return;
      event.preventDefault();
      // A Mac doesn't tell of keys that come up under Command.
      if (!held.size || (MAC && event.key === "Meta")) resolve([...names].join("+"));
    };
    on("keydown", (event) => {
      const leaves = event.key === "Escape" || (event.key === "Tab" && !event.ctrlKey && !event.altKey);
      if (leaves) resolve();
      else if (event.repeat) event.preventDefault();
      else down(event, event.code, nameOf(event));
    });
    on("keyup", (event) => up(event, event.code));
    on("mousedown", (event) => event.button && down(event, event.button, `mouse_${BUTTONS[event.button]}`));
    on("mouseup", (event) => up(event, event.button));
    on("contextmenu", (event) => event.preventDefault());
    on("click", () => resolve());
    on("blur", (event) => event.target === window && resolve());
    setTimeout(resolve, WAIT_MS);
  });
}

async function capture(button) {
  const input = button.form.querySelector("input:not([type=hidden])");
  const status = button.form.querySelector("[role=status]");
  const [label, before, listening] = [button.textContent, input.value, new AbortController()];
  const say = (text, className = "") => Object.assign(status, { textContent: text, className });
  if (!(await request(section.dataset.pause, { method: "POST" }).catch(() => null))) return;
  button.textContent = "Cancel";
  say("Press the keys or the mouse button, and let go. Esc cancels.", "notice");
  const hotkey = await pressed(listening.signal, (names) => (input.value = names));
  listening.abort();
  // This resumes the hotkeys, with or without a new one.
  input.value = hotkey || before;
  const values = hotkey ? Object.fromEntries(new FormData(button.form)) : {};
  await htmx.ajax("POST", section.dataset.url, { source: section, values }).catch(() => null);
  // An answer has replaced the row, if one came.
  button.textContent = label;
  say("");
}

section.addEventListener("click", ({ target }) => {
  if (capturing || !target.matches("[data-press]")) return;
  capturing = true;
  capture(target).finally(() => (capturing = false));
});

// An answer that equals the last must still replace what was typed or said since.
document.body.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target === section && !detail.isError) detail.shouldSwap = true;
});
