import { card, nothing } from "../parts/cards.js";
import { t } from "../parts/language.js";
import { documentList } from "../parts/reader.js";
import { pager, questionSavers } from "../parts/table.js";

/** @type {View} */
export default {
  // Under another filter, a cluster or a period of this number would be a different one.
  unfiltered: (values) => values.has("set"),
  async results(values, question) {
    const { table } = await question("documents");
    const title = [values.get("label"), t("{0|document|documents}", table.total)].filter(Boolean).join(" · ");
    const list = documentList(table.rows, (row) => row.text, values.get("mark"));
    return table.total ? card(title, questionSavers("documents"), list, pager(table)) : nothing();
  },
};
