import { linesOf, refresh, to } from "../parts/address.js";
import { beside, card, hint, link, nothing } from "../parts/cards.js";
import { h, listed, marked, spanOf } from "../parts/dom.js";
import { button, checkbox, field, form } from "../parts/fields.js";
import { chip } from "../parts/filter.js";
import { figure, t } from "../parts/language.js";
import { post, state, toast } from "../parts/server.js";
import { linked, pagedTable } from "../parts/table.js";

const CHIPS_SHOWN = 200;

async function correct(changes) {
  const { counts, cuts } = await post("edit", changes);
  const now = [...counts.map(([word, uses]) => `${word} ${figure(uses)}`), ...cuts.map((pieces) => pieces.join(" / "))];
  toast(now.length ? t("Saved. Now: {0}", now) : t("Saved."));
  refresh();
}

async function undo() {
  await post("undo");
  toast(t("Undone."));
  refresh();
}

function review(page) {
  if (!page.total) return card(t("Discovered words"), null, nothing(t("No discovered word is waiting for review.")));
  const boxes = new Map(page.rows.map(({ word }) => [word, checkbox(false, enable, { "aria-label": word })]));
  const chosen = () => [...boxes].filter(([, box]) => box.checked).map(([word]) => word);
  const accept = button(t("Accept"), () => correct({ add: chosen() }), { class: "primary", disabled: true });
  const reject = button(t("Reject"), () => correct({ split: chosen() }), { disabled: true });
  function enable({ target }) {
    if (target === all) for (const box of boxes.values()) box.checked = all.checked;
    for (const action of [accept, reject]) action.disabled = !chosen().length;
  }
  const all = checkbox(false, enable, { "aria-label": t("Select all on this page") });
  const example = (row) => h("span", { lang: state.script }, marked(row.example, spanOf(row.example, row.word)));
  const shown = {
    chosen: { label: all, cell: (row) => boxes.get(row.word), fixed: true },
    ...linked((row) => linesOf(row.word), "word", "count"),
    cohesion: true,
    example: { cell: example, fixed: true },
  };
  const help = hint(t("These are counted already. Accept keeps a word whole everywhere; Reject splits it."));
  const title = t("{0|discovered word|discovered words} to review", page.total);
  const table = pagedTable(title, "discovered", page, shown, help);
  table.querySelector(".tools")?.prepend(accept, reject);
  return table;
}

/** Return the card of one list of corrections. `entries` are words, or pairs of an alias and its word. */
function list(title, name, entries, label = t("Words, with commas between")) {
  const box = (key) => h("input", { required: true, autocomplete: "off", "data-key": key });
  const [words, target] = [box(name), box("target")];
  const aliases = () => Object.fromEntries(listed(words.value).map((alias) => [alias, target.value.trim()]));
  const add = () => correct({ [name]: name === "aliases" ? aliases() : listed(words.value) });
  // A pasted list would lose its line ends in a one-line field.
  words.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text").trim() ?? "";
    words.setRangeText(text.replace(/\s*\n\s*/g, ", "), words.selectionStart ?? 0, words.selectionEnd ?? 0, "end");
  });
  function chipOf(entry) {
    const [[word], text] = [[entry].flat(), [entry].flat().join(" = ")];
    return chip(link(to("concordance", { q: word }), text), text, () => correct({ forget: [word] }), name);
  }
  const more = entries.length > CHIPS_SHOWN && t("and {0} more", entries.length - CHIPS_SHOWN);
  const second = name === "aliases" && field(t("Count as"), target, "wide");
  const fields = form("form.row", add, field(label, words, "wide"), second, h("button", t("Add")));
  return card(title, null, fields, h("div.chips", entries.slice(-CHIPS_SHOWN).reverse().map(chipOf), more));
}

/** @type {View} */
export default {
  lead: t("Correct how the text is cut into words. Corrections also hold for documents that you add later."),
  controls: ({ query, submit }) => [query(t("Words containing"), "like"), submit()],
  async results(values, question) {
    const { table, said, undo: steps } = await question("discovered");
    const part = values.get("like")?.toLowerCase() ?? "";
    const like = (entries) => entries.filter((entry) => String(entry).toLowerCase().includes(part));
    const label = steps ? t("Undo the last change ({0})", steps) : t("Undo");
    return beside(
      review(table),
      button(label, undo, { disabled: !steps, "data-key": "undo" }),
      list(t("Keep whole"), "add", like(said.words)),
      list(t("Always split"), "split", like(said.split)),
      list(t("Aliases"), "aliases", like(Object.entries(said.aliases)), t("Other names")),
      list(t("Stop words"), "stop_words", like(said.stop_words), t("Words to leave out of counts")),
    );
  },
};
