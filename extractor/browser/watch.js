// Notes what a page is still doing (requests, timers, changes), and keeps the answers to its requests.
const now = () => performance.now();
const nativeTimeout = window.setTimeout.bind(window);
const sleep = ms => new Promise(done => nativeTimeout(done, ms));

// `edits` counts changes of text and structure, `restyles` those of attributes, `growth` added elements.
const page = {edits: 0, restyles: 0, growth: 0, editedAt: now(), countedAt: -Infinity};
const requests = new Set();
const timers = new Map();
const idleRuns = new Map();
let exchanges = [];
let kept = 0;

// A small element that keeps changing is a clock, a counter or a slogan, and no reason to look at the page again.
let histories = new WeakMap();
const COUNTING = 300;
function noteEdit(node) {
  const element = node.nodeType === 1 ? node : node.parentElement;
  if (!element || document.readyState === 'loading') return {};
  if (element.childElementCount >= 12 || element.textContent.length >= 60) return {};
  const gist = element.textContent.replace(/\P{L}/gu, '') + (element.closest('a')?.getAttribute('href') ?? '');
  const before = histories.get(element) ?? {edits: 0};
  const {born = now(), at} = before;
  histories.set(element, {edits: before.edits + 1, gist, born, at: now()});
  // A price that counts up to its value is not there yet. One that never stops is a jackpot.
  const counts = now() - at < COUNTING && now() - born < 4000 && /^[\d\s.,]*\p{Sc}[\d\s.,]*$/u.test(element.textContent);
  if (counts) page.countedAt = now();
  const ticks = before.edits >= 4 && !counts;
  return {ticks, reworded: ticks && gist !== before.gist};
}

// Rows that are filled again in place change as often as a clock, but several get new words or links at once.
function withoutTicks(edits) {
  const notes = edits.map(edit => noteEdit(edit.target));
  if (notes.filter(note => note.reworded).length < 2) return edits.filter((_, n) => !notes[n].ticks);
  histories = new WeakMap();
  return edits;
}

function watchScript(script) {
  if (!script.src || document.readyState === 'loading' || !/^(|module|.*javascript)$/.test(script.type)) return;
  const request = {path: pathOf(script.src), born: now()};
  requests.add(request);
  for (const end of ['load', 'error']) script.addEventListener(end, () => requests.delete(request));
}

const observer = new MutationObserver(changes => {
  const edits = changes.filter(change => change.type !== 'attributes');
  page.restyles += changes.length - edits.length;
  for (const change of withoutTicks(edits)) {
    page.edits++;
    page.editedAt = now();
    for (const node of change.addedNodes) {
      if (node.nodeType === 1) page.growth++;
      if (node.localName === 'script') watchScript(node);
    }
  }
});
const attributeFilter = ['class', 'style', 'hidden', 'disabled', 'aria-disabled'];
const WATCHED = {subtree: true, childList: true, characterData: true, attributeFilter};
observer.observe(document, WATCHED);
const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = attachShadow.call(this, options);
  observer.observe(root, WATCHED);
  return root;
};

