// Turns the server's news into events such as "model-changed", which htmx listens for.
// Browsers allow six connections to a host, so one tab listens and tells the others.

import { rooted } from "./server.js";

const tabs = new BroadcastChannel("hexsite-updates");

function apply({ topics = [], online }) {
  document.querySelector("#offline").hidden = online;
  for (const topic of topics) document.body.dispatchEvent(new Event(`${topic}-changed`));
}

function share(news) {
  apply(news);
  tabs.postMessage(news);
}

function everyTopic() {
  return ["database", "engine", "model", "visits", "microphone", "network"];
}

let leaving = false;
addEventListener("beforeunload", () => {
  leaving = true;
  setTimeout(() => (leaving = false), 1000);
});

tabs.onmessage = ({ data }) => apply(data);

navigator.locks.request("hexsite-updates", () => {
  const source = new EventSource(rooted("/dashboard/updates/"));
  // Whatever changed while nobody listened is fetched on connecting.
  source.addEventListener("stream-open", () => share({ topics: everyTopic(), online: true }));
  source.addEventListener("changed", ({ data }) => share({ topics: JSON.parse(data), online: true }));
  source.onerror = () => {
    if (leaving) return;
    // A browser gives up only when it is answered with something else: the sign-in page.
    if (source.readyState === EventSource.CLOSED) location.reload();
    else share({ online: false });
  };
  return new Promise(() => {});
});

// Replacing a part with the same content would swallow a click or a selection in it.
const lastContent = new WeakMap();
document.body.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (lastContent.get(detail.target) === detail.serverResponse) detail.shouldSwap = false;
  lastContent.set(detail.target, detail.serverResponse);
});
