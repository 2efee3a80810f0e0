// Finding out where a card with no link leads: it is clicked, and the navigation that follows is noted and cancelled.
function looksClickable(element, card) {
  for (let box = element; box; box = box === card ? null : parentOf(box)) {
    if (box.onclick || box.matches('button, [role=button], [role=link]')) return true;
  }
  return getComputedStyle(element).cursor === 'pointer';
}

async function destinationOf(element) {
  let url = '', inPage = false;
  const onNavigate = event => {
    if (event.destination.url === location.href && event.destination.sameDocument) return;
    if (!event.formData && event.navigationType !== 'reload') url ||= event.destination.url;
    inPage = event.destination.sameDocument;
    event.preventDefault();
  };
  navigation.addEventListener('navigate', onNavigate);
  onOpen = opened => { url ||= opened; };
  const step = beginStep(), began = now(), asked = exchanges.length;
  press(element);
  while (!url && now() - began < (isBusy(step) ? 5000 : 400)) await sleep(10);
  if (inPage) await frame();
  navigation.removeEventListener('navigate', onNavigate);
  onOpen = () => {};
  // Some routers draw the new page although its URL was refused. They draw the list again when told to look.
  if (inPage && !element.checkVisibility()) {
    dispatchEvent(new PopStateEvent('popstate', {state: history.state}));
    await calm(beginStep(), 100, 5000);
  } else if (!url) {
    (document.activeElement ?? document.body).dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape', bubbles: true}));
  }
  return {url, isQuiet: exchanges.length === asked && !isBusy({...step, withTimers: false})};
}

// `links` has a URL for each card, '' if its click led nowhere, or null if it takes no click. It may stop early.
async function openCards({cards, limit}) {
  const links = [], began = now();
  for (const {card, label} of cards) {
    const element = locate(label);
    if (!element) break;
    if (!looksClickable(element, locate(card))) {
      links.push(null);
      continue;
    }
    const {url, isQuiet} = await destinationOf(element);
    links.push(url);
    if (!url || !isQuiet || now() - began > limit / 2) break;
  }
  return report({links});
}
