// Tables that sort, turn pages and download.
import { changed, current, go, here } from "./address.js";
import { card, hint, link, nothing } from "./cards.js";
import { fill, h } from "./dom.js";
import { button } from "./fields.js";
import { decimals, figure, named, percent, t } from "./language.js";
import { download } from "./server.js";

const FORMATS = { csv: "CSV", xlsx: "Excel" };
const SHOWN_AT_MOST = 300;
const TERMS = ["word", "collocate", "ngram", "code", "keyword", "target"];
const SHARES = ["share", "range", "support", "low", "high"];
const HELP = {
  range: t("The share of documents that use the word"),
  dispersion: t("Near 1 for a word that is spread evenly, near 0 for one in few documents"),
  log_likelihood: t("How sure the difference is: 15.13 is p < 0.0001"),
  log_ratio: t("How large the difference is: each point doubles it"),
  cohesion: t("How much more often the parts meet than chance would have it"),
};

/** @type {(saveAs: (format: string) => unknown, formats?: Record<string, string>) => HTMLElement[]} */
export const savers = (saveAs, formats = FORMATS) =>
  Object.entries(formats).map(([format, name]) =>
    button(name, () => saveAs(format), { class: "save", title: t("Download as {0}", name) }),
  );

/** Return buttons that download all the rows of a question. */
export const questionSavers = (name, values = current()) =>
  savers((format) => download(name, changed(values, { download: format })));

/** Return buttons that download a table that the page holds. */
export const tableSavers = (table, stem) => savers((format) => download("table", { download: format }, table, stem));

export const perDocument = (name, values = current()) =>
  h("p.row.hint", t("A row for each document:"), questionSavers(name, values));
export const cutShort = (shown, all) =>
  all > shown && hint(t("The first {0} of {1} rows. A download has them all.", shown, all));

/** Return columns of these names, whose cells all lead to `href(row)`. */
export const linked = (href, ...names) => Object.fromEntries(names.map((name) => [name, { href }]));

function column(rows, name, given) {
  const numbers = rows.map((row) => row[name]).filter((value) => typeof value === "number");
  const [digits, kind] = [decimals(numbers), numbers.length ? "number" : TERMS.includes(name) && "term"];
  const format = SHARES.includes(name) ? percent : (value) => figure(value, digits);
  const label = given.label ?? named(name);
  return { name, label, kind, cell: (row) => format(row[name]), help: HELP[name], ...given };
}

/**
 * Return a table. `shown` maps the names of columns, in an object or in pairs, to true, or to their
 * {label, cell(row), href(row), kind, help, fixed}. `sorting` is {column, descending, by(column, descending)}.
 */
export function grid(rows, shown, sorting, style = "") {
  const pairs = (Array.isArray(shown) ? shown : Object.entries(shown)).filter(([, given]) => given);
  const columns = pairs.map(([name, given]) => column(rows, name, given));
  function heading({ name, label, kind, help, fixed }) {
    const isSorted = sorting?.column === name;
    const sort = () => sorting.by(name, isSorted ? !sorting.descending : kind === "number");
    const order = isSorted && (sorting.descending ? "descending" : "ascending");
    const content = sorting && !fixed ? button(label, sort, { "data-key": `sort-${name}` }) : label;
    return h("th", { class: kind, scope: "col", title: help, "aria-sort": order }, content);
  }
  function cells(row) {
    return columns.map(({ cell, href, kind }) => {
      const content = cell(row);
      const url = content !== "" && href?.(row);
      return h("td", { class: kind }, url ? link(url, content) : content);
    });
  }
  const body = rows.map((row) => h("tr", cells(row)));
  return h("div.scroll", h("table", { class: style }, h("thead", h("tr", columns.map(heading))), h("tbody", body)));
}

export function pager({ offset, size, total, rows }, more = false) {
  const turn = (label, place, key, disabled) =>
    button(label, () => go(here({ offset: place || null }), true), { disabled, "data-key": key });
  const back = turn(t("Previous"), Math.max(0, offset - size), "previous", !offset);
  const on = turn(t("Next"), offset + size, "next", offset + size >= total);
  const range = [offset + 1, offset + rows.length];
  const place = more ? t("{0}–{1}", ...range) : t("{0}–{1} of {2}", ...range, total);
  return (offset > 0 || total > size) && h("div.pager", back, h("span", place), on);
}

/** Return one page of a long table, which the server sorts. */
export function pagedTable(title, question, page, shown, ...above) {
  const by = (sort, descending) => go(here({ sort, descending }), true);
  const sorting = { column: current().get("sort"), descending: current().has("descending"), by };
  if (!page.total) return nothing();
  return card(title, questionSavers(question), above, grid(page.rows, shown, sorting), pager(page));
}

/** Return a table that came whole. If it names the rows to be `shown`, only a download has the others. */
export function wholeTable(title, table, stem, shown = linked(null, ...table.columns), ...below) {
  const [holder, listed] = [h("div"), table.shown ?? table.rows];
  function draw(column = "", descending = false) {
    const order = (a, b) => (a === b ? 0 : a == null ? 1 : b == null ? -1 : a > b === descending ? -1 : 1);
    const rows = column ? listed.toSorted((a, b) => order(a[column], b[column])) : listed;
    const drawn = grid(rows.slice(0, SHOWN_AT_MOST), shown, { column, descending, by: draw });
    fill(holder, drawn, cutShort(SHOWN_AT_MOST, rows.length)).querySelector("[aria-sort] button")?.focus();
  }
  draw();
  return card(title, tableSavers(table, stem), holder, below);
}
