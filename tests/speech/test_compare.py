import numpy as np
import pandas as pd
import pytest

from wenmai import WenmaiError
from wenmai.speech import Recordings, compare_groups
from wenmai.workflows.speech import write_report

NATIVE = "<b>native"
# Learners glide as in their mother tongue, and are slower than both other groups.
HABITS = {NATIVE: (1.0, 0.16), "learner": (0.75, 0.3), "mother": (0.75, 0.16)}


@pytest.fixture(scope="module")
def study(make, tmp_path_factory):
    folder, random, lines = tmp_path_factory.mktemp("study"), np.random.default_rng(0), []
    for place, (group, (glide, seconds)) in enumerate(HABITS.items()):
        for speaker in range(4 * place, 4 * place + 4):
            lines.append(f"s{speaker},{group},{'ab'[speaker % 2]}\n")
            for take in range(2):
                starts = random.uniform(170, 220, 4)
                syllables = [
                    (
                        [f0, f0 * glide ** (seconds / 0.2) * random.normal(1, 0.02)],
                        seconds * random.uniform(0.9, 1.1),
                    )
                    for f0 in starts
                ]
                noise = 1e-4 if speaker % 2 else 1e-3
                samples, _ = make.sentence(syllables, noise=noise, seed=2 * speaker + take)
                make.save(folder / f"s{speaker}_{take}.wav", samples)
    (folder / "sheet.csv").write_text("speaker,group,room\n" + "".join(lines))
    return folder, folder / "sheet.csv"


@pytest.fixture(scope="module")
def result(study):
    roles = {"native": NATIVE, "learner": "learner", "mother_tongue": "mother"}
    return compare_groups(Recordings(*study), folds=2, **roles)


def test_prosody_tells_the_groups_and_noise_does_not(result):
    assert (result.accuracy.accuracy > 0.9).all() and (result.accuracy.noise_control < 0.55).all()
    assert result.channel_warning is None
    assert (result.predictions.groupby("speaker").fold.nunique() == 1).all()
    assert result.confusion.groupby("classifier").recordings.sum().tolist() == [24] * 4


def test_groups_that_differ_in_their_room_are_exposed(run, study):
    options = "--metadata", study[1], "--group", "room", "--features", "delivery", "--folds", 2
    result = run("speech", "compare", study[0], *options)
    assert result.exit_code == 0 and "noise alone gives the group of 100%" in result.stderr


def test_features_are_ranked_on_speakers(result):
    tests = result.ranking.query("group_a == 'learner' and group_b == 'mother'").set_index(
        "feature"
    )
    assert tests.n_a.max() == 4 and tests.p.dropna().is_monotonic_increasing
    assert tests.q["speech_rate"] < 0.01 and tests.effect_size["speech_rate"] < -2
    assert (tests.q >= tests.p).sum() == tests.p.count()


def test_transfer_is_what_learners_share_with_their_mother_tongue(result):
    assert "glide_mean" in set(result.transfer.feature)
    assert "speech_rate" not in set(result.transfer.feature)


def test_speakers_of_a_group_are_alike(result):
    cosines = result.word_similarity.set_index("speaker").to_numpy()
    same = np.kron(np.eye(3), np.ones((4, 4))) - np.eye(12)
    assert cosines.diagonal() == pytest.approx(np.ones(12))
    assert cosines[same == 1].mean() > 0 > cosines[:4, 4:].mean()


def test_the_report_has_every_table_and_keeps_names_as_text(result, tmp_path):
    page = write_report(result, tmp_path).read_text("utf-8")
    assert NATIVE not in page and "&lt;b&gt;native" in page
    assert all(len(pd.read_csv(tmp_path / f"compare_{name}.csv")) for name in result.TABLES)


@pytest.mark.parametrize(
    ("reading", "options", "cause"),
    [
        ({"group": "speaker"}, {}, "two speakers or more"),
        ({}, {"native": "learner"}, "go together"),
        ({}, {"native": "x", "learner": "learner", "mother_tongue": "mother"}, "no group 'x'"),
    ],
)
def test_designs_that_cannot_be_tested_are_refused(study, reading, options, cause):
    with pytest.raises(WenmaiError, match=cause):
        compare_groups(Recordings(*study, **reading), **options)
