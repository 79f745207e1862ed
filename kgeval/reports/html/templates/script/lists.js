// The three lists. Only one page of a list is ever drawn, so a long one opens as fast as a short one.

const PAGE_SIZE = 50;

const joined = (...parts) => parts.flat().filter(Boolean).join(" · ");
const asList = (value) => (value ? [value] : []);
const claimWords = (claim) => [claim.text, claim.quote, claim.qualifiers, claim.place, claim.document];

/** Return a row that opens. What is inside is made only then. */
function entryRow(entry, summary, evidence, isOpen) {
  const row = filled("entry", summary);
  const details = Object.assign(row.firstElementChild, { open: isOpen });
  const fill = () => details.open && details.children.length === 1 && details.append(evidence(entry));
  details.dataset.id = entry.id;
  details.addEventListener("toggle", fill);
  fill();
  return row;
}

function faultRow(fault, isOpen) {
  const elsewhere = (fault.documents ?? []).filter((name) => !fault.place?.startsWith(name));
  const effects = (fault.effects ?? []).map((effect) => tag(effect, fault.tone));
  const verdicts = fault.kind ? [tag(fault.kind), ...effects] : tag(fault.verdict, fault.tone);
  const summary = {
    tags: [verdicts, fault.flags?.map((flag) => tag(flag))],
    title: fault.title,
    message: withCode(fault.message),
    where: joined(fault.place, elsewhere, fault.rule !== fault.verdict && fault.rule, fault.dimensions),
    cost: fault.cost && [costText(fault.cost), element("small", {}, " points")],
  };
  return entryRow(fault, summary, faultEvidence, isOpen);
}

function claimRow(claim, isOpen) {
  const summary = {
    tags: [verdictTag(claim), anchorTag(claim)],
    title: [marked(claim.text, [], claim.predicate), " ", claim.qualifiers?.map((each) => tag(each))],
    where: joined(claim.place, !claim.place?.startsWith(claim.document) && claim.document),
  };
  return entryRow(claim, summary, claimEvidence, isOpen);
}

function documentTable(documents) {
  const hasScores = listing.documents.some((each) => isPresent(each.score));
  const hasCosts = listing.documents.some((each) => each.cost);
  const hasPages = listing.documents.some((each) => each.is_page);
  const row = (each) => {
    const count = (number, view) => (number ? linkTo({ view, document: each.name }, figure(number)) : "0");
    return filled("document", {
      name: [
        linkTo({ view: "read", document: each.name }, each.name),
        hasPages && !each.is_page && [" ", tag("source")],
      ],
      faults: count(each.faultCount, "faults"),
      claims: count(each.claims.length, "claims"),
      score: hasScores && (each.score?.toFixed(1) ?? "–"),
      cost: hasCosts && (costText(each.cost) || "0"),
    });
  };
  return filled("documents", {
    scoreHeading: hasScores && "Score",
    costHeading: hasCosts && "Cost",
    rows: documents.map(row),
  });
}

function rowsBy(makeRow) {
  return (entries, open) =>
    element(
      "ol",
      { className: "entries" },
      entries.map((each) => makeRow(each, each.id === open)),
    );
}

const LISTS = {
  faults: {
    noun: byId("explorer").dataset.noun,
    entries: listing.faults,
    facets: {
      kind: (fault) => asList(fault.kind),
      effect: (fault) => fault.effects ?? [],
      verdict: (fault) => asList(fault.verdict),
      rule: (fault) => asList(fault.rule),
      dimension: (fault) => fault.dimensions ?? [],
      document: (fault) => fault.documents ?? [],
    },
    wordsOf: (fault) => [
      [fault.title, fault.message, fault.verdict, fault.rule, fault.place],
      [fault.kind, fault.effects, fault.dimensions, fault.documents, fault.flags],
      fault.claims.map((claim) => claimWords(claim).join(" ")),
    ],
    draw: rowsBy(faultRow),
  },
  claims: {
    noun: "claim",
    entries: listedClaims,
    facets: {
      verdict: (claim) => [claim.verdict ?? "not checked"],
      anchor: (claim) => asList(claim.anchor),
      document: (claim) => [claim.document],
    },
    wordsOf: (claim) => [claimWords(claim), claim.verdict],
    draw: rowsBy(claimRow),
  },
  documents: {
    noun: "document",
    entries: worstDocumentsFirst,
    facets: {},
    wordsOf: (each) => [each.name, each.text],
    draw: documentTable,
  },
};

/** Return the nodes of one page of a list: the page that has the open entry, or else the one that the view names. */
function listPage(list, entries, view) {
  const pageCount = Math.ceil(entries.length / PAGE_SIZE);
  const opened = view.open ? entries.findIndex((entry) => entry.id === view.open) : -1;
  const named = Math.min(Math.max(1, parseInt(view.page) || 1), pageCount);
  const page = opened >= 0 ? 1 + Math.floor(opened / PAGE_SIZE) : named;
  const drawn = list.draw(entries.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), view.open);
  if (pageCount < 2) return [drawn];
  const turnTo = (other, label) => linkTo({ ...view, open: "", at: "", page: other }, label);
  const pager = filled("pager", {
    previous: page > 1 && turnTo(page - 1, "Previous"),
    position: `Page ${figure(page)} of ${figure(pageCount)}`,
    next: page < pageCount && turnTo(page + 1, "Next"),
  });
  pager.dataset.page = page;
  return [drawn, pager];
}
