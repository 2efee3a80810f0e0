// Draws a frame around each marked element, with the names of the fields that were read from it. For `inspect`.
marks => {
  const COLOURS = ['#c2255c', '#1864ab', '#2b8a3e', '#d9480f', '#6741d9', '#0b7285', '#8c6d00', '#495057'];
  const fields = [...new Set(marks.map(mark => mark.names[0]).filter(Boolean))];
  const layer = document.createElement('div');
  const put = (style, text = '') => {
    const element = layer.appendChild(document.createElement('div'));
    element.style.cssText = `all: initial; position: absolute; box-sizing: border-box; ${style}`;
    element.textContent = text;
    return element;
  };
  // A field is its text, not the whole block that holds it.
  const boxOf = (element, isField) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return (isField && element.textContent.trim() ? range : element).getBoundingClientRect();
  };
  layer.id = 'extractor-outlines';
  layer.style.cssText = 'all: initial; position: absolute; left: 0; top: 0; z-index: 2147483647; pointer-events: none';
  document.documentElement.append(layer);
  const origin = layer.getBoundingClientRect(), labels = [];
  const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  for (const {target, names} of marks) {
    const element = window.__extractor.locate(target), box = element && boxOf(element, names.length);
    if (!box?.width || !box.height) continue;
    const colour = names.length ? COLOURS[fields.indexOf(names[0]) % COLOURS.length] : '#111';
    const left = box.left - origin.left, top = box.top - origin.top;
    put(`left: ${left - 2}px; top: ${top - 1}px; width: ${box.width + 4}px; height: ${box.height + 2}px;
      border: 2px ${names.length ? 'solid' : 'dashed'} ${colour}`);
    if (!names.length) continue;
    const label = put(`left: ${left - 2}px; top: ${top - 12}px; padding: 0 3px; font: 10px/12px sans-serif;
      white-space: nowrap; color: #fff; background: ${colour}`, names.join(', '));
    // Labels of one place stand side by side; one that would cover its neighbour's goes below its own place.
    const covered = labels.findLast(other => overlaps(label.getBoundingClientRect(), other));
    if (covered && Math.abs(covered.place - left) < 4) label.style.left = `${covered.right - origin.left + 1}px`;
    else if (covered) label.style.top = `${top + box.height}px`;
    labels.push({...label.getBoundingClientRect().toJSON(), place: left});
  }
}
