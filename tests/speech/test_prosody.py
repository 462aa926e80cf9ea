from itertools import chain

import numpy as np
import pytest

from wenmai.speech import Interval, TextGrid, Tier, prosody_features, write_textgrid
from wenmai.speech.contours import Contours, measure_contours
from wenmai.speech.layers import LAYER_FEATURES, layer_features, usual_lengths
from wenmai.speech.sound import Sound
from wenmai.speech.units import SpeechUnits, find_syllables

SYLLABLES = [([150, 170], 0.2), (190, 0.3, 0.4), (140, 0.15, 0.1), ([160, 120], 0.35)]


def two_words(start=0.0):
    """Each has two phones of 0.1 s."""
    edges = start + np.arange(5) / 10
    phones = list(map(Interval, edges[:-1], edges[1:], "abab"))
    return SpeechUnits(
        [Interval(edges[0], edges[2], "x"), Interval(edges[2], edges[4], "y")], phones
    )


def test_features_have_their_defined_values():
    semitones = np.repeat([0, 2, 4, 10], 10)
    contours, units = Contours(100 * 2 ** (semitones / 12), 60.0 + semitones), two_words()
    found = dict(
        zip(LAYER_FEATURES, layer_features(contours, units, usual_lengths([units])), strict=True)
    )
    unit = 14**-0.5  # The phones lie at -4, -2, 0 and 6 from their mean, and so deviate by √14.
    known = {
        "word_f0_max": 2 * unit,
        "word_f0_sd": 2 * unit,
        "word_intensity_pvi": 4 * unit,
        "word_f0_pvi_bin2": 0.5,
        "word_f0_pvi_bin6": 0.5,
        "sentence_f0_min": -3 * unit,
        "sentence_f0_range": 6 * unit,
        "sentence_f0_mean_bin2": 0.5,
        "sentence_f0_pvi_bin6": 1,
        "sentence_duration_range": 0,
        # Less the line, the phones lie at 0.8, -0.4, -1.6 and 1.2.
        "sentence_f0_residual_max": 0.2 / 1.2**0.5,
    }
    assert len(found) == 200
    assert {name: found[name] for name in known} == pytest.approx(known)


def test_a_long_recording_is_normalised_sentence_by_sentence():
    def features(starts):
        pieces = [two_words(start + 0.4 * n) for start in starts for n in range(6)]
        units = SpeechUnits(*(list(chain(*tiers)) for tiers in zip(*pieces, strict=True)))
        f0 = np.tile(np.repeat([100.0, 110, 135, 160], 10), 100)
        f0[1000:] *= 2
        return layer_features(Contours(f0, f0 / 10), units, usual_lengths([units]))

    assert features([0, 12, 24]) == pytest.approx(features([0]), abs=1e-6)


def test_syllables_are_found_and_hisses_are_not(make):
    samples, times = make.sentence(SYLLABLES)
    sound = Sound(np.r_[samples, make.hush(0.2, 0.05), make.hush(0.2)], 16_000)
    found = find_syllables(sound, measure_contours(sound)).words
    assert np.allclose([item[:2] for item in found], times, atol=0.06)


def test_gain_and_register_do_not_change_the_features(make, tmp_path):
    make.save(tmp_path / "a.wav", make.sentence(SYLLABLES)[0])
    make.save(tmp_path / "b.wav", make.sentence(SYLLABLES)[0] / 4, subtype="FLOAT")
    make.save(
        tmp_path / "c.wav",
        make.sentence([(np.multiply(f0, 1.5), *rest) for f0, *rest in SYLLABLES])[0],
    )
    found = prosody_features(tmp_path, features="all").iloc[:, 5:]
    assert found.iloc[1].tolist() == pytest.approx(
        found.iloc[0].tolist(), abs=0.02, rel=0.01, nan_ok=True
    )
    assert found.pitch_sd[2] == pytest.approx(found.pitch_sd[0], rel=0.03)
    assert found.speech_rate[0] == pytest.approx(4 / 1.3, rel=0.06)


def test_one_recording_without_words_puts_all_on_syllables(run, rows, make, tmp_path):
    samples = make.sentence(SYLLABLES)[0]
    marked = make.save(tmp_path / "a.wav", samples)
    tiers = list(map(Tier, ("words", "phones"), two_words(0.3)))
    write_textgrid(TextGrid(0.0, 1.5, tiers), tmp_path / "a.TextGrid")
    (only,) = rows("speech", "prosody", marked)
    assert only["units"] == "words" and list(only)[5:] == LAYER_FEATURES
    bare = make.save(tmp_path / "b.wav", samples)
    (tmp_path / "b.txt").write_text("今天天氣", "utf-8")
    first, second = rows("speech", "prosody", tmp_path)
    assert first["units"] == "syllables" and first | {"file": "b.wav"} == second
    first, second = rows("speech", "prosody", tmp_path, "--units", "words")
    assert first == only and second["word_f0_sd"] is None and "no words" in second["problem"]
    assert "--units syllables" in run("speech", "prosody", bare, "--units", "words").stderr


def test_noise_and_a_lone_syllable_give_rows(rows, make, tmp_path):
    make.save(tmp_path / "a.wav", make.hush(1, 0.05))
    assert rows("speech", "prosody", tmp_path)[0]["problem"] == "no syllables found"
    make.save(tmp_path / "b.wav", make.sentence(SYLLABLES[:1])[0])
    lone = rows("speech", "prosody", tmp_path, "--features", "all")[1]
    assert (
        lone["problem"] is None
        and lone["word_intensity_range"] > 0
        and lone["sentence_f0_sd"] is None
    )
