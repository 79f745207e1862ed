// The pages work without this. It keeps the parts marked data-live fresh, and adds a button that copies.
"use strict";

const REFRESH_MS = 2000;
// What the server last sent for each part. The part itself differs once a reader opens something in it.
const shown = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.outerHTML]));

async function refresh() {
  if (!document.hidden) {
    try {
      const reply = await fetch(location.href);
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      for (const part of document.querySelectorAll("[data-live]")) {
        const fresh = page.getElementById(part.id);
        if (fresh && fresh.outerHTML !== shown.get(part.id)) {
          shown.set(part.id, fresh.outerHTML);
          part.replaceWith(fresh);
        }
      }
      document.getElementById("offline").hidden = reply.ok;
    } catch {
      document.getElementById("offline").hidden = false;
    }
  }
  if (document.querySelector("[data-live]")) setTimeout(refresh, REFRESH_MS);
}

if (shown.size) setTimeout(refresh, REFRESH_MS);

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(source);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: press Ctrl+C";
    }
  });
}
