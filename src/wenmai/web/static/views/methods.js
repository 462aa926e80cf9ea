import { changed } from "../parts/address.js";
import { card } from "../parts/cards.js";
import { h, save } from "../parts/dom.js";
import { button, field, select } from "../parts/fields.js";
import { language, t } from "../parts/language.js";
import { state, toast } from "../parts/server.js";

const LANGUAGES = { en: "English", "zh-Hant": "繁體中文" };

/** @type {View} */
export default {
  lead: t("What a paper needs to say of this corpus: versions, seeds, word lists and counts."),
  controls: ({ count, submit }, values) => [
    field(t("Language"), select({ name: "language" }, values.get("language") ?? language, LANGUAGES)),
    count(t("Seed"), "seed", "0", 0),
    submit(),
  ],
  async results(values, question) {
    const lang = values.get("language") ?? language;
    const { text } = await question("methods", changed(values, { language: lang }));
    const copy = button(t("Copy"), () => navigator.clipboard.writeText(text).then(() => toast(t("Copied."))));
    const keep = button("TXT", () => save(text, `${state.name}-methods.txt`), { class: "save" });
    return card(t("Methods"), [copy, keep], h("div.prose", { lang }, text));
  },
};
