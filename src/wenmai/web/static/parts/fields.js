// Buttons, labelled fields and their forms.
import { h } from "./dom.js";
import { t } from "./language.js";

export const button = (label, onclick, extra = {}) => h("button", { type: "button", onclick, ...extra }, label);
export const submit = (label = t("Show"), extra = {}) => h("button.primary", { type: "submit", ...extra }, label);
export const field = (label, control, kind = "") => h("label", { class: `field ${kind}` }, h("span", label), control);
export const checkbox = (checked, onchange, extra = {}) =>
  h("input", { type: "checkbox", checked, onchange, ...extra });

/** Return a menu. Each group of options is a list of values, or an object that gives each value's wording. */
export function select(attributes, chosen, ...groups) {
  const pairs = groups.flatMap((each) => (Array.isArray(each) ? each.map((v) => [v, v]) : Object.entries(each)));
  const options = pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", attributes, options);
}

/** Return the makers of fields that start with these values. */
export function fieldsOf(values) {
  const input = (label, name, extra = {}, kind = "") =>
    field(label, h("input", { name, value: values.get(name), autocomplete: "off", ...extra }), kind);
  return {
    input,
    submit,
    query: (label, name = "q", placeholder = "") =>
      input(label, name, { type: "search", placeholder, "data-first": true }, "wide"),
    count: (label, name, placeholder, min, max = 999999) =>
      input(label, name, { type: "number", min, max, placeholder }, "narrow"),
    choice: (label, name, ...groups) => field(label, select({ name }, values.get(name), ...groups)),
    tick: (label, name) => h("label.tick", checkbox(values.has(name), null, { name, value: 1 }), label),
  };
}

/** Return a form that is sent to `send(values)`, where an empty or unticked field has an empty value. */
export function form(tag, send, ...children) {
  const element = /** @type {HTMLFormElement} */ (h(tag, children));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    send(valuesOf(element));
  });
  return element;
}

/** Return a form that is also sent as soon as a menu or a tick changes. */
export function liveForm(tag, send, ...children) {
  const element = form(tag, send, children);
  const isChoice = (target) => target.matches("select, [type=checkbox]");
  element.addEventListener("change", ({ target }) => isChoice(target) && element.requestSubmit());
  return element;
}

export function valuesOf(form) {
  const blanks = [...form.elements].filter(({ name }) => name).map(({ name }) => [name, ""]);
  return Object.fromEntries([...blanks, ...new FormData(form)]);
}
