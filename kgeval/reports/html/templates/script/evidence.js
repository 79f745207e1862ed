// What an open entry shows: the claim beside the passage of its source.

const VERDICT_TONES = { supported: "good", contradicted: "error", unsupported: "warning" };
const ANCHOR_TONES = { "not found": "error", normalised: "warning", irrelevant: "warning", "too broad": "warning" };
// The characters shown on each side of a passage.
const CONTEXT = 110;
const MOST_LINKS = 12;

const verdictTag = (claim) => tag(claim.verdict, VERDICT_TONES[claim.verdict]);

function anchorTag(claim) {
  if (!claim.anchor || claim.anchor === "exact") return null;
  return tag(claim.anchor === "no anchor" ? claim.anchor : `anchor ${claim.anchor}`, ANCHOR_TONES[claim.anchor]);
}

/** Return a claim's side. `said` is what its entry says already, which is not said again. */
function claimSide(claim, said) {
  const quote = claim.quote && element("q", { dir: "auto" }, marked(claim.quote, claim.quote_differs));
  const isSaid = claim.reason && said?.includes(claim.reason);
  return filled("claim", {
    label: claim.label ?? "The claim",
    place: claim.place,
    verdict: verdictTag(claim),
    words: marked(claim.text, claim.differs, claim.predicate),
    qualifiers: claim.qualifiers?.map((each) => tag(each)),
    quote: [quote && ["It quotes ", quote, " "], anchorTag(claim)],
    reason: !isSaid && withCode(claim.reason),
  });
}

function passageSide(passage, claim) {
  const name = passage.page ? `${passage.document}, page ${passage.page}` : passage.document;
  const label = passage.label ?? "The source";
  if (passage.text) return filled("passage", { label, place: name, words: marked(passage.text, passage.differs) });
  const [start, end] = passage.span;
  const text = textOf(passage.document);
  const view = { view: "read", document: passage.document, at: `${start}-${end}` };
  if (claim?.document === passage.document && !claim.label) view.open = claim.id;
  const quoted = element("span", { className: "quoted" }, marked(text.slice(start, end), passage.differs));
  const words = [wordsBefore(text, start), quoted, wordsAfter(text, end)];
  return filled("passage", { label, place: linkTo(view, name), words });
}

/** Return the words that lead up to a place, from within its paragraph. */
function wordsBefore(text, place) {
  const paragraphs = text.slice(place - CONTEXT, place).split(/\n\s*\n/);
  const isCut = paragraphs.length === 1 && place > CONTEXT;
  return isCut ? paragraphs[0].replace(/^\S{0,30}/, "…") : paragraphs.at(-1);
}

function wordsAfter(text, place) {
  const paragraphs = text.slice(place, place + CONTEXT).split(/\n\s*\n/);
  const isCut = paragraphs.length === 1 && place + CONTEXT < text.length;
  return isCut ? paragraphs[0].replace(/\S{0,30}$/, "…") : paragraphs[0].trimEnd();
}

function sides(claim, said) {
  const passage = claim.passage && passageSide(claim.passage, claim);
  return element("div", { className: "sides" }, claimSide(claim, said), passage);
}

const kindOf = (name) => (documentNamed.get(name)?.is_page ? "page" : "document");

function linkToRead(name, claim) {
  const named = documentNamed.get(name);
  if (!named?.text && !named?.claims.length) return null;
  const open = claim?.document === name && !claim.label && claim.id;
  return linkTo(
    { view: "read", document: name, open },
    open ? `See it in its ${kindOf(name)}` : `Read the ${kindOf(name)}`,
  );
}

/** Return a claim as two runs have it, side by side, over the passages that bear on them. */
function beforeAndAfter([before, after], said) {
  const isOnePassage = String(before.passage?.span) === String(after.passage?.span);
  const passages = (isOnePassage ? [after.passage?.differs ? after : before] : [before, after])
    .filter((claim) => claim.passage)
    .map(({ passage, label }) => passageSide(isOnePassage ? passage : { ...passage, label: `${label}: the source` }));
  return [
    element("div", { className: "sides" }, claimSide(before, said), claimSide(after, said)),
    passages.length > 0 && element("div", { className: "sides" }, passages),
  ];
}

function faultEvidence(fault) {
  const [home] = fault.documents ?? [];
  const isAPair = fault.kind && fault.claims.length === 2;
  const claims = isAPair
    ? beforeAndAfter(fault.claims, fault.message)
    : fault.claims.map((each) => sides(each, fault.message));
  return filled("evidence", {
    sides: [claims, fault.passage && passageSide(fault.passage)],
    advice: withCode(fault.advice),
    links: [
      linkToRead(home, fault.claims[0]),
      home && linkTo({ document: home }, `All in this ${kindOf(home)}`),
      fault.rule && linkTo({ rule: fault.rule }, "All of this rule"),
    ],
  });
}

function claimEvidence(claim) {
  const faults = (claim.faults ?? [])
    .slice(0, MOST_LINKS)
    .map((fault) => linkTo({ open: fault.id }, `${fault.verdict}: ${fault.rule}`));
  const isBeingRead = currentView().view === "read";
  return filled("evidence", {
    sides: sides(claim),
    links: [!isBeingRead && linkToRead(claim.document, claim), faults],
  });
}
