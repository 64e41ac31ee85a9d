// The session cookie is sent only below a secret path, which this origin's storage remembers.
// The address bar shows the usual address, so that no bookmark, screenshot or print holds the path.
// This is no module, so that it runs before the page is drawn.
{
  const page = document.documentElement;
  const { signedIn, entrance } = document.currentScript.dataset;
  const [root = ""] = location.pathname.match(/^\/[0-9a-f]{32}(?=\/)/) ?? [];
  const address = location.pathname.slice(root.length) + location.search + location.hash;
  page.dataset.root = root;

  if (root) {
    // Anyone can send the browser to a made-up path, but the cookie goes only to the true one.
    if (signedIn) localStorage.setItem("root", root);
    if (entrance) sessionStorage.removeItem("drafts");
    page.dataset.arrival = sessionStorage.getItem("arrival") ?? "";
    sessionStorage.removeItem("arrival");
    history.replaceState(null, "", location.origin + address);
  } else if (entrance && localStorage.getItem("root")) {
    page.hidden = true;
    // The next page can't tell for itself whether this was a reload, or Back.
    sessionStorage.setItem("arrival", performance.getEntriesByType("navigation")[0]?.type);
    location.replace(localStorage.getItem("root") + address);
  }
}
