// The boxes that results stand in.
import { h } from "./dom.js";
import { t } from "./language.js";

export const card = (title, tools, ...content) =>
  h("section.card", (title || tools) && h("header", h("h2", title), h("div.tools", tools)), content);

export const link = (href, ...content) => h("a", { href }, content);
export const columns = (...cards) => h("div.columns", cards);
export const beside = (wide, ...narrow) => h("div.beside", wide, h("div.stack", narrow));
export const hint = (...text) => h("p.hint", text);
export const notice = (text) => h("p.notice", text);
export const failure = (error) => h("p.failure", { role: "alert" }, error.message ?? error);
export const nothing = (text = t("Nothing was found.")) => h("p.nothing", text);

/** Return a tab for each pair of a name and its title. */
export function tabs(titles, hrefOf, current) {
  const tab = ([name, title]) => h("a", { href: hrefOf(name), "aria-current": name === current && "page" }, title);
  return h("nav.tabs", Object.entries(titles).map(tab));
}

export const fact = (label, value, href = "") =>
  h(href ? "a" : "div", { href: href || null }, h("strong", value), h("span", label));
