"""Speech: pitch and spectra beside Praat, groups beside the noise control, and the scorer."""

import shutil
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import parselmouth
import soundfile
from parselmouth.praat import call

from benchmarks.common import WENMAI, process_cost, run_parts, seconds, show
from recipes.prosody import learners, unpacked
from wenmai import speech
from wenmai.learn.validation import assign_folds, cross_validate
from wenmai.speech.contours import Voice, measure_contours
from wenmai.speech.layers import LAYER_FEATURES
from wenmai.speech.pitch import track_pitch
from wenmai.speech.scorer import ProsodyScorer
from wenmai.speech.sound import Sound, read_sound

GROUPS = ("l1_english", "l2_english", "mandarin")
STEP, FLOOR, CEILING = 0.005, 50, 500
TUNED_SENTENCES = 15
SEEDS = range(5)
PRAAT_SCRIPT = f"""
import sys, pathlib, numpy, parselmouth
for path in sorted(pathlib.Path(sys.argv[1]).glob("*.flac")):
    sound = parselmouth.Sound(str(path))
    pitch = sound.to_pitch_ac({STEP}, {FLOOR}, pitch_ceiling={CEILING})
    level = sound.to_intensity(time_step={STEP})
    loudness = numpy.interp(pitch.xs(), level.xs(), level.values[0])
    rows = zip(pitch.xs().tolist(), pitch.selected_array["frequency"].tolist(), loudness.tolist())
    sys.stdout.writelines(f"{{path.name}},{{t:.3f}},{{f:.2f}},{{db:.2f}}\\n" for t, f, db in rows)
"""


def in_praat(sound):
    return parselmouth.Sound(sound.samples.astype(float), sound.rate)


def praat_pitch(sound):
    return sound.to_pitch_ac(STEP, FLOOR, pitch_ceiling=CEILING)


def nearest(values, first, count):
    """The frames nearest to the reference's, which are 15 ms apart."""
    frames = np.rint((np.arange(count) * 0.015 - first) / STEP).astype(int)
    return np.nan_to_num(values[frames.clip(0, len(values) - 1)])


def pitch_errors(found, right):
    both = (found > 0) & (right > 0)
    off = np.abs(found[both] / right[both] - 1)
    voicing = np.mean((found > 0) != (right > 0))
    return {"gross": np.mean(off > 0.2), "voicing": voicing, "fine": off[off <= 0.2].mean()}


def pitch(data):
    tables = []
    with unpacked(data, "pitch_fda") as folder:
        for path in sorted(folder.glob("*/*.flac")):
            sound, right = read_sound(path), np.loadtxt(path.with_suffix(".f0ref"))
            peer = praat_pitch(in_praat(sound))
            columns = {
                "ours": nearest(track_pitch(sound, FLOOR, CEILING, STEP), 0, len(right)),
                "default": nearest(measure_contours(sound, Voice(), STEP).f0, 0, len(right)),
                "praat": nearest(peer.selected_array["frequency"], peer.x1, len(right)),
            }
            tables.append(pd.DataFrame(columns).assign(right=right, sentence=int(path.stem[2:])))
    frames = pd.concat(tables)
    parts = {"sentences 16-50": frames[frames.sentence > TUNED_SENTENCES], "all 50": frames}
    for name, part in parts.items():
        errors = {who: pitch_errors(part[who], part.right) for who in ("ours", "default", "praat")}
        for kind, ours in errors["ours"].items():
            peers = {"default range": errors["default"][kind], "Praat": errors["praat"][kind]}
            show(
                f"FDA {name}: {kind} errors",
                100 * ours,
                "%",
                **{k: 100 * v for k, v in peers.items()},
            )


