// The frame: the menu, and drawing the view that the URL names.
import { current, go, here, refresh, to } from "./parts/address.js";
import { failure, link, nothing, notice } from "./parts/cards.js";
import { fill, h, isComposing, refocus } from "./parts/dom.js";
import { button, fieldsOf, liveForm } from "./parts/fields.js";
import { filterBar } from "./parts/filter.js";
import { language, named, setLanguage, t } from "./parts/language.js";
import { openDrawer } from "./parts/reader.js";
import { activity, ask, Cancelled, latest, loadState, state } from "./parts/server.js";

const TOOLS = ["write", "extract", "speech"];
const EXPLORE = "overview search concordance words keywords collocations phrases clusters topics codes".split(" ");
const STUDY = ["fix", "stance", "methods"];
const MENU = { "": ["start"], [t("Explore")]: EXPLORE, [t("Study")]: STUDY, [t("Tools")]: TOOLS };

const menu = h("nav.menu", { "aria-label": t("Views") });
const [heading, filter, results] = [h("header.heading"), h("div"), h("div.results")];
const controls = liveForm("form.controls", (changes) => go(here(changes), true));
const main = h("main", { tabindex: -1 }, heading, filter, controls, results);
const firstField = () => /** @type {HTMLInputElement | null} */ (controls.querySelector("input[data-first]"));

function drawMenu(name) {
  function item(view) {
    const isIdle = !state.documents && view !== "start" && !TOOLS.includes(view);
    const marks = { "data-key": `menu-${view}`, "aria-current": view === name && "page", class: isIdle && "idle" };
    return h("a", { href: to(view), ...marks }, named(view));
  }
  const brand = h("div.brand", h("span", { lang: "zh-Hant" }, "文脈"), " wenmai");
  const items = Object.entries(MENU).map(([title, views]) => [title && h("h2", title), views.map(item)]);
  const [other, lang] = language === "en" ? ["繁體中文", "zh-Hant"] : ["English", "en"];
  const translate = button(other, () => setLanguage(lang), { class: "language", lang });
  fill(menu, brand, h("div.corpus", { title: state.path }, state.name), items, translate);
}

/** @param {View} view */
async function resultsOf(view, signal) {
  const notes = new Set();
  async function question(name, values = current()) {
    const answer = await ask(name, values, { signal });
    for (const note of answer.notes) notes.add(note);
    return answer;
  }
  try {
    const shown = await view.results(current(), question);
    return [[...notes].map(notice), shown];
  } catch (error) {
    return error instanceof Cancelled ? nothing([error.message, " ", button(t("Try again"), refresh)]) : failure(error);
  }
}

const draw = latest(async (signal, resultsOnly) => {
  const name = location.pathname.slice(1);
  const key = document.activeElement?.getAttribute("data-key");
  const restoreFocus = () => document.activeElement === document.body && refocus(key);
  results.setAttribute("aria-busy", "true");
  /** @type {[{default: View}, unknown]} */
  const [{ default: view }] = await Promise.all([import(`./views/${name}.js`), loadState()]);
  if (signal.aborted) return;
  const isReady = view.standalone || state.documents > 0;
  drawMenu(name);
  fill(filter, isReady && !view.standalone && !view.unfiltered?.(current()) && filterBar());
  if (!resultsOnly) {
    document.querySelector("dialog")?.close();
    activity.querySelector(".toast[role=alert]")?.remove();
    document.title = `${named(name)} · ${state.name} · wenmai`;
    fill(heading, h("h1", named(name)), h("p", view.lead));
    fill(controls, isReady && view.controls?.(fieldsOf(current()), current()));
    fill(results);
    scrollTo(0, 0);
    const first = firstField();
    (first && !first.value ? first : main).focus({ preventScroll: true });
  }
  restoreFocus();
  const none = nothing([t("There is no corpus yet."), " ", link("/start", t("Add files"))]);
  const shown = isReady ? await resultsOf(view, signal) : none;
  if (signal.aborted) return;
  fill(results, shown).setAttribute("aria-busy", "false");
  restoreFocus();
  if (key === "next" || key === "previous") results.querySelector(".pager")?.closest(".card")?.scrollIntoView();
});

addEventListener("click", (event) => {
  const anchor = event.target instanceof Element && event.target.closest("a[href^='/']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const url = new URL(anchor.getAttribute("href") ?? "", location.href);
  if (url.pathname === "/document" && !anchor.matches(".own")) openDrawer(url.searchParams, refresh);
  else go(url.pathname + url.search);
});
addEventListener("keydown", (event) => {
  const isIn = (selector) => event.target instanceof Element && event.target.matches(selector);
  // The Enter that picks an input method's candidate must not send the form.
  if (event.key === "Enter" && !event.isComposing && isComposing(event) && isIn("input")) event.preventDefault();
  if (event.key === "/" && !isIn("input, textarea, select") && firstField()) {
    event.preventDefault();
    firstField()?.select();
  }
});
addEventListener("moved", (event) => draw(event instanceof CustomEvent && event.detail.resultsOnly));
addEventListener("popstate", () => draw(false));

document.documentElement.lang = language;
const skip = button(t("Skip to the content"), () => main.focus(), { class: "skip" });
document.body.append(skip, menu, main, activity);
if (location.pathname === "/") {
  await loadState();
  history.replaceState(null, "", state.documents ? "/overview" : "/start");
}
await draw(false);
