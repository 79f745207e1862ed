// Draws the view that the address names, and turns what the reader does into a new address.

// A filter offers this many of its values, the commonest. The rest are found by searching.
const MOST_OPTIONS = 300;
// A printout has every fault, and the evidence of this many.
const MOST_PRINTED_OPEN = 1000;

const filters = byId("filters");
const results = byId("results");
const tabs = [...byId("views").querySelectorAll("a")];
const panels = [...document.querySelectorAll("[data-panel]")];
const offeredLists = tabs.map((tab) => tab.dataset.view).filter((name) => Object.hasOwn(LISTS, name));

function draw() {
  const view = currentView();
  const terms = termsOf(view.find);
  const searched = new Map(offeredLists.map((name) => [name, found(LISTS[name], terms)]));
  const name = nameToShow(view, searched);
  const list = LISTS[name];
  drawTabs(name, view, searched);
  for (const panel of panels) panel.classList.toggle("away", panel.dataset.panel !== name);
  filters.hidden = !list;
  byId("status").replaceChildren();
  if (list) drawList(name, searched.get(name), view);
  else results.replaceChildren(name === "read" ? reader(view) : "");
  highlightFound(results, terms);
  showChosen();
}

/** Return the view to show. A search that finds nothing in one list shows the first in which it finds something. */
function nameToShow(view, searched) {
  if (view.view === "read" && documentNamed.has(view.document)) return "read";
  const name = tabs.some((tab) => tab.dataset.view === view.view) ? view.view : "faults";
  if (!view.find || searched.get(name)?.length !== 0) return name;
  const hasSome = (other) => filtered(searched.get(other), LISTS[other].facets, view).length > 0;
  return offeredLists.find(hasSome) ?? name;
}

function drawTabs(shown, view, searched) {
  const tabOfReader = offeredLists.includes("documents") ? "documents" : "claims";
  for (const tab of tabs) {
    const name = tab.dataset.view;
    tab.href = addressOf({ view: name, find: view.find });
    tab.ariaCurrent = name === (shown === "read" ? tabOfReader : shown) ? "page" : null;
    tab.querySelector(".count").textContent = searched.has(name) ? figure(searched.get(name).length) : "";
  }
}

function drawList(name, searched, view) {
  const list = LISTS[name];
  const entries = filtered(searched, list.facets, view);
  const isNarrowed = view.find || Object.keys(list.facets).some((facet) => view[facet]);
  // The first fault is open, so that the page shows evidence at once; and so is the only result of a search.
  const opensFirst = entries.length === 1 || (name === "faults" && !view.page);
  const open = view.open ?? (opensFirst ? entries[0]?.id : undefined);
  drawFilters(list, searched, view);
  results.replaceChildren(...(entries.length ? listPage(list, entries, { ...view, open }) : []));

  const all = counted(list.entries.length, list.noun);
  const status = byId("status");
  if (name !== view.view && searched.length && LISTS[view.view])
    status.append(`No ${LISTS[view.view].noun} has that. `);
  status.append(isNarrowed ? `${figure(entries.length)} of ${all}` : all);
  if (!view.find && entries.length > 1 && entries[0].cost) status.append(", costliest first");
  if (isNarrowed) status.append(". ", linkTo({ view: name }, "Show all"));
}

/** Offer each filter's values, each with the number of entries that choosing it would give. */
function drawFilters(list, searched, view) {
  if (filters.find.value !== (view.find ?? "")) filters.find.value = view.find ?? "";
  for (const select of filters.querySelectorAll("select")) {
    const [valuesOf, chosen] = [list.facets[select.name], view[select.name]];
    select.parentElement.hidden = !valuesOf || !(chosen || list.entries.some((entry) => valuesOf(entry).length));
    if (!valuesOf) continue;
    const counts = tally(filtered(searched, list.facets, view, select.name), valuesOf);
    const commonest = [...counts.keys()].sort((one, other) => counts.get(other) - counts.get(one));
    const values = new Set([...commonest.slice(0, MOST_OPTIONS), chosen].filter(Boolean));
    const options = [...values].map((value) => new Option(`${value} (${figure(counts.get(value) ?? 0)})`, value));
    select.replaceChildren(new Option("any", ""), ...options);
    select.value = chosen ?? "";
  }
}

/** Bring the open entry, or else the top of the list, into sight, and put the keyboard there. */
function arrive() {
  const opened = currentView().open && results.querySelector(".entry[open] > summary");
  const isOnATab = byId("views").contains(document.activeElement);
  const top = byId("views").getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) byId("views").scrollIntoView();
  if (opened) opened.parentElement.scrollIntoView({ block: "nearest" });
  if (!isOnATab) (opened || results).focus({ preventScroll: true });
}

function follow() {
  draw();
  arrive();
}

function narrow(view, field) {
  remember({ view, [field.name]: field.value, page: "", open: "" });
  draw();
}

filters.addEventListener("submit", (event) => event.preventDefault());
filters.find.addEventListener("focus", () => offeredLists.forEach((name) => indexAhead(LISTS[name])), { once: true });
filters.find.addEventListener("input", () => narrow(currentView().view, filters.find));
for (const select of filters.querySelectorAll("select")) {
  // A filter belongs to the list on show, which a search may have changed.
  select.addEventListener("change", () => narrow(tabs.find((tab) => tab.ariaCurrent).dataset.view, select));
}

results.addEventListener("click", ({ target }) => {
  const entry = target.closest("summary")?.parentElement;
  if (entry) {
    // The click has yet to open or close it.
    const page = results.querySelector(".pager")?.dataset.page;
    remember({ open: entry.open ? "" : entry.dataset.id, page, at: "" });
    if (currentView().view === "read") chooseInText(currentView());
  } else if (target.dataset.claim && getSelection().isCollapsed) {
    location.hash = addressOf({ ...currentView(), open: target.dataset.claim, at: "" });
  }
});

addEventListener("beforeprint", () => {
  const rows = listing.faults.map((fault, position) => faultRow(fault, position < MOST_PRINTED_OPEN));
  const printed = byId("printout").querySelector("ol");
  printed.replaceChildren();
  for (const row of rows) printed.append(row);
  for (const details of document.querySelectorAll("details:not(.entry, [open])")) {
    details.open = true;
    addEventListener("afterprint", () => (details.open = false), { once: true });
  }
});
addEventListener("afterprint", () => byId("printout").querySelector("ol").replaceChildren());
addEventListener("hashchange", follow);

byId("explorer").classList.add("scripted");
byId("views").hidden = false;
if (location.hash.includes("=")) follow();
else draw();
