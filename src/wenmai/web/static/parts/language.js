// The interface's language. English is written in the code, and looked up for Traditional Chinese.

const preferred = navigator.language.startsWith("zh") ? "zh-Hant" : "en";
export const language = localStorage.getItem("language") ?? preferred;
const translations = language === "zh-Hant" ? await (await fetch("/static/zh-Hant.json")).json() : {};
const wording = new Map(Object.entries(translations));

export function setLanguage(chosen) {
  localStorage.setItem("language", chosen);
  location.reload();
}

/** Return the decimals that suit a column of numbers. */
export function decimals(values) {
  const largest = Math.max(...values.map(Math.abs));
  return values.every(Number.isInteger) ? 0 : largest >= 100 ? 1 : largest > 1 ? 2 : 3;
}

export function figure(value, digits = decimals([value])) {
  if (typeof value !== "number") return Array.isArray(value) ? value.join(", ") : (value ?? "");
  if (value && Math.abs(value) < 0.001 && digits === 3) return value.toExponential(1);
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export const percent = (share) => (share == null ? "" : `${(100 * share).toFixed(1)}%`);

/** Translate a phrase. `{0}` and so on stand for the values. `{0|hit|hits}` is a number with its noun. */
export function t(english, ...values) {
  return (wording.get(english) ?? english).replace(/\{(\d)(?:\|(.*?)\|(.*?))?\}/g, (_, n, one, many) =>
    one ? `${figure(values[n])} ${values[n] === 1 ? one : many}` : figure(values[n]),
  );
}

// The names whose own words would not do as labels.
const SYMBOLS = { log_dice: "logDice", mi: "MI", chi_square: "χ²", p: "p", cramers_v: "Cramér's V" };
const VIEWS = { keywords: t("Key words"), fix: t("Fix words"), methods: t("Methods note") };
export const SIDES = { favor: t("For"), against: t("Against"), none: t("Neither") };
const LABELS = { ...SYMBOLS, ...VIEWS, ...SIDES, t_score: t("t-score"), doi: "DOI", url: "URL", isbn: "ISBN" };

/** Return the label for one of the library's names, such as `per_million`. */
export const named = (name) =>
  LABELS[name.replaceAll(" ", "_")] ?? t(name.charAt(0).toUpperCase() + name.slice(1).replaceAll(/[_-]/g, " "));

/** Return these names with their labels, as the options of a menu. */
export const labelled = (names, label = named) => Object.fromEntries(names.map((name) => [name, label(name)]));
