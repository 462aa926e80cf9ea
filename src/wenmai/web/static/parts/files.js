// A place to drop files and folders.
import { hint } from "./cards.js";
import { fill, h } from "./dom.js";
import { button } from "./fields.js";
import { t } from "./language.js";
import { discard, state, upload } from "./server.js";

const NAMES_SHOWN = 6;
const newId = () => crypto.randomUUID().replaceAll("-", "");

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const found = [];
  // A folder's entries come a hundred at a time.
  for (;;) {
    const some = await new Promise((...ends) => reader.readEntries(...ends));
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.map(filesIn))));
  }
}

function droppedFiles(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry ? filesIn(entry) : file ? [[file.name, file]] : [];
}

/** Uploaded files. `id` names them to the server, and `files` has each one's name and File by its name there. */
export class Batch {
  id = newId();
  files = new Map();

  clear() {
    if (this.files.size) discard(this.id);
    [this.id, this.files] = [newId(), new Map()];
  }

  add(files) {
    return upload(this.id, files, (name, file, stored) => this.files.set(stored, { name, file }));
  }
}

/** Return the zone. `mayChange` can refuse, before the files are added to or cleared. */
export function dropZone(batch, title, formats, changed, mayChange = () => true) {
  const chosen = h("p.chosen");
  function list() {
    const names = [...batch.files.values()].map(({ name }) => name);
    const more = names.length > NAMES_SHOWN ? ` ${t("and {0} more", names.length - NAMES_SHOWN)}` : "";
    const clear = button(t("Clear"), () => change(() => batch.clear()), { class: "quiet" });
    fill(chosen, names.length > 0 && [names.slice(0, NAMES_SHOWN).join(", "), more, " ", clear]);
    zone.classList.toggle("filled", names.length > 0);
  }
  async function change(action) {
    if (!mayChange()) return;
    try {
      await action();
    } finally {
      list();
      changed();
    }
  }
  const take = (files) => files.length > 0 && change(() => batch.add(files));
  function picker(label, webkitdirectory = false) {
    function onchange({ target }) {
      take([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
      target.value = "";
    }
    const box = h("input", { type: "file", multiple: true, hidden: true, onchange, webkitdirectory });
    return [box, button(label, () => box.click())];
  }
  function hover(event) {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
  }
  async function ondrop(event) {
    hover(event);
    take((await Promise.all([...event.dataTransfer.items].map(droppedFiles))).flat());
  }
  const pickers = h("div.row", picker(t("Choose files")), picker(t("Choose a folder"), true));
  const limits = hint(formats, " ", t("Up to {0} MB a file. Nothing leaves this computer.", state.largest_file >> 20));
  const listeners = { ondragover: hover, ondragleave: hover, ondrop };
  const zone = h("div.drop", listeners, h("strong", title), pickers, limits, chosen);
  list();
  return zone;
}

// A file that misses the zone must not replace the page.
const keepPage = (event) => event.dataTransfer.types.includes("Files") && event.preventDefault();
for (const name of ["dragover", "drop"]) addEventListener(name, keepPage);
