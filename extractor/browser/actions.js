// What the crawl asks of a page: settle, click, scroll, linger, open cards.
const QUIET = 40;
let reported = {edits: -1, restyles: -1};

function report(extra, restyled = true) {
  const changed = page.edits !== reported.edits || (restyled && page.restyles !== reported.restyles);
  if (changed) reported = {edits: page.edits, restyles: page.restyles};
  const pending = [...requests].map(request => request.path);
  const unanswered = [...requests].flatMap(request => request.sent?.url ?? []);
  const html = changed ? snapshot() : null;
  const where = {url: location.href, base: document.baseURI};
  const thrown = [...errors];
  errors.clear();
  return JSON.stringify({...where, html, exchanges: takeExchanges(), pending, unanswered, errors: thrown, ...extra});
}

function isRefreshing() {
  const content = document.querySelector('meta[http-equiv=refresh i]')?.content ?? '';
  return /url/i.test(content) && parseFloat(content) <= 10;
}

let leaving = false;
addEventListener('beforeunload', () => { leaving = true; nativeTimeout(() => { leaving = false; }, 10000); });

function isBusy({since = 0, ignore = [], oldTimers = [], withTimers}) {
  if (leaving || document.readyState === 'loading' || isRefreshing()) return true;
  if (now() - page.countedAt < COUNTING) return true;
  if (!since && document.readyState !== 'complete' && !ignore.includes('load')) return true;
  for (const {born, path} of requests) if (born >= since && !ignore.includes(path)) return true;
  if (!withTimers) return false;
  for (const {born, key, allowed} of timers.values()) {
    if (born >= since && !oldTimers.includes(key) && (idleRuns.get(key) || 0) < allowed) return true;
  }
  return false;
}

function press(element) {
  // A menu's entry may open only under the pointer.
  const entry = element.matches('button') ? null : element.closest('header nav li');
  for (const target of entry ? [entry, entry.firstElementChild ?? entry] : []) {
    for (const type of ['pointerover', 'pointerenter', 'mouseover', 'mouseenter']) {
      target.dispatchEvent(new PointerEvent(type, {bubbles: type.endsWith('over'), composed: true}));
    }
  }
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup']) {
    element.dispatchEvent(new PointerEvent(type, {bubbles: true, composed: true, cancelable: true}));
  }
  element.dispatchEvent(new MouseEvent('click', {bubbles: true, composed: true, cancelable: true, view: window}));
  page.editedAt = now();
}

const parentOf = element => element.parentElement ?? element.getRootNode().host;

// Returns when nothing is going on and `grace` has passed with no change, or at `limit`; if `eager`, at any change.
async function settle(options) {
  if (options.whole) reported = {edits: -1, restyles: -1};
  const began = now();
  const {grace = 0, limit, eager} = options;
  let looked = -1;
  for (;;) {
    const quiet = now() - page.editedAt >= QUIET, late = now() - began >= limit;
    const changed = page.edits !== reported.edits;
    const idle = quiet && !isBusy(options);
    if ((idle || late || (quiet && now() - began > 300)) && looked !== page.edits) {
      looked = page.edits;
      if (dismissConsent(options.consentPage) || closeNewsletter()) continue;
    }
    const done = idle && (changed || now() - began >= grace);
    if (done || late || (eager && changed && quiet && !leaving)) {
      const over = {covered: coveringDialog() !== null, framed: hasFloatingFrame()};
      return report({idle: done, loading: document.readyState !== 'complete', ...over});
    }
    await sleep(10);
  }
}

const longPolls = () => [...requests].filter(request => now() - request.born > 2000).map(request => request.path);

// What was going on before a step is none of its doing.
function beginStep() {
  idleRuns.clear();
  return {since: now(), ignore: longPolls(), oldTimers: [...timers.values()].map(timer => timer.key), withTimers: true};
}

// The last click, or else the loading of the page.
let leadingStep = {since: 0, withTimers: true};

// A step ends at the page's first answer, which may be a spinner. This waits for the timers that it set, too.
const linger = options => settle({...leadingStep, ignore: longPolls(), ...options});

async function calm(step, least, limit) {
  const began = now(), growth = page.growth;
  while (now() - began < limit) {
    // Once the page has grown, its timers are most likely animations.
    const busy = isBusy(page.growth > growth ? {...step, withTimers: false} : step);
    if (!busy && now() - page.editedAt >= QUIET && (page.growth > growth || now() - began >= least)) return true;
    if (!busy && now() - began > least + 1500) return true;
    await sleep(10);
  }
  return false;
}

async function click({target, limit}) {
  const element = locate(target);
  if (!element) return report({});
  const step = leadingStep = beginStep();
  if (element.localName === 'option') await choose(element, step, limit);
  else if (isComboBox(element)) await chooseNext(element, step, limit);
  else press(element);
  return report({stuck: !await calm(step, 600, limit)});
}

