import { changed, refresh, to } from "../parts/address.js";
import { card, columns, failure, hint } from "../parts/cards.js";
import { chart } from "../parts/chart.js";
import { h } from "../parts/dom.js";
import { form, submit } from "../parts/fields.js";
import { groupings } from "../parts/filter.js";
import { t } from "../parts/language.js";
import { autosaver } from "../parts/server.js";
import { linked, perDocument, wholeTable } from "../parts/table.js";
import { analysisTabs } from "../parts/themes.js";

function editor(text, name) {
  const placeholder = t("pay: wage OR salar*\nrest: (family OR sleep) AND NOT work");
  const box = h("textarea", { rows: 7, "aria-label": t("Codebook"), spellcheck: "false", placeholder }, text);
  const keep = autosaver("codebook", name, () => ({ text: box.value }));
  box.addEventListener("input", keep);
  const help = t("A line for each code: its name, a colon, and a rule with AND, OR, NOT, NEAR/5, brackets and *.");
  const save = submit(t("Save and count"), { "data-key": "save" });
  const fields = form("form", () => keep().then(refresh), box, hint(help), save);
  return card(t("Codebook"), null, fields);
}

function counts(found, values, codebook) {
  const [by, analysis] = [values.get("by"), values.get("analysis")];
  const { totals, crossed, tests } = found;
  const rules = new Map(found.rules);
  const href = ({ code }, more) =>
    to("documents", { set: "code", label: code, code, analysis, mark: rules.get(code).replaceAll("*", ""), ...more });
  const open = (row) => href(row, { by, group: row.group });
  const reliable = { label: t("Enough documents"), cell: (row) => (row.reliable ? t("Yes") : t("No")) };
  const tested = { code: { href }, chi_square: true, p: true, cramers_v: true, reliable };
  const shown = linked(href, "code", "documents", "share");
  return [
    columns(codebook, chart(t("Documents with each code"), "codes", found.figure, href)),
    chart(t("Share of each group's documents"), "codes-by-group", found.heat_map, open, { table: crossed }),
    tests && wholeTable(t("Do the groups differ?"), tests, "code-tests", tested),
    wholeTable(t("{0|code|codes}", totals.rows.length), totals, "codes", shown, perDocument("codes", values)),
  ];
}

/** @type {View} */
export default {
  lead: t("Give documents codes by your own rules, and compare groups."),
  controls: ({ choice }) => choice(t("Compare by"), "by", { "": "–" }, ...groupings()),
  async results(values, question) {
    const { text, name } = await question("codebook");
    const [codebook, others] = [editor(text, name), analysisTabs("codes", name)];
    if (!text.trim()) return [others, codebook];
    const asked = changed(values, { analysis: name });
    const counted = question("codes", asked).then((found) => counts(found, asked, codebook));
    return [others, await counted.catch((error) => [codebook, failure(error)])];
  },
};
