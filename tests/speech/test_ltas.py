import numpy as np
import pandas as pd
import pytest
from scipy.signal import periodogram

from wenmai.speech import Interval, TextGrid, Tier, long_time_spectra, read_textgrid, write_textgrid
from wenmai.speech.spectrum import Spectrum


def level(power, width):
    return 10 * np.log10(power / width / 4e-10)


def tones(amplitudes, seconds, rate=16_000):
    times = np.arange(round(seconds * rate)) / rate
    return sum(size * np.sin(2 * np.pi * hertz * times) for hertz, size in amplitudes.items())


@pytest.fixture
def cry(make):
    """Two cries of 1 s. Between them lie a voiced and a breathed inspiration."""
    breaths = make.voice(700, 0.12, 0.04), make.hush(0.2), make.hush(0.28, 0.008)
    wail = make.voice([420, 470, 430], 1.0)
    return np.concatenate([make.hush(0.5), wail, make.hush(0.4), *breaths, wail, make.hush(0.5)])


@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_tones_give_their_known_values(rows, make, tmp_path, rate):
    wave = tones({440: 0.4, 2200: 0.1, 6160: 0.02}, 1.5, rate)
    path = make.save(tmp_path / "a.wav", np.r_[0 * wave, wave, 0 * wave, wave] + 0.1, rate)
    found = rows("speech", "ltas", path)
    low, middle, high = level(0.08, 1000), level(0.005, 4000), level(0.0002, 3000)
    known = {
        "fsp_hz": 440,
        "fsp_db": level(0.08, 50),
        "mse_db": level(0.0852, 8000),
        "mse_less_fsp_db": level(0.0852, 8000) - level(0.08, 50),
        "st_high_low_db": middle - low,
        "st_low_high_db": low - middle,
        "hfe_db": high,
    }
    assert [row["part"] for row in found] == ["whole", "first", "middle", "last"]
    for row in found:
        assert {name: row[name] for name in known} == pytest.approx(known, abs=0.2)
    assert found[0]["phonation_percent"] == pytest.approx(200 / 3, abs=0.5)


def test_white_noise_is_flat_and_the_two_sums_agree(make, tmp_path):
    path = make.save(tmp_path / "a.wav", make.hush(10, 0.1))
    whole = long_time_spectra(path).measures.iloc[0]
    assert whole.mse_db == pytest.approx(level(0.01, 8000), abs=0.05)
    assert whole.st_high_low_db == pytest.approx(0, abs=0.1)
    assert [whole.hfe_sum, whole.hfe_scaled] == pytest.approx([60 * whole.mse_db] * 2, rel=0.003)
    assert np.isnan(whole.fsp_hz) and whole.problem == "no voicing"


def test_levels_agree_with_one_transform_of_the_whole(cry):
    hertz, density = periodogram(cry, 16_000, detrend=False)
    edges = np.array([0, 1000, 5000, 8000])
    theirs = level(np.histogram(hertz, edges, weights=density * hertz[1])[0], np.diff(edges))
    assert Spectrum.of(cry, 16_000).levels(edges) == pytest.approx(theirs, abs=0.02)


def test_bands_past_nyquist_are_missing(rows, make, tmp_path):
    path = make.save(tmp_path / "a.wav", tones({400: 0.3, 2000: 0.1}, 1, 11_025), 11_025)
    whole = rows("speech", "ltas", path)[0]
    assert [whole[name] for name in ("mse_db", "hfe_db", "hfe_sum", "hfe_scaled")] == [None] * 4
    assert whole["st_high_low_db"] < 0 and "below 16 kHz" in whole["problem"]
    bins = rows("speech", "ltas", path, "--show", "spectra")
    assert all((row["level_db"] is None) == (row["hertz"] > 5500) for row in bins)


def test_inspirations_are_cut_and_silence_parts_episodes(rows, make, cry, tmp_path):
    path = make.save(tmp_path / "a.wav", np.r_[cry, make.hush(5), make.voice(500, 1)])
    found = rows("speech", "ltas", path, "--save-textgrids")
    timing = [[row["start"], row["seconds"], row["phonation_seconds"]] for row in found[::4]]
    assert np.allclose(timing, [[0.5, 3, 2], [9, 1, 1]], atol=0.04)
    marked = read_textgrid(tmp_path / "a.TextGrid").labelled("phonation")
    assert "".join(item.label[0] for item in marked) == "piipp"
    assert rows("speech", "ltas", path) == found