def speed(data):
    with unpacked(data, "pitch_fda") as folder:
        short = [read_sound(path) for path in sorted(folder.glob("pitch_fda/*.flac"))]
        joined = np.concatenate([sound.samples for sound in short])
        cases = {
            "100 files, 332 s": short,
            "one file, 332 s": [Sound(joined, 16_000)],
            "one file, 60 s at 48 kHz": [Sound(np.repeat(joined[: 60 * 16_000], 3), 48_000)],
        }
        for name, sounds in cases.items():
            peers = list(map(in_praat, sounds))
            ours = seconds(lambda s=sounds: [track_pitch(x, FLOOR, CEILING, STEP) for x in s])
            theirs = seconds(lambda peers=peers: list(map(praat_pitch, peers)), 2)
            show(f"pitch, {name}", ours, "s", Praat=theirs, times=theirs / ours)


def commands(data):
    """Whole processes, from the start to the last row."""
    with unpacked(data, "pitch_fda", "cry", *GROUPS) as folder:
        (folder / "one").mkdir()
        one = shutil.copy(folder / "pitch_fda" / "rl001.flac", folder / "one")

        def cost(*arguments):
            return process_cost(WENMAI, "speech", *arguments, "--format", "csv")[0]

        for name, place in (("one short file", "one"), ("100 files", "pitch_fda")):
            ours = cost("pitch", folder / place, "--floor", FLOOR, "--ceiling", CEILING)
            theirs, _ = process_cost(sys.executable, "-c", PRAAT_SCRIPT, folder / place)
            show(f"`speech pitch`, {name}", ours, "s", Parselmouth=theirs)
        show("`speech ltas`, 120 cries", cost("ltas", folder / "cry"), "s")
        show(
            "`speech score`, one file",
            cost("score", one, "--text", "Where can I park my car?"),
            "s",
        )
        sheets = [f"--metadata={folder / name / 'manifest.csv'}" for name in GROUPS]
        show(
            "`speech compare`, 877 files",
            cost("compare", *(folder / name for name in GROUPS), *sheets),
            "s",
        )


def spectra(data):
    bands = {"low_db": (0, 1000), "middle_db": (1000, 5000), "hfe_db": (5000, 8000)}
    bands["mse_db"] = (0, 8000)
    with unpacked(data, "cry", "reference") as folder:
        rows = speech.long_time_spectra(folder, keep_silence=True).measures.query("part == 'whole'")
        peers = [call(in_praat(read_sound(folder / name)), "To Ltas", 50) for name in rows.file]
    for name, band in bands.items():
        apart = np.abs(rows[name] - [call(peer, "Get mean", *band, "energy") for peer in peers])
        show(
            f"{band[0]}-{band[1]} Hz, most apart from Praat",
            apart.max(),
            "dB",
            median=apart.median(),
        )


def held_out(manifest):
    """Every third speaker of each group, who had no part in the choice of features and models."""
    place = manifest.groupby("group").speaker.transform(lambda names: pd.factorize(names, True)[0])
    return (place % 3 == 2).to_numpy()


def groups(data):
    with unpacked(data, *GROUPS) as folder:
        recordings = speech.Recordings(folder, sorted(folder.glob("*/manifest.csv")))
        first = speech.compare_groups(recordings)
    runs = [replace(first, seed=seed).predictions for seed in SEEDS]
    hits = pd.concat(run.iloc[:, -4:].eq(run.group, axis=0) for run in runs)
    unseen = hits[np.tile(held_out(runs[0]), len(runs))]
    for name in hits:
        by_seed = 100 * hits[name].to_numpy().reshape(len(runs), -1).mean(axis=1)
        spread = {
            "least": by_seed.min(),
            "most": by_seed.max(),
            "held out": 100 * unseen[name].mean(),
        }
        show(f"three groups: {name}", by_seed.mean(), "%", **spread)
    published = replace(first.prosody, features=first.prosody.features[LAYER_FEATURES])
    alone = replace(first, prosody=published).accuracy.set_index("classifier")
    show("svm on the 200 features alone, seed 0", 100 * alone.accuracy["svm"], "%")


