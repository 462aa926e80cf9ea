import { changed, here } from "../parts/address.js";
import { card, columns, failure, hint, nothing, notice, tabs } from "../parts/cards.js";
import { fill, h, marked, spanOf } from "../parts/dom.js";
import { button, checkbox, field, fieldsOf, form, submit, valuesOf } from "../parts/fields.js";
import { Batch, dropZone } from "../parts/files.js";
import { labelled, named, t } from "../parts/language.js";
import { ask, Cancelled, download } from "../parts/server.js";
import { savers } from "../parts/table.js";

// The fields that share each colour, by the first word of their names.
const SHADES = [
  /^(author|editor|translator|name)/,
  /^(year|phone)/,
  /^(title|address)/,
  /^(container|collection|hours)/,
  /^(volume|issue|page)/,
  /^(publisher|place)/,
  /^(doi|url|isbn)/,
  /./,
];
const TYPES = "article-journal book chapter paper-conference thesis report article-newspaper webpage document";
const [DOUBTFUL, AT_ONCE] = [0.55, 100];
const LOOKS = { auto: t("Automatic"), lines: t("One reference a line"), bibliography: t("Reference lists") };
const KINDS = {
  references: {
    legend: ["authors", "year", "title", "container", "pages", "publisher", "doi"],
    formats: { bibtex: "BibTeX", ris: "RIS", csl: "CSL-JSON", tei: "TEI", csv: "CSV", xlsx: "Excel" },
    accepted: t("PDF, Word, HTML, TEI or text."),
    counted: (size) => t("{0|reference|references}", size),
    options: ({ choice }) => choice(t("Look in"), "look", LOOKS, { notes: t("Footnotes"), prose: t("Running text") }),
  },
  places: {
    legend: ["name", "address", "phone", "hours"],
    accepted: t("Saved web pages, WARC, tables or text."),
    counted: (size) => t("{0|address|addresses}", size),
    options: ({ input, tick }) => [
      input(t("County, where an address has none"), "county"),
      tick(t("Merge repeats in the download"), "merge"),
    ],
  },
};
// Work in hand outlasts a visit to another view.
const desks = {};
const hasUnsaved = (desk) => desk.found && desk.isUnsaved;
addEventListener("beforeunload", (event) => Object.values(desks).some(hasUnsaved) && event.preventDefault());

const shade = (name) => `shade${SHADES.findIndex((names) => names.test(name))}`;
const isPeople = (name) => name === "authors" || name === "editors";

/** Return the parser's own spans, and for a field that has none or was corrected, its text where it stands. */
function spansOf(row, names, edits = {}) {
  const style = (name) => [shade(name), named(name)];
  function sought([name, value]) {
    // A phone number is given in a normal form, so only its digits are sought.
    const digits = name === "phone" && row.text.match(value.match(/\d/g)?.join("\\D{0,3}"))?.[0];
    const pieces = name === "type" ? [] : isPeople(name) ? value.split(/[;,]/) : [digits || value];
    return pieces.flatMap((piece) => spanOf(row.text, piece.trim(), ...style(name)));
  }
  const renamed = ({ field, ...span }) => ({ ...span, name: names[field.split(".")[0]] ?? field.split(".")[0] });
  const parsed = (row.fields?.map(renamed) ?? []).filter(({ name }) => name !== "type" && !(name in edits));
  const found = Object.entries(row.fields ? edits : { ...row.values, ...edits }).flatMap(sought);
  return [...parsed.map(({ name, start, end }) => [start, end, ...style(name)]), ...found];
}

function editor(values, oninput) {
  const { choice, input } = fieldsOf(new URLSearchParams(values));
  function control(name) {
    if (name === "type") return choice(named(name), name, labelled([...TYPES.split(" "), values.type]));
    const placeholder = isPeople(name) && t("Family, Given; Family, Given");
    return input(named(name), name, { placeholder }, /^(authors|title|container|address)$/.test(name) ? "long" : "");
  }
  return h("div.fields", { oninput }, Object.keys(values).map(control));
}

