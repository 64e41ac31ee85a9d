// Ties a meeting's audio to its lines and its timeline. The page may replace all three.

const mixed = new WeakSet();

function playFrom(ms) {
  const audio = document.querySelector("audio");
  if (!audio) return;
  audio.currentTime = ms / 1000;
  audio.play().catch(() => {});
}

document.addEventListener("click", ({ target, clientX }) => {
  const line = target.closest("[data-start]");
  const lane = target.closest(".lane svg");
  if (line && getSelection().isCollapsed) playFrom(line.dataset.start);
  if (lane) {
    const { left, width } = lane.getBoundingClientRect();
    playFrom(((clientX - left) / width) * lane.viewBox.baseVal.width);
  }
});

// Each side of the file is one track, which is tiring to hear in one ear.
document.addEventListener("play", ({ target }) => {
  if (mixed.has(target)) return;
  mixed.add(target);
  const context = new AudioContext();
  const mono = new GainNode(context, { channelCount: 1, channelCountMode: "explicit" });
  context.createMediaElementSource(target).connect(mono).connect(context.destination);
}, true);

document.addEventListener("timeupdate", ({ target }) => {
  const ms = target.currentTime * 1000;
  for (const line of document.querySelectorAll("[data-start]")) {
    line.classList.toggle("playing", line.dataset.start <= ms + 1 && ms < line.dataset.end);
  }
  for (const mark of document.querySelectorAll(".lane line")) {
    mark.setAttribute("transform", `translate(${ms})`);
  }
}, true);
