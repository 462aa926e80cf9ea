import { kept, linesOf, periodOf, whereAlso } from "../parts/address.js";
import { beside, failure, hint, link } from "../parts/cards.js";
import { chart } from "../parts/chart.js";
import { h } from "../parts/dom.js";
import { filterBar, groupings } from "../parts/filter.js";
import { t } from "../parts/language.js";
import { linked, pagedTable, wholeTable } from "../parts/table.js";

const CHOICES = { general: t("General language"), rest: t("The rest of the corpus"), filter: t("A second filter") };
const AGAINST = { general: t("general language"), rest: t("the rest of the corpus"), filter: t("the second filter") };

function keyWords({ table, against, groups, figure, opposite }, by, theirs) {
  const narrowed = (row) => [row.group, row.since ? periodOf(row) : whereAlso(by, row.group)];
  const filters = new Map(groups?.rows.map(narrowed));
  const href = (row) => linesOf(row.word, filters.get(row.group) ?? {});
  const theirLines = (row) => theirs && linesOf(row.word, theirs);
  const shown = {
    group: Boolean(by),
    ...linked(href, "word", "count", "per_million"),
    reference_per_million: { label: t("Theirs, per million"), href: theirLines },
    ...linked(href, "log_likelihood", "log_ratio"),
  };
  const title = t("{0|key word|key words}, against {1}", table.total, by ? t("the other groups") : AGAINST[against]);
  const listed = pagedTable(title, "keywords", table, shown);
  if (by) {
    const links = ({ group, words }) => words.map((word) => link(href({ group, word }), word));
    const marks = { group: { kind: "term" }, words: { cell: (row) => h("div.terms", links(row)), fixed: true } };
    return [table.total > 0 && wholeTable(t("What marks each group"), groups, "groups", marks), listed];
  }
  const second = chart(t("More used in the second"), "keywords", opposite, theirLines);
  return beside(listed, chart(t("More used here"), "keywords", figure, href), second);
}

/** @type {View} */
export default {
  lead: t("Words that the filtered documents use far more than others do."),
  controls: ({ choice, tick }) => [
    choice(t("Compare with"), "against", { "": t("Automatic") }, CHOICES),
    choice(t("Or compare the groups of"), "by", { "": "–" }, ...groupings()),
    tick(t("With function words"), "all"),
  ],
  async results(values, question) {
    const by = values.get("by");
    const theirs = !by && values.get("against") === "filter" && kept(["where", "since", "until", "has"], "b_");
    const second = theirs && filterBar("b_", t("Second filter"));
    if (theirs && !Object.values(theirs).flat().length)
      return [second, hint(t("Choose the documents to compare with."))];
    return [second, await question("keywords").then((found) => keyWords(found, by, theirs), failure)];
  },
};
