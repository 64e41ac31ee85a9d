// The Home page's big button.

import { check, isReachable, openSocket } from "./server.js";

const element = (id) => document.getElementById(id);
const button = element("speak");
const IDLE = element("speak-state").textContent;
const AWAY = "Hexsite can't be reached. Start it and try again.";
const MICROPHONE_PROBLEMS = {
  NotAllowedError: "The browser may not use the microphone. Allow it in the address bar and try again.",
  NotFoundError: "The browser found no microphone. Plug one in and try again.",
};

// Stop turns back into Speak as soon as the text is there, which may be between two presses.
const REST_MS = 1000;

let stop = null;
// The server keeps each text, unless it went away meanwhile. The next then adds to what is shown.
let unkept = "";

function show(state, problem = "") {
  element("speak-state").textContent = state;
  element("speak-problem").textContent = problem;
  element("speak-problem").hidden = !problem;
}

function showText(stable, tentative = "") {
  // The last text stays until there are new words, so that a stray press erases nothing.
  if (!stable && !tentative) return;
  element("stable").textContent = stable;
  element("tentative").textContent = tentative;
  element("spoken").hidden = false;
}

function decibels(samples) {
  const power = samples.reduce((sum, sample) => sum + (sample / 32768) ** 2, 0) / (samples.length || 1);
  return Math.max(-60, 10 * Math.log10(power));
}

async function openMicrophone(onAudio) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
  const context = new AudioContext();
  const release = () => {
    stream.getTracks().forEach((track) => track.stop());
    if (context.state !== "closed") context.close();
  };
  await context.audioWorklet.addModule(new URL("capture.js", import.meta.url)).catch(() => {
    release();
    check();
    throw new Error(AWAY);
  });
  const capture = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
  capture.port.onmessage = ({ data }) => onAudio(data);
  context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
  return {
    flush: () => capture.port.postMessage("flush"),
    close() {
      capture.port.onmessage = null;
      release();
      element("level").value = -60;
      button.setAttribute("aria-pressed", "false");
    },
  };
}

async function speak() {
  if (!(await isReachable())) throw new Error(AWAY);
  let socket;
  const waiting = [];
  const send = (...messages) => {
    waiting.push(...messages);
    if (socket?.readyState === WebSocket.OPEN) waiting.splice(0).forEach((each) => socket.send(each));
  };
  const microphone = await openMicrophone(({ samples, last }) => {
    element("level").value = decibels(samples);
    send(samples);
    if (!last) return;
    send("end");
    microphone.close();
    show("Finishing…");
  });
  const end = (state, problem) => {
    socket.onclose = stop = null;
    socket.close();
    microphone.close();
    show(state, problem);
  };

  let [done, shown] = [unkept, false];
  socket = openSocket("/dashboard/microphone/");
  socket.onopen = () => send();
  const fail = (problem) => {
    if (shown) unkept = `${element("spoken-text").textContent.trim()} `;
    end(IDLE, problem);
  };
  socket.onclose = () => fail("The connection to Hexsite was lost.");
  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    shown ||= Boolean(event.stable || event.tentative || event.text);
    if (event.type === "partial") showText(done + event.stable, event.tentative);
    else if (event.type === "segment") showText((done += `${event.text} `));
    else if (event.type === "final") {
      showText(unkept + event.text);
      if (!event.text && element("tentative").textContent) element("spoken").hidden = true;
      end(event.text ? IDLE : "No speech was heard. Press to try again.");
    } else fail(event.message);
  };
  stop = () => {
    stop = () => {};
    button.ariaDisabled = "true";
    setTimeout(() => (button.ariaDisabled = null), REST_MS);
    microphone.flush();
  };
  show("Listening… Press again to stop.");
  button.setAttribute("aria-pressed", "true");
}

button.addEventListener("click", async () => {
  if (button.ariaDisabled) return;
  if (stop) return stop();
  stop = () => {};
  try {
    await speak();
  } catch (error) {
    stop = null;
    show(IDLE, MICROPHONE_PROBLEMS[error.name] ?? error.message);
  }
});
