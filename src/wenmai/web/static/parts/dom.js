// Elements are built here and nowhere parsed from strings, so users' text is always text.

/**
 * Return an element. A plain object before its children gives its attributes and listeners.
 * @type {<T extends string>(tag: T, ...content: any[]) => Tag<T>}
 */
export const h = (tag, ...content) => {
  const [name, ...classes] = tag.split(".");
  const element = /** @type {any} */ (document.createElement(name));
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(content[0]?.constructor === Object ? content.shift() : {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, content);
};

/** Replace an element's children. Nested lists are flattened, and false and null are left out. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null && child !== "") fragment.append(child);
  }
  element.replaceChildren(fragment);
  return element;
}

/**
 * Return text with styled stretches, each [start, end, class names, title]. They may overlap.
 * Offsets are code points, as in Python, where JavaScript's own count UTF-16 units.
 */
export function marked(text, spans) {
  const characters = Array.from(text);
  const clip = (place) => Math.min(Math.max(place, 0), characters.length);
  const edges = new Set([0, characters.length]);
  for (const [start, end] of spans) edges.add(clip(start)).add(clip(end));
  const places = [...edges].sort((a, b) => a - b);
  const waiting = [...spans].sort((a, b) => b[0] - a[0]);
  let open = [];
  return places.slice(1).map((end, index) => {
    const start = places[index];
    while (waiting.length && waiting.at(-1)[0] <= start) open.push(waiting.pop());
    open = open.filter((span) => span[1] > start);
    const piece = characters.slice(start, end).join("");
    if (!open.length) return piece;
    const names = open.map((span) => span[2] ?? "hit");
    const title = open.find((span) => span[3])?.[3];
    return h(names.includes("hit") ? "mark" : "span", { class: names.join(" "), title }, piece);
  });
}

export const codePoints = (text) => Array.from(text).length;

/** Return the span of `part` where it first stands in `text`, in a list that is empty if it does not. */
export function spanOf(text, part, ...style) {
  const start = codePoints(text.split(part, 1)[0] ?? "");
  return part && text.includes(part) ? [[start, start + codePoints(part), ...style]] : [];
}

/** Give the focus back to the control with this `data-key`, which has been drawn anew. */
export function refocus(key, within = document.body) {
  const found = key && [...within.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)].at(-1);
  if (found instanceof HTMLElement) found.focus();
}

/** Say whether a key belongs to an input method. Safari ends the composition before the last key. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export function save(content, name) {
  const address = URL.createObjectURL(new Blob([content]));
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

/** Return the words that were typed one a line, or with commas between. */
export const listed = (text) => text.split(/[\n,，、;；]/).flatMap((word) => word.trim() || []);
