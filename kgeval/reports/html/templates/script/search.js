// Finding and filtering. A search forgives case, accents, spacing and punctuation.

const INDEXED_AT_ONCE = 1000;
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i", ß: "ss", ς: "σ" };

/** Return a text in small letters with no accents, and with one space for each run of punctuation. */
function folded(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f'’]|(?<=\d),(?=\d{3})/g, "")
    .replace(/[øłđðþæœıßς]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");
}

function termsOf(query = "") {
  const terms = query.split(/\s+/).map((term) => folded(term).trim());
  return terms.filter(Boolean);
}

function index(entry, list) {
  entry.words ??= folded(` ${list.wordsOf(entry).flat(2).join(" ")} `);
  entry.letters ??= entry.words.replaceAll(" ", "");
}

/** Index a list a little at a time, so that the first search need not wait for that and the page still answers. */
function indexAhead(list, start = 0) {
  const end = start + INDEXED_AT_ONCE;
  for (const entry of list.entries.slice(start, end)) index(entry, list);
  if (end < list.entries.length) setTimeout(indexAhead, 0, list, end);
}

/** Return the entries that have every term. Those that have the terms as one phrase, in whole words, come first. */
function found(list, terms) {
  if (!terms.length) return list.entries;
  const phrase = ` ${terms.join(" ")} `;
  const unspaced = terms.map((term) => term.replaceAll(" ", ""));
  const [best, others] = [[], []];
  for (const entry of list.entries) {
    index(entry, list);
    if (!unspaced.every((term) => entry.letters.includes(term))) continue;
    if (entry.words.includes(phrase)) best.push(entry);
    else others.push(entry);
  }
  return best.concat(others);
}

/** Return the entries that pass the view's filters. `facets` gives, for each filter, an entry's values. */
function filtered(entries, facets, view, except) {
  const chosen = Object.keys(facets).filter((name) => view[name] && name !== except);
  if (!chosen.length) return entries;
  return entries.filter((entry) => chosen.every((name) => facets[name](entry).includes(view[name])));
}

function tally(entries, valuesOf) {
  const counts = new Map();
  for (const entry of entries) {
    for (const value of valuesOf(entry)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return counts;
}

/** Highlight each word under an element that has a word of the search. */
function highlightFound(root, terms) {
  const wanted = terms.flatMap((term) => term.split(" "));
  const highlight = globalThis.Highlight && new Highlight();
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (highlight && wanted.length && texts.nextNode()) {
    const node = texts.currentNode;
    for (const word of node.data.matchAll(/(?:[\p{L}\p{M}\p{N}'’]|,(?=\d{3}))+/gu)) {
      if (!wanted.some((term) => folded(word[0]).includes(term))) continue;
      const [startOffset, endOffset] = [word.index, word.index + word[0].length];
      highlight.add(new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset }));
    }
  }
  CSS.highlights?.set("found", highlight);
}
