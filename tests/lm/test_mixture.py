import pickle
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wenmai.errors import WenmaiError
from wenmai.lm import Documents, LanguageModel
from wenmai.lm.mixture import COMPONENTS, History
from wenmai.lm.names import MODELS
from wenmai.lm.weights import Gate, constant_weights
from wenmai.ngram.vocabulary import START

TOPICS = [[f"{topic}{number}" for number in range(8)] for topic in "pqrs"]
sentences = st.lists(st.sampled_from(["the", "of", "p0", "p1", "q0", "r3", "new"]), max_size=6)
histories = st.lists(sentences.map(" ".join), max_size=4)


def documents(seed, count):
    """Each document keeps to one topic, which three words in a row do not give away."""
    draw = random.Random(seed)
    return Documents.of(
        [f"{draw.choice(words)} of the {draw.choice(words)} of the {words[0]}" for _ in range(15)]
        for words in (TOPICS[number % 4] for number in range(count))
    )


@pytest.fixture(scope="module")
def model():
    return LanguageModel.train(documents(0, 24), mix="all")


def state_after(model, history, first_pass=()):
    state, encode = History(model.mixture), model.ngrams.vocabulary.encode
    for sentence in history:
        state.prepare()
        state.read(encode([sentence])[0])
    state.prepare(encode(first_pass)[0])
    return state


def test_every_name_has_a_model():
    assert (*COMPONENTS, "classes") == MODELS


@given(history=histories, opening=sentences, first_pass=histories)
def test_each_model_and_the_mixture_sum_to_one(model, history, opening, first_pass):
    state = state_after(model, history, first_pass)
    context = model.ngrams.vocabulary.encode([" ".join(opening)])[0][:-1]
    words = [word for word in range(len(model.ngrams.vocabulary)) if word != START]
    versions = np.array([[*context, word] for word in words], np.int32)
    lasts = slice(len(context), None, len(context) + 1)
    columns, features = state.columns(versions.ravel())
    assert columns[lasts].sum(axis=0) == pytest.approx(1, abs=1e-4)
    assert (features[lasts] == features[lasts][0]).all()
    assert state.score(versions.ravel())[lasts].sum() == pytest.approx(1, abs=1e-4)
    assert np.sum(state.forecasts(), axis=1) == pytest.approx(1, abs=1e-4)


@given(history=histories, opening=sentences, ending=sentences, later=histories)
def test_no_model_sees_what_comes_later(model, history, opening, ending, later):
    def columns(text):
        tokens, _ = model.ngrams.vocabulary.encode(text)
        walk = model.mixture.walk(tokens, np.array([0, len(text)]))
        return np.concatenate([state.columns(sentence)[0] for state, sentence in walk])

    short = columns([*history, " ".join(opening)])[:-1]
    long = columns([*history, " ".join(opening + ending), *later])
    assert long[: len(short)] == pytest.approx(short, rel=1e-5)


@given(history=histories, versions=histories.filter(bool))
def test_rival_versions_do_not_see_each_other(model, history, versions):
    encode = model.ngrams.vocabulary.encode
    alone = [state_after(model, history).score(encode([version])[0]) for version in versions]
    tokens, _ = encode(versions)
    together = state_after(model, history).score(tokens)
    assert together[tokens != START] == pytest.approx(np.concatenate(alone)[tokens != START])


def test_the_cache_is_the_share_of_the_history(model):
    history = ["p0 of p1", "p0 p0"]
    tokens, _ = model.ngrams.vocabulary.encode(["p0 q0 p0"])
    ngram, cache = state_after(model, history).columns(tokens)[0].T[:2]
    seen = Counter(["p0", "of", "p1", "</s>", "p0", "p0", "</s>"])
    for place, word in enumerate(["p0", "q0", "p0", "</s>"], 1):
        assert cache[place] == pytest.approx((seen[word] + ngram[place]) / (seen.total() + 1))
        seen[word] += 1


@pytest.mark.parametrize("name", [n for n in MODELS if "gram" not in n and n != "classes"])
def test_each_topical_model_beats_the_ngrams(name):
    train, test = documents(0, 24), documents(1, 8)
    plain = LanguageModel.train(train).perplexity(test).perplexity[0]
    mixed = LanguageModel.train(train, mix=name, held_out=documents(2, 8))
    assert mixed.perplexity(test).perplexity[0] < 0.9 * plain


def test_history_ends_with_its_document(model):
    apart = model.score(Documents.of([["p0 p1 p2"], ["p3 of the p1"]])).log10_probability
    joined = model.score(["p0 p1 p2", "p3 of the p1"]).log10_probability
    assert apart[1] == model.score(["p3 of the p1"]).log10_probability[0] < joined[1]


def test_a_mixture_survives_saving_and_pickling(model, tmp_path):
    model.save(tmp_path / "model")
    text = documents(3, 2)
    for copy in LanguageModel.load(tmp_path / "model"), pickle.loads(pickle.dumps(model)):
        assert copy.score(text).equals(model.score(text))


@settings(max_examples=25)
@given(
    st.lists(st.text("ab", min_size=1, max_size=3).map(" ".join), min_size=2, max_size=5),
    st.integers(1, 6),
    st.sampled_from(["gated", "linear"]),
)
def test_tiny_texts_train_every_model(text, order, mixing):
    model = LanguageModel.train(text, order=order, mix="all", mixing=mixing)
    assert np.isfinite(model.score(["a b c", "b"]).log10_probability).all()


def test_weights_find_the_mixture_that_made_the_data():
    first = np.arange(4000) % 4 > 0
    probabilities = np.column_stack([first, ~first]).astype(float)
    assert constant_weights(probabilities) == pytest.approx([0.75, 0.25], abs=0.01)
    features = first[:, None].astype(float)
    assert Gate.fit(probabilities, features).mix(probabilities, features).min() > 0.95


def test_an_endless_line_is_refused(model):
    with pytest.raises(WenmaiError, match="one sentence on each line"):
        model.perplexity(["of " * 10_001])


def test_the_keys_of_a_file_are_those_of_the_first_format(model):
    names = {name.removeprefix("mixture.") for name in model.stored().arrays}
    assert {name for name in names if name[0].isupper()} == {
        f"{part}.{name}"
        for part, arrays in {
            "Background": "probabilities",
            "Associations": "bounds words values rests",
            "PlsaTopics": "probabilities",
            "LdaTopics": "probabilities",
            "Passages": "posting_bounds posting_passages posting_gains length_costs "
            "keyword_bounds keywords keyword_weights rarities",
            "Clusters": "probabilities likeness",
            "ClusterBigrams": "pairs bounds clusters values backoffs",
        }.items()
        for name in arrays.split()
    }
