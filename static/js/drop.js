// Sends the chosen files to the server's queue, one after another.

import { refresh, removeRow } from "./file_list.js";
import { onFiles, upload } from "./files.js";
import { request } from "./server.js";

const element = (id) => document.getElementById(id);
const [input, language, track, problem] = ["file", "file-language", "file-track", "file-problem"].map(element);
const count = document.querySelector("[name=count]");
const unsent = new Set();
let last = Promise.resolve();

// The browser can point at a field only if it is in view.
for (const field of [track, count]) field?.addEventListener("invalid", () => (field.closest("details").open = true));

addEventListener("beforeunload", (event) => unsent.size && event.preventDefault());

function badOption() {
  if (!track.checkValidity()) return "The audio track must be a number, from 1.";
  if (count && !count.checkValidity()) return `The number of speakers must be from 1 to ${count.max}.`;
}

function enqueue(file, query) {
  const row = element("sending-row").content.firstElementChild.cloneNode(true);
  const [name, bar, state, button] = row.querySelectorAll("h3, progress, p, button");
  const cancelling = new AbortController();
  const { signal } = cancelling;
  name.textContent = file.name;
  button.onclick = () => {
    cancelling.abort();
    unsent.delete(row);
    removeRow(row);
  };
  element("sending").append(row);
  unsent.add(row);

  const onProgress = (percent) => {
    Object.assign(bar, { hidden: false, value: percent });
    state.textContent = `Uploading, ${percent}%`;
  };
  last = last.then(async () => {
    try {
      const stored = await upload(input, file, { query, signal, onProgress });
      unsent.delete(row);
      if (!signal.aborted) await refresh();
      // Cancel may also have been pressed while the list was fetched.
      if (signal.aborted) await request(stored.cancel, { method: "POST" });
      removeRow(row);
    } catch (error) {
      unsent.delete(row);
      bar.hidden = true;
      Object.assign(state, { className: "problem", role: "alert", textContent: error.message });
      button.textContent = "Remove";
    }
  });
}

onFiles(input, (files) => {
  const reason = badOption();
  Object.assign(problem, { hidden: !reason, textContent: `${reason} Nothing was uploaded.` });
  if (reason) return;
  const query = { language: language.value, track: track.value, count: count?.value ?? "" };
  // Left standing, they would hide the other tracks and languages of every later file.
  language.value = track.value = "";
  for (const file of files) enqueue(file, query);
});
