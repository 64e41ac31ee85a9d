for (const timer of document.querySelectorAll("[data-seconds]")) {
  const end = Date.now() + timer.dataset.seconds * 1000;
  setInterval(() => {
    const left = Math.max(Math.round((end - Date.now()) / 1000), 0);
    timer.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  }, 250);
}