function record(row, number, desk) {
  const [text, holder] = [h("p.marked"), h("div")];
  const paint = () => fill(text, marked(row.text, spansOf(row, desk.found.names, desk.edits[number])));
  function edit({ target }) {
    desk.edits[number] = { ...desk.edits[number], [target.name]: target.value };
    desk.isUnsaved = true;
    paint();
  }
  function toggle() {
    fill(holder, !holder.firstChild && editor({ ...row.values, ...desk.edits[number] }, edit));
    opener.ariaExpanded = String(holder.hasChildNodes());
  }
  function choose() {
    desk.removed[keep.checked ? "delete" : "add"](number);
    desk.isUnsaved = true;
  }
  const opener = button(t("Edit"), toggle, { class: "quiet", "aria-expanded": "false" });
  const title = t("Keep in the download");
  const keep = checkbox(!desk.removed.has(number), choose, { "aria-label": title, title });
  const about = [row.source, row.normalized, row.refers_to && t("Refers to {0}", row.refers_to)].filter(Boolean);
  const doubt = row.confidence < DOUBTFUL && h("span.badge.doubt", t("Check this"));
  return h("li", keep, h("div", paint(), h("small", doubt, about.join(" · ")), holder), opener);
}

function findings(name, desk, options) {
  const [kind, { rows }, items] = [KINDS[name], desk.found.table, h("ol.records")];
  if (!rows.length) return nothing();
  async function saveAs(format) {
    const asked = changed(desk.asked, { download: format, merge: valuesOf(options).merge });
    await download(name, asked, { edits: desk.edits, removed: [...desk.removed] });
    desk.isUnsaved = false;
  }
  const more = button(t("Show more"), () => {
    const first = items.children.length;
    items.append(...rows.slice(first, first + AT_ONCE).map((row, index) => record(row, first + index, desk)));
    more.hidden = items.children.length === rows.length;
  });
  more.click();
  const legend = kind.legend.map((each) => h("span", { class: shade(each) }, named(each)));
  const listed = card(kind.counted(rows.length), savers(saveAs, kind.formats), h("p.legend", legend), items, more);
  return [desk.found.notes.map(notice), listed];
}

/** @type {View} */
export default {
  standalone: true,
  lead: t("Turn references, or the places in web pages, into records that you can correct and download."),
  results(values) {
    const name = values.get("kind") === "places" ? "places" : "references";
    desks[name] ??= { files: new Batch(), pasted: new Batch(), text: "", asked: new URLSearchParams() };
    const [desk, output] = [desks[name], h("div.stack")];
    const oninput = ({ target }) => Object.assign(desk, { text: target.value, usesFiles: false });
    const mayDiscard = () => !hasUnsaved(desk) || confirm(t("Extracting again discards your corrections. Go on?"));
    function clear(error) {
      desk.found = null;
      fill(output, error && !(error instanceof Cancelled) && failure(error));
    }

    async function read(usesFiles) {
      desk.usesFiles = usesFiles;
      if (!usesFiles) {
        if (!desk.text.trim()) return fill(output, hint(t("Paste some text, or choose files.")));
        const isPage = name === "places" && /^\s*<[!a-z].*<\//is.test(desk.text);
        desk.pasted.clear();
        await desk.pasted.add([[isPage ? "pasted.html" : "pasted.txt", new Blob(["\ufeff", desk.text])]]);
      }
      const asked = changed("", { ...valuesOf(options), batch: (usesFiles ? desk.files : desk.pasted).id });
      Object.assign(desk, { found: await ask(name, asked), asked, edits: {}, removed: new Set(), isUnsaved: false });
      fill(output, findings(name, desk, options));
    }

    const extract = (usesFiles) => read(usesFiles).catch(clear);
    const hasFiles = () => desk.files.files.size > 0;
    // Of pasted text and files, whichever came last is read.
    const send = () => mayDiscard() && extract(hasFiles() && (desk.usesFiles || !desk.text.trim()));
    const options = form("form.row", send, KINDS[name].options(fieldsOf(desk.asked)), submit(t("Extract")));
    const dropped = () => (hasFiles() ? extract(true) : desk.asked.get("batch") !== desk.pasted.id && clear());
    const paste = field(t("Paste text"), h("textarea", { rows: 5, oninput }, desk.text));
    const zone = dropZone(desk.files, t("Or drop files here"), KINDS[name].accepted, dropped, mayDiscard);
    const kinds = tabs(labelled(Object.keys(KINDS)), (kind) => here({ kind }), name);
    fill(output, desk.found && findings(name, desk, options));
    return [kinds, card(null, null, columns(paste, zone), options), output];
  },
};
