// Making elements. A string always goes in as a text node, so users' text stays text.

const byId = (id) => document.getElementById(id);
const isPresent = (content) => content !== undefined && content !== null && content !== false && content !== "";

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.flat().filter(isPresent));
  return made;
}

/** Return a copy of a template, with its slots filled. A slot that gets nothing is removed. */
function filled(template, contents) {
  const copy = byId(template).content.firstElementChild.cloneNode(true);
  for (const slot of copy.querySelectorAll("[data-slot]")) {
    const content = [contents[slot.dataset.slot]].flat(2).filter(isPresent);
    if (content.length) slot.append(...content);
    else slot.remove();
  }
  return copy;
}

const tag = (text, tone = "plain") => text && element("span", { className: `tag ${tone}` }, text);
const figure = (number) => number.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

function costText(points) {
  if (!points) return "";
  return points < 0.005 ? "<0.01" : `−${points.toFixed(points < 1 ? 2 : 1)}`;
}

/** Return a message's nodes, with what stood between backticks as code. */
function withCode(message = "") {
  return message.split(/`([^`]+)`/).map((piece, position) => (position % 2 ? element("code", {}, piece) : piece));
}

/** A text that is cut by code points, as the offsets count, where a string is cut by UTF-16 units. */
class CodePoints {
  constructor(text) {
    this.units = /[\ud800-\udbff]/.test(text) ? Array.from(text) : text;
    this.length = this.units.length;
  }

  slice(start, end) {
    const part = this.units.slice(Math.max(0, start), end);
    return Array.isArray(part) ? part.join("") : part;
  }
}

/** Return a text's nodes, with the words that differ marked, and with one span in bold. */
function marked(text, differs = [], bold = [0, 0]) {
  const points = new CodePoints(text);
  const edges = [...new Set([0, points.length, ...differs.flat(), ...bold])].sort((one, other) => one - other);
  return edges.slice(1).map((end, position) => {
    const start = edges[position];
    const covers = (span) => span[0] <= start && end <= span[1];
    const words = points.slice(start, end);
    const piece = covers(bold) ? element("b", {}, words) : words;
    return differs.some(covers) ? element("mark", { className: "differs" }, piece) : piece;
  });
}
