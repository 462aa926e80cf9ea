// The draft is typed into a plain text area, so that undo and input methods work as anywhere.
// Its colours are on a copy that lies behind it.
import { beside, card, hint } from "../parts/cards.js";
import { codePoints, fill, h, isComposing, marked, save } from "../parts/dom.js";
import { button, fieldsOf, valuesOf } from "../parts/fields.js";
import { figure, t } from "../parts/language.js";
import { ask, Cancelled, latest } from "../parts/server.js";

const MOVES = { BKG: t("Background"), OWN: t("This work"), DIS: t("Discussion"), TEX: t("Outline") };
const SHADES = { BKG: "shade0", OWN: "shade2", DIS: "shade1", TEX: "shade5" };
const FIELDS = { "computer-science": t("Computer science"), "life-science": t("Life science") };
const [CONTEXT, TYPING_PAUSE, SELECTING_PAUSE, READING_PAUSE] = [4000, 60, 250, 500];

const counted = ({ text, count }) => [h("span", text), h("small", figure(count))];
const explainIn = (output) => (error) => !(error instanceof Cancelled) && fill(output, hint(error.message));

function insert(box, start, end, text) {
  box.focus();
  box.setSelectionRange(start, end);
  // Unlike setRangeText, this can be undone.
  document.execCommand("insertText", false, text);
}

function belowCaret(copy, offset) {
  const [walker, range] = [document.createTreeWalker(copy, NodeFilter.SHOW_TEXT), new Range()];
  const length = () => walker.currentNode.textContent?.length ?? 0;
  while (walker.nextNode() && offset >= length()) offset -= length();
  range.setStart(walker.currentNode, offset);
  range.setEnd(walker.currentNode, offset + 1);
  const [place, frame] = [range.getBoundingClientRect(), copy.getBoundingClientRect()];
  const left = Math.max(0, Math.min(place.left - frame.left, frame.width - 340));
  return { left: `${left}px`, top: `${place.bottom - frame.top + 4}px` };
}

function suggesting(box, copy, send) {
  const list = h("ul.suggestions", { id: "suggestions", role: "listbox", "aria-label": t("Suggestions") });
  list.hidden = true;
  let found = [];
  let [active, isPicked] = [0, false];
  function close() {
    offer.stop();
    list.hidden = true;
    box.removeAttribute("aria-activedescendant");
  }
  function accept(event, { text, replaces }) {
    event.preventDefault();
    const before = box.value.slice(0, box.selectionStart - replaces.length);
    const isClosing = /^[,.;:)?!%]/.test(text);
    const start = (isClosing ? before.replace(/ +$/, "") : before).length;
    insert(box, start, box.selectionEnd, `${isClosing || /(^|[\s(-])$/.test(before) ? "" : " "}${text} `);
  }
  function item(each, index) {
    const role = { id: `suggestion${index}`, role: "option", "aria-selected": String(index === active) };
    return h("li", { ...role, onmousedown: (event) => accept(event, each) }, counted(each));
  }
  function show() {
    fill(list, found.map(item)).hidden = !found.length;
    Object.assign(list.style, belowCaret(copy, box.selectionStart));
    box.setAttribute("aria-activedescendant", `suggestion${active}`);
  }
  const offer = latest(async (signal) => {
    const before = Array.from(box.value.slice(0, box.selectionStart).slice(-2 * CONTEXT));
    const text = before.slice(-CONTEXT).join("");
    if (/\p{Script=Han}\s*$/u.test(text) || /^\w/.test(box.value.slice(box.selectionEnd))) return;
    [found, active, isPicked] = [(await send("suggestions", text, signal)).found, 0, false];
    show();
  }, TYPING_PAUSE);
  box.addEventListener("keydown", (event) => {
    if (isComposing(event) || event.shiftKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (list.hidden || !(step || event.key === "Tab" || (event.key === "Enter" && isPicked))) return close();
    if (!step) return accept(event, found[active]);
    event.preventDefault();
    [active, isPicked] = [(active + step + found.length) % found.length, true];
    show();
  });
  for (const name of ["input", "blur", "mousedown", "compositionstart"]) box.addEventListener(name, close);
  box.addEventListener("input", (event) => event.isComposing || offer());
  box.addEventListener("select", () => box.selectionStart < box.selectionEnd && close());
  return { list, offer };
}

