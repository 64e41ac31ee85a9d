// The level meter beside the choice of microphone.

import { openSocket } from "./server.js";

const choice = document.querySelector("#id_microphone");
const [button, meter, note] = document.querySelector("#microphone-test").children;
let socket = null;

function stop(message = "") {
  socket?.close();
  socket = null;
  meter.value = meter.min;
  note.textContent = message;
  button.textContent = "Test";
}

function start() {
  socket = openSocket("/dashboard/level/");
  socket.onopen = ({ target }) => target.send(choice.value);
  socket.onmessage = ({ data }) => {
    const { level, error } = JSON.parse(data);
    if (error) return stop(error);
    meter.value = level;
    if (level > -100) note.textContent = "Sound is coming in.";
  };
  socket.onclose = ({ target }) => target === socket && stop("The connection to Hexsite was lost.");
  note.textContent = "Say something. If the bar stays still, the microphone is muted.";
  button.textContent = "Stop";
}

button.addEventListener("click", () => (socket ? stop() : start()));
choice.addEventListener("change", () => socket?.send(choice.value));
