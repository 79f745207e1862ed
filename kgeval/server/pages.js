// Keeps the parts marked data-live fresh, and adds a button that copies. The pages work without it.
"use strict";

const REFRESH_MS = 2000;

/** Make a node the same as a fresh one, changing as little as can be, so that focus, scroll and selection stay. */
function update(node, fresh) {
  if (node.nodeName !== fresh.nodeName || node.id !== fresh.id) {
    node.replaceWith(fresh);
  } else if (node.nodeType === Node.ELEMENT_NODE) {
    updateAttributes(node, fresh);
    const [children, freshChildren] = [[...node.childNodes], [...fresh.childNodes]];
    children.forEach((child, at) => (freshChildren[at] ? update(child, freshChildren[at]) : child.remove()));
    node.append(...freshChildren.slice(children.length));
  } else if (node.data !== fresh.data) {
    node.data = fresh.data;
  }
}

function updateAttributes(element, fresh) {
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    // Whether a part is open is up to the reader.
    if (name === "open" || element.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) element.setAttribute(name, fresh.getAttribute(name));
    else element.removeAttribute(name);
  }
}

function showFresh(page) {
  const focused = document.activeElement;
  const address = focused.closest("[data-live]") && focused.getAttribute("href");
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    // A run that has ended has another page, with a script of its own.
    if (!fresh?.hasAttribute("data-live")) return location.reload();
    update(part, fresh);
  }
  // A link that had the focus may have moved to another row.
  if (address && document.activeElement.getAttribute("href") !== address) {
    document.querySelector(`[data-live] a[href="${CSS.escape(address)}"]`)?.focus({ preventScroll: true });
  }
}

async function refresh() {
  if (!document.hidden) {
    const reply = await fetch(location.href).catch(() => null);
    const html = reply?.ok && (await reply.text().catch(() => null));
    document.getElementById("offline").hidden = Boolean(html);
    if (html) showFresh(new DOMParser().parseFromString(html, "text/html"));
    // The operator has removed the run.
    if (reply?.status === 404) location.reload();
  }
  setTimeout(refresh, REFRESH_MS);
}

if (document.querySelector("[data-live]")) setTimeout(refresh, REFRESH_MS);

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