const absolute = url => URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : String(url);
const pathOf = url => absolute(url).split(/[?#]/)[0];

function begin(method, url, headers, body) {
  const form = body instanceof URLSearchParams;
  if (form && !headers['content-type']) headers['content-type'] = 'application/x-www-form-urlencoded';
  const plain = body == null || form || typeof body === 'string';
  const sent = {method: method.toUpperCase(), url: absolute(url), headers, body: plain ? String(body ?? '') : null};
  const request = {path: pathOf(url), born: now(), sent};
  requests.add(request);
  return request;
}

function end(request, status, retryAfter, text) {
  requests.delete(request);
  if (text.length > LIMITS.answer || kept + text.length > LIMITS.answers) text = '';
  kept += text.length;
  if (exchanges.length < LIMITS.exchanges) exchanges.push({...request.sent, status, retry_after: retryAfter, text});
  // The page needs a moment to draw what it was sent.
  if (text) page.editedAt = now();
}

const isText = type => /json|html|text\/plain|javascript|graphql/.test(type || 'json');

async function boundedText(response) {
  const decoder = new TextDecoder(/charset=([\w-]+)/.exec(response.headers.get('content-type'))?.[1]);
  let text = '';
  for await (const chunk of response.body ?? []) {
    text += decoder.decode(chunk, {stream: true});
    if (text.length > LIMITS.answer) break;
  }
  return text;
}

const nativeFetch = window.fetch;
window.fetch = function (input, init) {
  const given = input instanceof Request ? input : {url: String(input)};
  const body = init?.body ?? (given.body ? given.clone() : null);
  const answer = nativeFetch.call(window, input, init);
  const headers = Object.fromEntries(new Headers(init?.headers ?? given.headers));
  const request = begin(init?.method ?? given.method ?? 'GET', given.url, headers, body);
  if (body instanceof Request) body.text().then(text => { request.sent.body = text; }, () => {});
  answer.then(async response => {
    const text = isText(response.headers.get('content-type')) ? await boundedText(response.clone()) : '';
    end(request, response.status, response.headers.get('retry-after'), text);
  }).catch(error => error?.name === 'AbortError' ? requests.delete(request) : end(request, 0, null, ''));
  return answer;
};

const opened = new WeakMap();
const {open, setRequestHeader, send} = XMLHttpRequest.prototype;
Object.assign(XMLHttpRequest.prototype, {
  open(method, url) {
    opened.set(this, {method, url, headers: {}});
    return open.apply(this, arguments);
  },
  setRequestHeader(name, value) {
    setRequestHeader.call(this, name, value);
    opened.get(this).headers[name.toLowerCase()] = String(value);
  },
  send(body) {
    if (!opened.has(this)) return send.call(this, body);
    const {method, url, headers} = opened.get(this);
    const request = begin(method, url, headers, body);
    this.addEventListener('abort', () => requests.delete(request), {once: true});
    this.addEventListener('loadend', () => {
      if (!requests.has(request)) return;
      const answer = this.responseType === 'json' ? JSON.stringify(this.response) : this.response;
      const usable = typeof answer === 'string' && isText(this.getResponseHeader('content-type'));
      const retryAfter = /^retry-after: (.*)$/im.exec(this.getAllResponseHeaders())?.[1] ?? null;
      end(request, this.status, retryAfter, usable ? answer : '');
    }, {once: true});
    return send.call(this, body);
  },
});

// A timer is worth waiting for until it has run without adding anything: clocks and polls run for ever.
function watchTimers(name, repeats, longest) {
  const start = window[name].bind(window);
  window[name] = (callback, delay = 0, ...rest) => {
    if (typeof callback !== 'function' || delay > longest) return start(callback, delay, ...rest);
    const key = `${delay} ${String(callback).slice(0, 200)}`;
    const id = start((...values) => {
      const before = page.growth;
      if (!repeats) timers.delete(id);
      queueMicrotask(() => queueMicrotask(() => idleRuns.set(key, page.growth > before ? 0 : (idleRuns.get(key) || 0) + 1)));
      callback.apply(window, values);
    }, delay, ...rest);
    timers.set(id, {key, born: now(), allowed: delay > 500 ? 1 : 2});
    return id;
  };
}
watchTimers('setTimeout', false, 5000);
watchTimers('setInterval', true, 1500);
for (const name of ['clearTimeout', 'clearInterval']) {
  const clear = window[name].bind(window);
  window[name] = id => { timers.delete(id); clear(id); };
}

// The messages of the errors that the page's own scripts have not caught, since the last report.
const errors = new Set();
const noteError = error => errors.size < LIMITS.errors && errors.add(String(error?.message ?? error).slice(0, 100));
addEventListener('error', event => event.error && noteError(event.error));
addEventListener('unhandledrejection', event => event.reason?.name !== 'AbortError' && noteError(event.reason));

let onOpen = () => {};
window.open = url => { if (url) onOpen(absolute(url)); return null; };
Object.defineProperties(navigator, {language: {get: () => LANGUAGES[0]}, languages: {get: () => LANGUAGES}});

function takeExchanges() {
  const taken = exchanges;
  [exchanges, kept] = [[], 0];
  return taken;
}
