// Choosing, dropping and uploading files.

import { csrfHeaders, isReachable } from "./server.js";

const MAX_BYTES = 2 * 1024 ** 3;
const STOPPED = "The upload stopped. Check that Hexsite is running and that this is a file, not a folder.";

export function onFiles(input, use) {
  const zone = input.closest("label");
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  input.addEventListener("change", () => {
    use([...input.files]);
    input.value = "";
  });
  // The whole page takes the drop, since a near miss would make the browser open the file.
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    use([...event.dataTransfer.files]);
    zone.scrollIntoView({ block: "nearest" });
  });
}

// Not with fetch, which tells nothing of an upload's progress.
export async function upload(input, file, { query, signal, onProgress }) {
  if (!(await isReachable())) throw new Error(STOPPED);
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    if (file.size > MAX_BYTES) throw new Error("This file is over 2 GB. The command hex meetings import takes any size.");
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", `${input.dataset.url}?${new URLSearchParams({ ...query, name: file.name })}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    for (const header of Object.entries(csrfHeaders())) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => onProgress(Math.floor((100 * loaded) / (total || 1)));
    request.onloadend = () => {
      if (request.status === 202) return resolve(request.response);
      const unexplained = request.status ? "The upload was refused. Reload the page and try again." : STOPPED;
      reject(new Error(request.response?.message ?? unexplained));
    };
    // Once the last byte is on its way the server will keep the file, so its answer is awaited.
    const abort = () => request.abort();
    signal.addEventListener("abort", abort);
    request.upload.onload = () => signal.removeEventListener("abort", abort);
    request.send(file);
  });
}
