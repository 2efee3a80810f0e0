// The page as it is shown, as HTML: shadow roots flattened, hidden and struck-through elements marked.
const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
const RAW = new Set(['script', 'style']);
const LEFT_OUT = new Set(['noscript', 'template']);
const UNSTYLED = new Set(['html', 'head', 'body', 'title', 'meta', 'link', 'base', 'script', 'style', 'option']);
const ENTITIES = {'&': '&amp;', '<': '&lt;', '"': '&quot;'};
const escaped = text => text.replace(/[&<"]/g, character => ENTITIES[character]);

// The elements of the last snapshot by tag, which is how the crawl names one.
let written = new Map();
// Rows of a long list that were read already, with their text at that time.
const read = new WeakMap();

function shownChildren(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === 'slot' ? element.assignedNodes() : [];
  return assigned.length ? assigned : element.childNodes;
}

function snapshot() {
  const out = [];
  written = new Map();
  const write = (node, hidden, depth) => {
    if (node.nodeType === 3) out.push(escaped(node.data));
    if (node.nodeType !== 1 || LEFT_OUT.has(node.localName)) return;
    if (read.has(node) && read.get(node) === node.textContent) return;
    if (depth > LIMITS.depth || out.length > LIMITS.parts) throw new RangeError('extractor: too large');
    const tag = node.localName.toLowerCase();
    if (tag === 'slot' && node.getRootNode() !== document) {
      for (const child of shownChildren(node)) write(child, hidden, depth + 1);
      return;
    }
    (written.get(tag) ?? written.set(tag, []).get(tag)).push(node);
    let start = `<${tag}`;
    for (const name of node.getAttributeNames()) {
      if (name !== 'selected' || tag !== 'option') start += ` ${name}="${escaped(node.getAttribute(name) ?? '')}"`;
    }
    if (tag === 'option' && node.selected && (node.defaultSelected || node.index > 0)) start += ' selected=""';
    if (!hidden && !UNSTYLED.has(tag) && !node.ownerSVGElement) {
      const style = getComputedStyle(node);
      hidden = style.display === 'none' || (style.visibility === 'hidden' && !node.firstElementChild);
      if (hidden) start += ' data-extractor-hidden=""';
      else if (style.textDecorationLine.includes('line-through')) start += ' data-extractor-struck=""';
    }
    out.push(start + '>');
    if (VOID.has(tag)) return;
    if (RAW.has(tag)) out.push(node.textContent.replace(/<\/(script|style)/gi, '<\\/$1'));
    else if (tag !== 'iframe') for (const child of shownChildren(node)) write(child, hidden, depth + 1);
    out.push(`</${tag}>`);
  };
  if (document.documentElement) write(document.documentElement, false, 0);
  return out.join('').toWellFormed();
}

const squeezed = text => text.replace(/\s+/g, '').slice(0, 80);

// Parsing the snapshot can move elements, so the text has the last word.
function locate({tag, index, text}) {
  const all = (written.get(tag) ?? []);
  const matches = element => element && squeezed(element.textContent) === squeezed(text);
  const found = matches(all[index]) ? all[index] : all.findLast(matches) ?? all[index];
  return found?.isConnected ? found : null;
}

// Leave the early rows of a long list out of later snapshots, or the work would grow with its square.
function forgetRowsBefore(last) {
  let row = last;
  for (let up = 0; row?.parentElement && up < 3 && row.parentElement.childElementCount <= LIMITS.rows; up++) {
    row = row.parentElement;
  }
  const rows = [...row?.parentElement?.children ?? []];
  if (rows.length <= LIMITS.rows) return;
  for (const early of rows.slice(0, Math.max(rows.indexOf(row) - LIMITS.rows / 2, 0))) {
    if (!read.has(early) && early.textContent.trim() && !early.querySelector('th')) read.set(early, early.textContent);
  }
}
