import { kept, linesOf, to } from "../parts/address.js";
import { beside, nothing, tabs } from "../parts/cards.js";
import { chart } from "../parts/chart.js";
import { labelled, t } from "../parts/language.js";
import { linked, pagedTable, wholeTable } from "../parts/table.js";
import { MATCHES } from "./concordance.js";

const TABS = { pairs: t("Collocates"), network: t("Network") };
const UNITS = labelled(["clause", "sentence", "document"], t);

function network({ table, figure }) {
  if (!figure) return nothing();
  const href = (row) => to("concordance", { of: "link", q: row.source, with: row.target, ...kept(["unit"]) });
  const word = (name, label) => ({ label, kind: "term", href: (row) => linesOf(row[name]) });
  const words = { source: word("source", t("Word")), target: word("target", t("Used with")) };
  const open = (row) => (row.word ? linesOf(row.word) : href(row));
  const links = wholeTable(t("Links"), table, "network", { ...words, ...linked(href, "count", "jaccard") });
  return [chart(t("Words that are used together"), "network", figure, open), links];
}

function collocates({ table, figure, cut }, q) {
  const window = { of: "collocate", with: q, ...kept(["match", "left", "right"]) };
  const pair = (row) => ({ of: "ngram", q: `${row.word} ${row.collocate}` });
  const href = (row, sides) => to("concordance", q ? { ...window, q: row.collocate, ...sides } : pair(row));
  const side = (name, other) => q && { href: (row) => row[name] > 0 && href(row, { [other]: 0 }) };
  const shown = {
    word: !q && { href },
    ...linked(href, "collocate", "count"),
    before: side("before", "right"),
    after: side("after", "left"),
    ...linked(href, "log_dice", "mi", "t_score"),
    log_likelihood: { label: "LL", href },
  };
  const pairs = cut ? t("The {0} strongest pairs", table.total) : t("{0|pair|pairs} of neighbours", table.total);
  const title = q ? t("{0|collocate|collocates} of {1}", table.total, q) : pairs;
  const strongest = chart(t("The strongest"), "collocations", figure, href);
  return beside(pagedTable(title, "collocations", table, shown), strongest);
}

/** @type {View} */
export default {
  lead: t("Words that stand together more often than chance would have it."),
  controls({ choice, count, query, submit, tick }, values) {
    const shown = values.has("network") ? "network" : "pairs";
    const kinds = tabs(TABS, (kind) => to("collocations", { network: kind === "network" }), shown);
    const links = count(t("Links"), "links", "60", 1, 300);
    if (values.has("network")) return [kinds, choice(t("Together in a"), "unit", UNITS), links, submit()];
    return [
      kinds,
      query(t("Word or phrase"), "q", t("Leave empty for all pairs")),
      choice(t("Match as"), "match", MATCHES),
      count(t("Words before"), "left", "5", 0, 100),
      count(t("Words after"), "right", "5", 0, 100),
      count(t("Least count"), "least", "3", 1),
      choice(t("Rank by"), "measure", labelled(["log_dice", "mi", "t_score", "log_likelihood", "count"])),
      submit(),
      tick(t("With function words"), "all"),
    ];
  },
  async results(values, question) {
    if (values.has("network")) return network(await question("network"));
    return collocates(await question("collocations"), values.get("q"));
  },
};