def score(data):
    manifest, features, experts = learners(data)
    right, unseen = experts.mean(axis=1), held_out(manifest)
    textless = [{k: v for k, v in row.items() if not k.startswith("reading_")} for row in features]

    def predict(train, test):
        scorer = ProsodyScorer.train([features[number] for number in train], right[train])
        return [scorer.predict([textless[number], features[number]]) for number in test]

    folds = [assign_folds(manifest.group, 5, seed, manifest.speaker) for seed in SEEDS]
    runs = np.array([cross_validate(predict, each) for each in folds])
    others = (experts.sum(axis=1, keepdims=True) - experts) / (experts.shape[1] - 1)
    expert = np.mean([np.corrcoef(pair)[0, 1] for pair in zip(experts.T, others.T, strict=True)])
    for name, found in zip(("sound alone", "with the text"), runs.transpose(2, 0, 1), strict=True):
        whole, part = (
            np.mean([np.corrcoef(run[rows], right[rows])[0, 1] for run in found])
            for rows in (slice(None), unseen)
        )
        peers = {"held out": part, "one expert": expert, "mean error": np.abs(found - right).mean()}
        show(f"prosody score, {name}: r", whole, **peers)
    with unpacked(data, "l1_english") as folder:
        natives = speech.score_readings(folder).scores.score
    show("native readers' median score, sound alone", natives.median(), learners=np.median(right))


def changed(sound, word, kind):
    """A copy in which one word is 4 semitones higher, 1.6 times as long, or 8 dB louder."""
    peer = in_praat(sound)
    if kind == "loudness":
        peer.values[0, round(word.start * sound.rate) : round(word.end * sound.rate)] *= 2.5
        return peer.values[0] / 2.5
    manipulation = call(peer, "To Manipulation", 0.01, 65, 500)
    if kind == "pitch":
        tier = call(manipulation, "Extract pitch tier")
        call(tier, "Multiply frequencies", word.start, word.end, 2 ** (4 / 12))
        call([tier, manipulation], "Replace pitch tier")
    else:
        tier = call(manipulation, "Extract duration tier")
        for time, rate in (
            (word.start, 1),
            (word.start + 1e-3, 1.6),
            (word.end - 1e-3, 1.6),
            (word.end, 1),
        ):
            call(tier, "Add point", time, rate)
        call([tier, manipulation], "Replace duration tier")
    return call(manipulation, "Get resynthesis (overlap-add)").values[0]


def words(data):
    """Known changes to the longest word of a reading, made with Praat, should be named."""
    results = {kind: [] for kind in ("pitch", "length", "loudness")}
    with unpacked(data, "l1_english") as folder:
        manifest = pd.read_csv(folder / "l1_english" / "manifest.csv")
        for row in manifest[::9].itertuples():
            model = folder / "l1_english" / row.file
            word = max(
                speech.score_readings(model, row.transcript, model).model.words,
                key=lambda word: word.end - word.start,
            )
            copies = [folder / f"{kind}.wav" for kind in results]
            for copy in copies:
                soundfile.write(copy, changed(read_sound(model), word, copy.stem), 16_000)
            scores = speech.score_readings(copies, row.transcript, model).scores
            for kind, found in zip(results, scores.to_dict("records"), strict=True):
                named = [name for other in results for name in found[f"{other}_words"]]
                first = found[f"{kind}_words"][:1] == [word.label]
                results[kind].append((first, sum(name != word.label for name in named)))
    for kind, found in results.items():
        first, others = np.mean(found, axis=0)
        show(
            f"changed {kind} named first, of {len(found)}",
            100 * first,
            "%",
            **{"other words": others},
        )


if __name__ == "__main__":
    run_parts(
        __doc__,
        pitch=pitch,
        speed=speed,
        commands=commands,
        spectra=spectra,
        groups=groups,
        score=score,
        words=words,
    )
