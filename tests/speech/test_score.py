import numpy as np
import pytest

from wenmai.speech import Interval, TextGrid, Tier, read_textgrid, score_readings, write_textgrid
from wenmai.speech.align import align
from wenmai.speech.pronounce import guess_phones, spoken_words
from wenmai.speech.scorer import ProsodyScorer
from wenmai.speech.sound import Sound

TEXT = "Ah, ee, awe, ooh, ah!"
WORDS = ["one", "two", "three", "four", "five"]


def vowels(make, **options):
    said = spoken_words(TEXT)
    return make.sentence([([130, 115], 0.25, 0.2, vowel) for vowel in said], noise=1e-3, **options)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t re-read the CAFÉ's sign!", "don't re read the cafe's sign"),
        ("12,500 & 3.5%", "twelve thousand five hundred and three point five percent"),
        ("the 21st, 40th, 1984", "the twenty first fortieth nineteen eighty four"),
    ],
)
def test_text_is_spelt_as_it_is_said(text, words):
    assert spoken_words(text) == words.split()


def test_an_unknown_word_is_guessed_from_its_stem():
    assert guess_phones("treeshing", {"tree": "T R IY"}.get) == "T R IY SH IH NG"


def test_words_are_aligned_whatever_came_before(make):
    samples, times = vowels(make, pause=0.3)
    first = align(Sound(samples, 16_000), TEXT)
    assert [word.label for word in first.units.words] == spoken_words(TEXT)
    assert np.allclose([word[:2] for word in first.units.words], times, atol=0.1)
    assert align(Sound(make.hush(0.3, 0.3), 16_000), "strengths stretched zzyxqs") is None
    assert align(Sound(samples, 16_000), "你好") is None
    assert align(Sound(samples, 16_000), TEXT).units == first.units


def test_align_writes_words_or_syllables_and_overwrites_nothing(rows, make, tmp_path):
    samples = vowels(make)[0]
    make.save(tmp_path / "a.wav", samples.repeat(3), 48_000)
    make.save(tmp_path / "b.wav", samples)
    (tmp_path / "a.txt").write_text(TEXT)
    found = rows("speech", "align", tmp_path)
    assert [(row["units"], row["count"]) for row in found] == [("words", 5), ("syllables", 5)]
    assert read_textgrid(tmp_path / "a.TextGrid").labelled("phones")[1].label == "IY"
    assert [row["units"] for row in rows("speech", "align", tmp_path)] == ["kept", "kept"]


def test_halting_speech_scores_lower_and_what_cannot_be_scored_is_named(rows, make, tmp_path):
    make.save(tmp_path / "a.wav", vowels(make, pause=0.03)[0])
    make.save(tmp_path / "b.wav", vowels(make, pause=0.9)[0])
    make.save(tmp_path / "c.wav", make.hush(1, 0.05))
    for options, basis in (((), "sound"), (("--text", TEXT), "text")):
        fluent, halting, noise = rows("speech", "score", tmp_path, *options)
        assert fluent["basis"] == basis and 10 >= fluent["score"] > halting["score"] + 1 > 1
        assert noise["score"] is None and "too few syllables" in noise["problem"]
    (chinese,) = rows("speech", "score", tmp_path / "a.wav", "--text", "你好嗎")
    assert chinese["score"] is None and "English" in chinese["problem"]


def test_a_trained_scorer_agrees_with_scikit_learn():
    from sklearn.svm import SVR

    x = np.random.default_rng(0).uniform(-1, 1, 80)
    scorer = ProsodyScorer.train([{"a": value, "reading_b": 0.0} for value in x], 5 + 3 * x)
    theirs = SVR(gamma=0.3, C=2).fit((x[:, None] - x.mean()) / x.std(), 5 + 3 * x)
    due = theirs.predict([[(0.4 - x.mean()) / x.std()]])[0]
    assert scorer.predict([{"a": 0.4}])[0] == pytest.approx(due, abs=0.01)
    assert scorer.predict([{"a": 50}])[0] == pytest.approx(8, abs=0.4)


@pytest.fixture
def reading(make, tmp_path):
    def save(name, syllables, words=WORDS):
        samples, times = make.sentence(syllables)
        tier = Tier(
            "words", [Interval(*span, word) for span, word in zip(times, words, strict=True)]
        )
        write_textgrid(TextGrid(0, times[-1][1], [tier]), tmp_path / f"{name}.TextGrid")
        return make.save(tmp_path / f"{name}.wav", samples)

    return save


def test_known_changes_are_named_despite_another_voice_tempo_and_gain(run, rows, reading, tmp_path):
    model = reading("model", [(120, 0.2, 0.2)] * 5)
    usual = 220, 0.3, 0.05
    changed = [usual, (220 * 2 ** (4 / 12), 0.3, 0.05), (220, 0.6, 0.05), (220, 0.3, 0.15), usual]
    command = "speech", "score", reading("learner", changed), "--reference", model
    (found,) = rows(*command, "--report", tmp_path)
    named = [found[f"{kind}_words"] for kind in ("pitch", "length", "loudness", "pause")]
    assert named == [["two"], ["three"], ["four"], []] and found["length_ratio"] == pytest.approx(
        1.5
    )
    words = rows(*command, "--show", "words")
    assert [word["difference"] for word in words] == ["", "higher", "longer", "louder", ""]
    sizes = words[1]["pitch_st"], words[2]["length_ratio"], words[3]["loudness_db"]
    assert sizes == pytest.approx((4, 2, 9.5), abs=0.2)
    assert "The model is stretched" in (tmp_path / "score.html").read_text("utf-8")
    assert "--reference" in run("speech", "score", model, "--show", "words").stderr


def test_another_sentence_is_not_compared(run, make, reading, tmp_path):
    syllables = [(120, 0.2)] * 5
    model, other = reading("model", syllables), reading("other", syllables, WORDS[::-1])
    result = score_readings(other, reference=model)
    assert "not compared" in result.scores.problem[0] and result.words.empty
    bare = make.save(tmp_path / "bare.wav", make.sentence(syllables)[0])
    assert "--text" in run("speech", "score", other, "--reference", bare).stderr


def test_evaluate_says_why_it_takes_no_files(run, tmp_path):
    (tmp_path / "scores.csv").write_text("file,score")
    result = run("evaluate", "prosody", tmp_path / "scores.csv")
    assert result.exit_code == 1 and "on features of recordings" in result.stderr
