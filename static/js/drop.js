// The Home page's file transcription.

import { onFile, upload } from "./files.js";

const element = (id) => document.getElementById(id);
const [bar, name] = element("file-progress").children;
let running = null;

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    const whole = (rest + piece.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

async function transcribe(file, signal) {
  const text = element("file-text");
  text.textContent = "";
  for await (const line of lines(await upload(element("file"), file, { signal }))) {
    if (line.error) throw new Error(line.error);
    if (line.share) bar.value = line.share;
    if (line.segment) text.append(`${line.segment} `);
    if ("final" in line) text.textContent = line.final;
    if (line.final === "") throw new Error("No speech was found in it.");
    element("file-result").hidden = !text.firstChild;
  }
}

onFile(element("file"), async (file) => {
  running?.abort();
  const { signal } = (running = new AbortController());
  element("file-problem").hidden = element("file-result").hidden = true;
  element("file-progress").hidden = false;
  bar.removeAttribute("value");
  name.textContent = file.name;
  try {
    await transcribe(file, signal);
  } catch (error) {
    if (signal.aborted) return;
    element("file-problem").textContent = `${file.name}: ${error.message}`;
    element("file-problem").hidden = false;
  }
  element("file-progress").hidden = true;
});
