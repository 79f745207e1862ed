// One document, with its anchors highlighted, beside its claims.

// A browser lays out one long text slowly, so it is cut at a line's end into blocks of about this many characters.
const BLOCK_SIZE = 3000;
const FLAGGED = ["contradicted", "unsupported"];

function reader(view) {
  const named = documentNamed.get(view.document);
  const claims = named.claims;
  return filled("reader", {
    name: named.name,
    links: named.faultCount > 0 && linkTo({ document: named.name }, counted(named.faultCount, LISTS.faults.noun)),
    text: named.text && textBlocks(named, chosenSpan(view)),
    claims: claims.length > 0 && listPage(LISTS.claims, claims, view),
  });
}

function chosenSpan(view) {
  if (/^\d+-\d+$/.test(view.at)) return view.at.split("-").map(Number);
  const claim = documentNamed.get(view.document).claims.find((each) => each.id === view.open);
  const passage = claim?.passage?.document === view.document ? claim.passage : null;
  return claim?.span ?? passage?.span ?? [0, 0];
}

function blockEnds(text) {
  const ends = [];
  let end = 0;
  while (end + 2 * BLOCK_SIZE < text.length) {
    const ahead = Array.from(text.slice(end + BLOCK_SIZE, end + 2 * BLOCK_SIZE));
    const gap = ahead.includes("\n") ? ahead.indexOf("\n") : ahead.indexOf(" ");
    end += BLOCK_SIZE + gap + 1;
    ends.push(end);
  }
  return new Set([...ends, text.length]);
}

/** Return a document's text, cut at every edge of a span, since anchors may overlap. */
function textBlocks(named, chosen) {
  const text = textOf(named.name);
  const anchored = named.claims.filter((claim) => claim.span && claim.span[0] < claim.span[1]);
  const opening = Map.groupBy(anchored, (claim) => claim.span[0]);
  const closing = Map.groupBy(anchored, (claim) => claim.span[1]);
  const ends = blockEnds(text);
  const edges = [...new Set([...opening.keys(), ...closing.keys(), ...chosen, ...ends])];
  const blocks = [element("div", { dir: "auto" })];
  const covering = new Set();
  let start = 0;
  for (const edge of edges.filter((each) => each <= text.length).sort((one, other) => one - other)) {
    const isChosen = chosen[0] <= start && edge <= chosen[1];
    if (edge > start) blocks.at(-1).append(stretch(text.slice(start, edge), [...covering], isChosen, named));
    if (ends.has(edge) && edge < text.length) blocks.push(element("div", { dir: "auto" }));
    closing.get(edge)?.forEach((claim) => covering.delete(claim));
    opening.get(edge)?.forEach((claim) => covering.add(claim));
    start = edge;
  }
  return blocks;
}

/** Return a stretch of text. One that claims cover is a mark, which leads to the worst of them. */
function stretch(words, claims, isChosen, named) {
  if (!claims.length && !isChosen) return words;
  const mark = element("mark", {}, words);
  const worst = claims.find((claim) => FLAGGED.includes(claim.verdict)) ?? claims.at(-1);
  const counts = claims.some(
    (claim) => ["exact", "normalised"].includes(claim.anchor) || claim.verdict === "supported",
  );
  mark.classList.toggle("chosen", isChosen);
  if (worst) {
    mark.classList.add(counts || named.is_page ? "anchor" : "void");
    Object.assign(mark.dataset, { claim: worst.id, verdict: worst.verdict ?? "" });
  }
  return mark;
}

/** Scroll the text, and not the page, to its chosen span. */
function showChosen() {
  const chosen = document.querySelector(".text .chosen");
  if (!chosen) return;
  const pane = chosen.closest(".text");
  chosen.parentElement.style.contentVisibility = "visible";
  pane.scrollTop += chosen.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
}

function chooseInText(view) {
  const named = documentNamed.get(view.document);
  document.querySelector(".text")?.replaceChildren(...textBlocks(named, chosenSpan(view)));
  showChosen();
}