def test_the_parts_are_thirds_of_the_phonation(make, tmp_path):
    notes = [
        np.r_[tones({hertz: 0.3}, 0.6), make.hush(gap)]
        for hertz, gap in ((400, 2), (520, 0.2), (610, 0.2))
    ]
    found = long_time_spectra(make.save(tmp_path / "a.wav", np.concatenate(notes))).measures
    assert found.fsp_hz.tolist() == pytest.approx([400, 400, 520, 610], abs=2)


def test_a_textgrid_corrects_the_phonation_and_is_kept(run, rows, make, cry, tmp_path):
    path, grid = make.save(tmp_path / "a.wav", cry), tmp_path / "marks" / "a.TextGrid"
    command = "speech", "ltas", path, "--textgrids", grid.parent, "--save-textgrids"

    def mark(label, end=4):
        items = [Interval(0.5, 1, "Cry"), Interval(1, 1.3, label), Interval(2.5, 3.5, "noise")]
        write_textgrid(TextGrid(0, end, [Tier("Phonation", items)]), grid)
        return grid.read_bytes()

    written = mark("phonation")
    assert rows(*command)[0]["phonation_seconds"] == pytest.approx(0.8)
    assert grid.read_bytes() == written
    assert rows("speech", "ltas", tmp_path, "--textgrids", grid.parent) == rows(*command)
    assert "no TextGrid" in run("speech", "ltas", path, "--textgrids", tmp_path / "typo").stderr
    mark("phonaton")
    assert "'phonaton' at 1 s is unknown" in run(*command).stderr
    mark("phonation", end=9)
    assert "belong together" in run(*command).stderr
    grid.write_text('"ooTextFile" "TextGrid" 0 1 <exists> 1 "IntervalTier" "x" 0 1 1 0 900 "cry"')
    assert "ends at 900 s" in run(*command).stderr


def test_faulty_files_are_named(run, make, cry, tmp_path):
    for name, samples in {"a": 0 * cry, "b": cry[8000:9000], "c": (cry * 40).clip(-1, 1)}.items():
        make.save(tmp_path / f"{name}.wav", samples)
    notes = run("speech", "ltas", tmp_path, "--report", tmp_path / "out").stderr
    assert all(line in notes for line in ("Silent: a.wav", "Very short: b.wav", "Clipped: c.wav"))
    table = pd.read_csv(tmp_path / "out" / "ltas_measures.csv").query("part == 'whole'")
    assert table.mse_db.isna().tolist() == [True, True, False]
    assert run("speech", "ltas", tmp_path / "a.wav", "--report", tmp_path / "out").exit_code == 0
    assert "--metadata" in run("speech", "ltas", tmp_path, "--show", "anova").stderr


def test_groups_are_tested_by_speaker(run, make, tmp_path):
    random = np.random.default_rng(0)
    for number in range(16):
        speaker = number // 2
        pitches = np.array([400, 400, 400] if speaker < 4 else [500, 560, 620]) + random.normal(
            0, 5, 3
        )
        wave = np.concatenate([tones({hertz: 0.3}, 0.3) for hertz in pitches])
        make.save(tmp_path / f"baby{speaker}_{number}.wav", wave + make.hush(0.9, 0.002, number))
    sheet = tmp_path / "speakers.csv"
    sheet.write_text("speaker,group\n" + "".join(f"baby{n},{'ab'[n // 4]}\n" for n in range(8)))
    assert run("speech", "ltas", tmp_path, "--metadata", sheet, "--report", tmp_path).exit_code == 0
    tests, anova, post_hoc = (
        pd.read_csv(tmp_path / f"ltas_{name}.csv").query("measure == 'fsp_hz'")
        for name in ("t_tests", "anova", "post_hoc")
    )
    assert tests.df.item() == 6 and tests.p_holm.item() < 0.001
    assert anova.df2.tolist() == [6, 12, 12] and (anova.p < 0.001).all()
    changes = post_hoc.set_index("within").p_holm
    assert (changes["b"] < 0.01).all() and (changes["a"] > 0.05).all() and changes["last"] < 0.001
    assert "Change over an episode" in (tmp_path / "ltas.html").read_text("utf-8")


def test_a_report_named_as_a_page_is_that_page_alone(run, make, tmp_path):
    path = make.save(tmp_path / "a.wav", make.voice(400, 1.0))
    assert run("speech", "ltas", path, "--report", tmp_path / "out" / "cry.html").exit_code == 0
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["cry.html"]
