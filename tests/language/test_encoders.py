import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import wenmai
from wenmai.language import encoders
from wenmai.language.encoders import NgramEncoder
from wenmai.text.characters import fold

KINDS = ["words", "stems", "characters", "character_pairs", "signs"]


def only(*kinds, **options):
    return NgramEncoder(
        **dict.fromkeys(KINDS, 0) | dict.fromkeys(kinds, 1), opening=False, **options
    )


@given(st.lists(st.text("貓狗喝茶了 aB，", max_size=12), max_size=4))
def test_counts_match_scikit_learn(texts):
    texts = [*texts, "茶"]
    peer = CountVectorizer(analyzer=lambda text: wenmai.segment(fold(text))).fit_transform(texts)
    ours = only("words", "signs").fit_transform(texts)
    assert sorted(ours.T.toarray().tolist()) == sorted(peer.T.toarray().tolist())


def test_each_kind_of_ngram():
    expected = {"stems": [2], "characters": [1, 1, 2], "character_pairs": [1, 1], "signs": [1]}
    for kind, counts in expected.items():
        assert only(kind).fit_transform(["Cats cat 烏龍茶，茶"]).toarray().tolist() == [counts]
    assert only("word_pairs").fit_transform(["a b a b"]).toarray().tolist() == [[2, 1]]


def test_scripts_widths_and_cases_share_columns():
    counts = NgramEncoder().fit_transform(["電腦壞了ＡＢＣ", "电脑坏了abc"]).toarray()
    assert np.array_equal(counts[0], counts[1])


def test_batches_and_storage_change_nothing(monkeypatch):
    texts = ["我愛喝茶", "", "green tea", "他不喝咖啡"] * 3
    whole = NgramEncoder().fit_transform(texts).toarray()
    monkeypatch.setattr(encoders, "_BATCH_CHARACTERS", 7)
    encoder = NgramEncoder()
    assert np.array_equal(encoder.fit_transform(texts).toarray(), whole)
    restored = NgramEncoder.restored(encoder.stored())
    assert np.array_equal(restored.transform(texts).toarray(), whole)
    assert restored.transform(["zebra"]).nnz == 0
    assert restored.transform([]).shape == (0, whole.shape[1])


def test_the_keys_that_stored_models_hold_never_change():
    encoder = NgramEncoder(word_pairs=1)
    encoder.fit_transform(["茶茶"])
    assert {268723, 563546954164} < set(encoder.table.keys().tolist())
    encoder.fit_transform(["，teas"])
    assert encoder.table.keys().sum() == -2999777940078695184


def test_the_rarest_columns_are_dropped():
    counts = only("words", most_columns=3).fit_transform(["a b c", "a b d", "a e f"])
    assert counts.toarray().tolist() == [[1, 1], [1, 1], [1, 0]]
