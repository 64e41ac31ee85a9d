// Turns the server's news into events such as "model-changed", which htmx listens for.
// Browsers allow six connections to a host, so one tab listens and tells the others.

import { check, isHexsite, rooted, state } from "./server.js";

const TOPICS = ["database", "engine", "model", "visits", "microphone", "network"];
// A server that is well says something every 20 s.
const SILENCE_MS = 25_000;
const RETRY_MS = 1000;
const tabs = new BroadcastChannel("hexsite-updates");

function announce(topics) {
  for (const topic of topics) document.body.dispatchEvent(new Event(`${topic}-changed`));
}

function apply({ topics }) {
  if (topics && state === "online") announce(topics);
  else check();
}

function share(news) {
  apply(news);
  tabs.postMessage(news);
}

let leaving = false;
addEventListener("beforeunload", () => {
  leaving = true;
  setTimeout(() => (leaving = false), 1000);
});

// Resolves once the connection has ended. The browser must not reconnect to whoever has the port.
async function listen() {
  if (!(await isHexsite())) return leaving || share({});
  return new Promise((resolve) => {
    const source = new EventSource(rooted("/dashboard/updates/"));
    let silence;
    const end = () => {
      clearTimeout(silence);
      source.close();
      if (!leaving) share({});
      resolve();
    };
    const heard = (topics) => {
      clearTimeout(silence);
      silence = setTimeout(end, SILENCE_MS);
      share({ topics });
    };
    // Whatever changed while nobody listened is fetched on connecting.
    source.addEventListener("stream-open", () => heard(TOPICS));
    source.addEventListener("changed", ({ data }) => heard(JSON.parse(data)));
    source.addEventListener("keep-alive", () => heard([]));
    source.onerror = end;
  });
}

async function keepListening() {
  if (state === "online") await navigator.locks.request("hexsite-updates", listen);
  setTimeout(keepListening, RETRY_MS);
}

tabs.onmessage = ({ data }) => apply(data);
addEventListener("server-state", () => state === "online" && announce(TOPICS));
keepListening();

// Replacing a part with the same content would swallow a click or a selection in it.
const lastContent = new WeakMap();
document.body.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (lastContent.get(detail.target) === detail.serverResponse) detail.shouldSwap = false;
  lastContent.set(detail.target, detail.serverResponse);
});
