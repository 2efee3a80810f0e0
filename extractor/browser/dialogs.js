// Answering a consent dialog, closing a newsletter's, and noticing a dialog that still covers the page.
const DIALOG = 'dialog, [role$=dialog], [aria-modal]';
const BUTTON = 'button, [role=button], input[type=button], input[type=submit], a:is(:not([href]), [href^="#"], [href^=javascript]), [onclick]';
const MAX_LABEL = 60, MAX_DIALOG = 6000;

function* everyElement(root = document) {
  for (const element of root.querySelectorAll('*')) {
    yield element;
    if (element.shadowRoot) yield* everyElement(element.shadowRoot);
  }
}

const wordsIn = box => (box.shadowRoot ?? box).textContent.slice(0, MAX_DIALOG).toLowerCase();
const isAboutConsent = box => { const text = wordsIn(box); return CONSENT.topics.some(topic => text.includes(topic)); };
const isNamedConsent = box => /cookie|consent|gdpr/i.test(`${box.id} ${box.getAttribute('class')}`);
const floats = box => box.matches(DIALOG) || /fixed|sticky|absolute/.test(getComputedStyle(box).position);

// With `consentPage`, and in a frame, the whole document may be the dialog.
function isInConsentDialog(button, consentPage) {
  let aboutConsent = false;
  for (let box = parentOf(button); box; box = parentOf(box)) {
    if (box === document.body) {
      return consentPage || (window !== top && wordsIn(box).length < MAX_DIALOG && isAboutConsent(box));
    }
    aboutConsent ||= isAboutConsent(box);
    if (aboutConsent && (floats(box) || isNamedConsent(box))) return true;
  }
  return false;
}

// Words are set off by spaces, except in the scripts that have none.
const spaced = text => ` ${text.replace(/[^\p{L}']+/gu, ' ').trim()} `;
const asPart = label => /[\u3040-\u9fff]/.test(label) ? label : spaced(label);
const ANSWERS = [CONSENT.reject, CONSENT.accept].map(labels => ({
  whole: new Set(labels.map(spaced)),
  parts: labels.map(asPart).filter(part => !/^ .{1,4} $/.test(part)),
}));

// Lower is better: a rejection before an acceptance, and a known label before one that only holds a known one.
function rankOf(label) {
  if (!label) return -1;
  const words = spaced(label), says = stem => label.includes(stem);
  const holdsOne = parts => parts.some(part => words.includes(part)) && !/\d/.test(label) && !CONSENT.detours.some(says);
  const ranks = ANSWERS.flatMap(({whole, parts}) => [whole.has(words), holdsOne(parts)]);
  return ranks.includes(true) && !CONSENT.never.some(says) ? ranks.indexOf(true) : -1;
}

function labelOf(element) {
  const isButton = element.matches(BUTTON);
  if (!isButton && (element.firstElementChild || !element.matches('div, span'))) return '';
  const words = String(element.textContent.trim() || element.value || element.ariaLabel || '').replace(/\s+/g, ' ');
  if (!words || words.length > MAX_LABEL) return '';
  const isDressedAsButton = () => !element.closest('a[href], label') && getComputedStyle(element).cursor === 'pointer';
  return isButton || isDressedAsButton() ? words.toLowerCase().replace(/’/g, "'") : '';
}

const sendsDetails = button => button.type === 'submit' && button.form?.querySelector('[type=email], [type=password], [type=tel]');

const pressed = new WeakSet();
function pressOnce(button) {
  if (!button || pressed.has(button)) return false;
  pressed.add(button);
  press(button);
  return true;
}

function dismissConsent(consentPage) {
  const offered = [];
  for (const button of everyElement()) {
    const rank = rankOf(labelOf(button));
    if (rank < 0 || sendsDetails(button)) continue;
    if (button.checkVisibility() && isInConsentDialog(button, consentPage)) offered.push({button, rank});
  }
  // Of a wrapper and the element in it, a click on the inner one reaches both.
  const inner = offered.filter(({button}) => !offered.some(other => other.button !== button && button.contains(other.button)));
  return pressOnce(inner.sort((a, b) => a.rank - b.rank)[0]?.button);
}

// It may lock the page's scrolling or its buttons. Other dialogs stay, since one may be the item's own page.
function closeNewsletter() {
  const dialog = coveringDialog();
  if (!dialog?.querySelector('[type=email]') || dialog.querySelector('[type=password], h1')) return false;
  const closes = button => [labelOf(button), button.ariaLabel?.toLowerCase()].some(label => CONSENT.close.includes(label));
  return pressOnce([...dialog.querySelectorAll('*')].findLast(button => closes(button) && button.checkVisibility()));
}

function coveringDialog() {
  const middle = [innerWidth / 2, innerHeight / 2];
  let box = document.elementFromPoint(...middle);
  box = box?.shadowRoot?.elementFromPoint(...middle) ?? box;
  for (; box && box !== document.body && !box.querySelector('main, nav'); box = parentOf(box)) {
    if (box.matches(DIALOG) || (floats(box) && (isNamedConsent(box) || isAboutConsent(box)))) return box;
  }
  return null;
}

// A dialog in a frame can only be answered from inside.
function hasFloatingFrame() {
  const isFixed = box => box && (box.matches(DIALOG) || getComputedStyle(box).position === 'fixed' || isFixed(parentOf(box)));
  const isShown = box => box.localName === 'iframe' && box.checkVisibility() && box.offsetHeight > 40;
  const inShadow = coveringDialog() !== null || document.elementFromPoint(innerWidth / 2, innerHeight / 2)?.shadowRoot;
  return [...inShadow ? everyElement() : document.querySelectorAll('iframe')].some(box => isShown(box) && isFixed(box));
}

async function answerFrame({limit}) {
  const began = now();
  while (!dismissConsent(false)) {
    if (now() - began > limit || (!isBusy({}) && now() - page.editedAt >= QUIET)) return false;
    await sleep(50);
  }
  await sleep(QUIET);
  return true;
}
