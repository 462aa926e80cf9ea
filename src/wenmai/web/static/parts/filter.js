// The filter bar, and the menus that group documents. Key words have a second bar, whose names have a prefix.
import { current, FILTER, go, here, kept, to } from "./address.js";
import { fill, h, isComposing } from "./dom.js";
import { button, checkbox, field, fieldsOf, form, select, submit } from "./fields.js";
import { figure, labelled, t } from "./language.js";
import { ask, latest, state } from "./server.js";

const SIGNS = { "=": "=", "!=": "≠", ">=": "≥", "<=": "≤" };
const LIMITS = { since: t("From"), until: t("Until"), has: t("Containing") };
const PERIODS = labelled(["hour", "day", "week", "month", "year"], t);
const BORROWED = t(
  "Quotations, signatures, mentions, running headers and reference lists are not the author's own words.",
);
const apply = (changes) => go(here(changes), true);

const groupColumns = () => state.columns.filter((name) => !["id", "date", "title"].includes(name));
export const groupings = () => [state.dated ? PERIODS : {}, groupColumns()];
export const groupingName = (by) => (Object.hasOwn(PERIODS, by) ? PERIODS[by] : by);

export const chip = (content, name, remove, key) =>
  h("span.chip", content, button("×", remove, { "aria-label": t("Remove {0}", name), "data-key": key }));

function editor(prefix, close) {
  const names = state.columns.filter((name) => name !== "date");
  const usual = groupColumns().find((name) => name !== "source");
  const [column, sign, offered] = [select({}, usual, names), select({}, "=", SIGNS), h("div.offered")];
  const offer = latest(async (signal) => {
    const { table } = await ask("values", { column: column.value, like: value.value }, { signal });
    const label = (row) => [h("span", row.value), h("small", `(${figure(row.documents)})`)];
    const offers = table.rows.map((row) => button(label(row), () => finish(row.value)));
    fill(offered, offers);
  });
  const oninput = (event) => event.isComposing || offer();
  const value = h("input", { autocomplete: "off", oninput, oncompositionend: offer });
  column.addEventListener("change", () => {
    value.value = "";
    offer();
  });
  function finish(chosen) {
    const where = new Set([...current().getAll(`${prefix}where`), chosen && column.value + sign.value + chosen]);
    const limits = [...new FormData(element)].map(([name, text]) => [name, String(text).trim()]);
    apply({ [`${prefix}where`]: [...where], ...Object.fromEntries(limits) });
  }
  const { input } = fieldsOf(current());
  const dates = ["since", "until"].map((name) => input(LIMITS[name], prefix + name, { placeholder: "2024-05-20" }));
  const condition = h("div.row", field(t("Column"), column), field(t("Is"), sign), field(t("Value"), value, "wide"));
  const rest = h("div.row", state.dated && dates, input(LIMITS.has, `${prefix}has`, {}, "wide"), submit(t("Apply")));
  const element = form("form.editor", () => finish(value.value.trim()), condition, offered, rest);
  element.addEventListener("keydown", (event) => event.key === "Escape" && !isComposing(event) && close());
  offer();
  return element;
}

export function filterBar(prefix = "", title = t("Filter")) {
  const [own, key, holder] = [kept(FILTER, prefix), `${prefix}filter`, h("div.holder")];
  const chips = ["where", ...Object.keys(LIMITS)].flatMap((name) =>
    own[name].map((value) => {
      const text = LIMITS[name] ? `${LIMITS[name]} ${value}` : value;
      return chip(text, text, () => apply({ [prefix + name]: own[name].filter((other) => other !== value) }), key);
    }),
  );
  function toggle() {
    fill(holder, !holder.firstChild && editor(prefix, toggle));
    opener.ariaExpanded = String(holder.hasChildNodes());
    (holder.querySelector("select") ?? opener).focus();
  }
  const opener = button(`+ ${title}`, toggle, { "aria-expanded": "false", "data-key": key });
  const size = h("a.size", { href: to("documents", own) });
  const show = ({ documents }) => fill(size, t("{0} of {1|document|documents}", documents, state.documents));
  // If the filter is at fault, the view says so.
  if (chips.length) ask("selection", own).then(show, () => {});
  else fill(size, t("All {0|document|documents}", state.documents));
  const tick = checkbox(current().has("borrowed"), () => apply({ borrowed: tick.checked }), { "data-key": "borrowed" });
  const borrowed = h("label.tick", { title: BORROWED }, tick, t("Count quoted text"));
  return h("div.filter", { role: "group", "aria-label": title }, opener, chips, size, !prefix && borrowed, holder);
}
