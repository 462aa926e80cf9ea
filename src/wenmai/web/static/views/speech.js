import { changed, here, refresh } from "../parts/address.js";
import { failure, hint, tabs } from "../parts/cards.js";
import { chart } from "../parts/chart.js";
import { h } from "../parts/dom.js";
import { button, field, fieldsOf, liveForm, submit } from "../parts/fields.js";
import { Batch, dropZone } from "../parts/files.js";
import { labelled, t } from "../parts/language.js";
import { cutShort, linked, questionSavers, wholeTable } from "../parts/table.js";

const MEASURES = {
  phonation_percent: { label: t("Phonation (%)") },
  fsp_hz: { label: t("First peak (Hz)") },
  mse_db: { label: t("Mean energy (dB)") },
  st_high_low_db: { label: t("Tilt (dB)") },
  hfe_db: { label: t("5–8 kHz (dB)") },
};
const DIFFERENCES = {
  pitch_st: { label: t("Pitch (semitones)") },
  glide_st: { label: t("Glide (semitones)") },
  loudness_db: { label: t("Loudness (dB)") },
  pause_seconds: { label: t("Pause (seconds)") },
};
const VOICES = { auto: t("Automatic"), adult: t("Adult"), child: t("Child"), infant: t("Infant") };
const [batch, model, player] = [new Batch(), new Batch(), h("audio", { controls: true })];
let settings = new URLSearchParams();

const asked = (changes = {}) => changed(settings, { batch: batch.id, ...changes });
const translated = (name) => ({ [name]: { cell: (row) => row[name] && t(row[name]) } });

function setting(...controls) {
  function apply(changes) {
    settings = changed(settings, changes);
    refresh();
  }
  const form = liveForm("form.row", apply, controls);
  for (const each of form.querySelectorAll("select")) each.setAttribute("data-key", each.name);
  return form;
}

async function contours(question) {
  const { files, file, figure } = await question("contours", asked());
  URL.revokeObjectURL(player.src);
  player.src = batch.files.has(file) ? URL.createObjectURL(batch.files.get(file).file) : "";
  figure.layout.dragmode = "zoom";
  const drawn = chart(file, "contours", figure, () => null, { tools: questionSavers("contours", asked()) });
  drawn.addEventListener("pointed", ({ detail }) => {
    player.currentTime = detail;
    // The browser may be unable to play this format.
    player.play().catch(() => {});
  });
  drawn.append(player, hint(t("Click a point to listen from there. Drag to zoom in, and double-click to zoom out.")));
  return [files.length > 1 && setting(fieldsOf(settings).choice(t("Recording"), "file", files)), drawn];
}

async function spectra(question) {
  const { figure, episodes, measures, t_tests, anova, ...found } = await question("spectra", asked());
  const drawn = chart(t("Long-time average spectra"), "spectra", figure, undefined, { table: found.spectra });
  const shown = { file: true, episode: true, ...translated("part"), seconds: true, ...MEASURES, problem: true };
  const caution = t("These are measurements, and diagnose nothing. Compare only recordings that were made alike.");
  return [
    drawn && [drawn, cutShort(figure.data.length, episodes)],
    wholeTable(t("Measures"), measures, "measures", shown, hint(caution)),
    t_tests && wholeTable(t("t tests between groups"), t_tests, "t-tests"),
    anova && wholeTable("ANOVA", anova, "anova"),
  ];
}

function scoreTables({ scores, words }) {
  const listen = ({ file }) => h("a", { href: here({ show: null }), onclick: () => settings.set("file", file) }, file);
  const shown = { ...linked(null, ...scores.columns), file: { cell: listen }, ...translated("basis") };
  const scale = t(
    "From 0 to 10, for the prosody of read English. Fluent native readers get about 8. It is more accurate with the text.",
  );
  const differences = { file: true, word: true, ...DIFFERENCES, length_ratio: true, difference: true };
  const title = t("Each word against the model reading");
  const compared = words?.rows.length > 0 && wholeTable(title, words, "word-differences", differences);
  return [wholeTable(t("Scores"), scores, "scores", shown, hint(scale)), compared];
}

async function scores(question) {
  function choose({ target }) {
    model.clear();
    model.add([...(target.files ?? [])].map((file) => [file.name, file])).then(refresh);
  }
  const { input } = fieldsOf(settings);
  const text = input(t("What the recordings say, in English"), "text", { "data-key": "text" }, "wide");
  const names = [...model.files.keys()];
  const chooser = names.length ? button(`${names} ×`, choose) : h("input", { type: "file", onchange: choose });
  const form = setting(text, field(t("Model reading"), chooser), submit(t("Give scores")));
  return [form, await question("scores", asked({ model: names.length > 0 && model.id })).then(scoreTables, failure)];
}

const SHOWN = { contours, spectra, scores };

/** @type {View} */
export default {
  standalone: true,
  lead: t("See the pitch, loudness and spectra of recordings, and score learners' English."),
  async results(values, question) {
    const name = Object.keys(SHOWN).find((each) => each === values.get("show")) ?? "contours";
    const formats = t("WAV, FLAC, Ogg, MP3 or AIFF, and perhaps a table of file, speaker and group.");
    const zone = dropZone(batch, t("Drop recordings here"), formats, refresh);
    if (!batch.files.size) return zone;
    const kinds = tabs(labelled(Object.keys(SHOWN)), (show) => here({ show }), name);
    const voice = setting(fieldsOf(settings).choice(t("Voice"), "voice", VOICES));
    return [zone, h("div.row.spread", kinds, voice), await SHOWN[name](question).catch(failure)];
  },
};