function checking(box, send) {
  const usage = hint(t("Select two to five words to see how often papers use them, and what they use instead."));
  const output = h("div.checked", { "aria-live": "polite" }, usage);
  async function check(signal) {
    const selected = box.value.slice(box.selectionStart, box.selectionEnd);
    const [text, start] = [selected.trim(), box.selectionStart + selected.length - selected.trimStart().length];
    if (!/\s/.test(text)) return fill(output, usage);
    const [own, ...others] = (await send("check", text, signal)).found;
    const replace = (other) => box.value.startsWith(text, start) && insert(box, start, start + text.length, other);
    const offers = others.map((each) => button(counted(each), () => replace(each.text)));
    const head = h("p", h("strong", own.text), " ", h("small", t("{0|use|uses}", own.count)));
    fill(output, head, offers.length ? offers : hint(t("No close phrase is commoner.")));
  }
  const later = latest((signal) => check(signal).catch(explainIn(output)), SELECTING_PAUSE);
  for (const name of ["select", "input"]) box.addEventListener(name, later);
  return output;
}

function colouring(box, copy, send) {
  const shares = h("div.shares");
  let sentences = [];
  let judged = "";
  // Until the draft is read again, the sentences before the first change keep their colours.
  function paint() {
    let same = 0;
    while (same < judged.length && judged[same] === box.value[same]) same += 1;
    const edge = codePoints(judged.slice(0, same));
    const spans = sentences.map(({ start, end, move }) => [Math.min(start, edge), Math.min(end, edge), SHADES[move]]);
    fill(copy, marked(box.value, spans), "\u200b");
  }
  function share(row) {
    const [own, low, high] = [row.share, row.low, row.high].map((each) => Math.round(100 * each));
    const figures = h("span", h("strong", `${own}% `), h("small", t("usually {0}–{1}%", low, high)));
    return h("p", { class: SHADES[row.move] }, h("span", MOVES[row.move]), figures);
  }
  async function judge(signal, text = box.value) {
    if (!/[a-z]{2}/i.test(text))
      return fill(shares, hint(t("Each sentence takes the colour of its move as you write.")));
    const found = await send("moves", text, signal);
    [judged, sentences] = [text, found.sentences.rows];
    paint();
    fill(shares, found.balance.rows.map(share));
  }
  const read = latest((signal) => judge(signal).catch(explainIn(shares)), READING_PAUSE);
  for (const update of [paint, read]) {
    box.addEventListener("input", update);
    update();
  }
  return { shares, read };
}

/** @type {View} */
export default {
  standalone: true,
  lead: t("Draft an introduction in English, with phrases that published papers use."),
  results() {
    const roles = { "aria-label": t("Draft"), "aria-autocomplete": "list", "aria-controls": "suggestions" };
    const box = h("textarea", { lang: "en", placeholder: "In this paper", ...roles }, localStorage.getItem("draft"));
    box.addEventListener("input", () => localStorage.setItem("draft", box.value));
    const copy = h("div.copy", { lang: "en", "aria-hidden": "true" });
    const radio = ([value, name]) =>
      h("label", { class: SHADES[value] }, h("input", { type: "radio", name: "move", value, checked: !value }), name);
    const radios = Object.entries({ "": t("Any move"), ...MOVES }).map(radio);
    // A move that is chosen with the mouse shows its phrases at once. Arrow keys stay in the group.
    const onclick = (event) => event.detail && event.target.closest("label") && setTimeout(resume);
    const moves = h("fieldset.moves", { onclick }, h("legend", t("Suggest phrases for")), radios);
    const fields = fieldsOf(new URLSearchParams()).choice(t("Field"), "field", FIELDS);
    const settings = h("form.row", moves, fields);
    const send = (name, text, signal) => ask(name, valuesOf(settings), { signal, body: { text } });
    const [{ shares, read }, { list, offer }] = [colouring(box, copy, send), suggesting(box, copy, send)];
    fields.addEventListener("change", read);
    function resume() {
      box.focus();
      offer();
    }
    const keep = button("TXT", () => save(box.value, "draft.txt"), { class: "save" });
    const keys = t("↓ and ↑ choose a suggestion, Tab takes it, and Esc closes the list. This browser keeps the draft.");
    const draft = card(t("Draft"), keep, h("div.draft", copy, box, list), hint(keys));
    const checked = card(t("Check a phrase"), null, checking(box, send));
    return [settings, beside(draft, checked, card(t("Sentences by move"), null, shares))];
  },
};
