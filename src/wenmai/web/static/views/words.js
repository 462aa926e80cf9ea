import { linesOf } from "../parts/address.js";
import { beside } from "../parts/cards.js";
import { chart } from "../parts/chart.js";
import { t } from "../parts/language.js";
import { linked, pagedTable } from "../parts/table.js";

/** @type {View} */
export default {
  lead: t("How often each word is used, and how evenly."),
  controls: ({ query, submit, tick }) => [
    query(t("Words containing"), "like"),
    submit(),
    tick(t("With function words and numbers"), "all"),
  ],
  async results(_, question) {
    const { table, figure } = await question("words");
    const href = (row) => linesOf(row.word);
    const listed = pagedTable(t("{0|word|words}", table.total), "words", table, linked(href, ...table.columns));
    return beside(listed, chart(t("The most frequent"), "words", figure, href));
  },
};
