// The URL holds the whole state of a view, so that it can be kept, shared and gone back to.

export const FILTER = ["where", "since", "until", "has", "borrowed"];

export const current = () => new URLSearchParams(location.search);

/** Return a copy with changes. A list repeats its name, and an empty value takes the name out. */
export function changed(values, changes = {}) {
  const copy = new URLSearchParams(values);
  for (const [name, value] of Object.entries(changes)) {
    copy.delete(name);
    for (const each of [value].flat()) {
      if (each !== "" && each !== false && each != null) copy.append(name, each === true ? 1 : each);
    }
  }
  return copy;
}

/** Return the URL's present values of these names, in the form of changes. */
export const kept = (names, prefix = "") => Object.fromEntries(names.map((n) => [n, current().getAll(prefix + n)]));

export const address = (path, values) => `/${path}${String(values) && "?"}${values}`;

/** Return the address of another view, under the present filter. */
export const to = (view, changes = {}) => address(view, changed("", { ...kept(FILTER), ...changes }));

/** Return the address of the present view with changes, at its first page unless they name another. */
export const here = (changes) => address(location.pathname.slice(1), changed(current(), { offset: null, ...changes }));

/** Return the address of the lines behind a counted word. */
export const linesOf = (word, changes = {}) => to("concordance", { q: word, match: "lemma", own: true, ...changes });

export const periodOf = ({ since, until }) => ({ since, until });
export const documentAt = (doc, changes = {}) => to("document", { doc, ...changes });

/** Return the filter's conditions, narrowed to one value of a column. */
export function whereAlso(column, value) {
  const others = kept(FILTER).where.filter((condition) => !condition.startsWith(`${column}=`));
  return { where: [...others, `${column}=${value}`] };
}

/** Show an address. `resultsOnly` leaves the controls as they are, with the keyboard's place in them. */
export function go(url, resultsOnly = false) {
  if (url !== location.pathname + location.search) history.pushState(null, "", url);
  dispatchEvent(new CustomEvent("moved", { detail: { resultsOnly } }));
}

export const refresh = () => go(location.pathname + location.search, true);