const COMBO_BOX = '[role=combobox], [aria-haspopup=listbox]';
const numberIn = element => Number(/\d+/.exec(element.textContent));
const isComboBox = element => numberIn(element) && (element.matches(COMBO_BOX) || element.querySelector(COMBO_BOX));

async function chooseNext(box, step, limit) {
  const wanted = numberIn(box) + 1;
  press(box.querySelector(COMBO_BOX) ?? box);
  await calm(step, 300, limit);
  const options = document.querySelectorAll('[role=option], [class*=option]');
  const option = [...options].findLast(one => numberIn(one) === wanted && one.checkVisibility());
  if (option) press(option);
}

// A pager that does not act on the choice alone has a button beside it.
async function choose(option, step, limit) {
  const select = option.closest('select'), {edits} = page, asked = exchanges.length;
  option.selected = true;
  for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, {bubbles: true}));
  page.editedAt = now();
  await calm(step, 300, limit);
  if (page.edits !== edits || exchanges.length !== asked) return;
  const boxes = [select.parentElement, select.parentElement.parentElement];
  const buttons = boxes.map(box => [...box.querySelectorAll('button, [type=submit], [type=button], [type=image]')]);
  const [go] = buttons.find(found => found.length === 1) ?? [];
  if (go && !CONSENT.never.some(stem => labelOf(go).includes(stem))) press(go);
}

function scrollerOf(element) {
  for (let box = element && parentOf(element); box && box !== document.documentElement; box = parentOf(box)) {
    if (box.scrollHeight > box.clientHeight + 8 && /auto|scroll/.test(getComputedStyle(box).overflowY)) return box;
  }
  return document.scrollingElement ?? document.documentElement;
}

// For a list that is one long row.
function scrollSideways(element) {
  for (let box = element && parentOf(element); box && box !== document.body; box = parentOf(box)) {
    const isWide = box.scrollWidth > box.clientWidth + 8 && /auto|scroll/.test(getComputedStyle(box).overflowX);
    if (isWide) box.scrollBy({left: box.scrollWidth, behavior: 'instant'});
  }
}

// A frame is what makes the browser send scroll and intersection events. On a busy machine it may be long in coming,
// and in a hidden document it never comes.
let missedFrames = 0;
async function frame() {
  const drawn = await Promise.race([new Promise(requestAnimationFrame), sleep(missedFrames < 2 ? 1500 : 250)]);
  missedFrames = drawn ? 0 : missedFrames + 1;
}

let scroller = null;
let bounced = -1;
let lastRow = {};
async function scroll({target, limit}) {
  const last = locate(target), step = beginStep(), began = now();
  if (last || !scroller?.isConnected) scroller = scrollerOf(last);
  const isWindow = scroller === document.scrollingElement;
  const height = isWindow ? innerHeight : scroller.clientHeight;
  const move = async by => {
    const before = scroller.scrollTop;
    (last?.isConnected ? last.parentNode : scroller).dispatchEvent(new WheelEvent('wheel', {bubbles: true, deltaY: by}));
    scroller.scrollBy({top: by, behavior: 'instant'});
    // A list that fits this window would have had to be scrolled in a smaller one.
    const fits = scroller.scrollHeight <= height;
    if (fits) (isWindow ? document : scroller).dispatchEvent(new Event('scroll', {bubbles: isWindow}));
    await frame();
    await frame();
    return Math.abs(scroller.scrollTop - before) >= 1;
  };
  if (getComputedStyle(scroller).scrollSnapType !== 'none') scroller.style.scrollSnapType = 'none';
  forgetRowsBefore(last);
  scrollSideways(last);
  if (window !== top) document.documentElement.scrollIntoView({block: 'nearest'});
  const topOf = row => row.getBoundingClientRect().top - (isWindow ? 0 : scroller.getBoundingClientRect().top);
  const isAhead = () => Boolean(last?.isConnected) && topOf(last) > height;
  const offset = last ? topOf(last) : 0;
  // New rows above a tall footer leave the view below the trigger. Going back for any other change would never get on.
  const isNewRow = last !== lastRow.element && target.text !== lastRow.text;
  lastRow = {element: last, text: target.text};
  if (offset < 0 && isNewRow) await move(offset - height / 2);
  while (now() - began < limit) {
    const moved = await move(height * 0.8);
    if (!await calm(step, moved ? 0 : 400, limit)) return report({stuck: true}, false);
    if (page.edits !== reported.edits) return report({passing: moved && isAhead()}, false);
    if (moved) continue;
    if (bounced === page.growth) return report({}, false);
    // A trigger that never left the view fires only when it comes in again, and one may have been passed.
    bounced = page.growth;
    await move(Math.min(-height * 1.5, last?.isConnected ? topOf(last) - height / 2 : 0));
  }
  return report({going: true, passing: isAhead()}, false);
}

Object.defineProperty(window, '__extractor', {value: {settle, click, scroll, linger, openCards, answerFrame, locate}});
