import math
import pickle
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenmai.errors import WenmaiError
from wenmai.ngram import NgramModel
from wenmai.ngram.vocabulary import NgramVocabulary

corpora = st.lists(st.text("abcd", min_size=1, max_size=8).map(" ".join), min_size=1, max_size=12)


class Textbook:
    """Chen and Goodman's recursion over dictionaries. It shares nothing with the engine."""

    def __init__(self, sentences, order, threshold=0):
        self.order, self.threshold = order, threshold
        self.raw = Counter(
            words[start : start + length]
            for words in (("<s>", *sentence.split(), "</s>") for sentence in sentences)
            for length in range(1, order + 1)
            for start in range(len(words) - length + 1)
        )
        del self.raw["<s>",]
        follows = Counter(gram[1:] for gram in self.raw)
        self.families = defaultdict(dict)
        having = defaultdict(Counter)
        for gram, count in self.raw.items():
            adjusted = count if len(gram) == order or gram[0] == "<s>" else follows[gram]
            self.families[gram[:-1]][gram[-1]] = adjusted
            having[len(gram)][adjusted] += 1
        self.discounts = {length: self.discounts_from(n) for length, n in having.items()}

    @staticmethod
    def discounts_from(n):
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            found = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
            if min(found) > 0:
                return found
        return [0.5, 1, 1.5]

    def probability(self, context, word):
        lower = self.probability(context[1:], word) if context else 1 / (len(self.families[()]) + 1)
        family = self.families.get(context)
        if not family:
            return lower
        left = {
            follower: count - self.discounts[len(context) + 1][min(count, 3) - 1]
            for follower, count in family.items()
            if not context or self.raw[*context, follower] > self.threshold
        }
        total = sum(family.values())
        return left.get(word, 0) / total + (1 - sum(left.values()) / total) * lower

    def score(self, sentence):
        words = ("<s>", *sentence.split(), "</s>")
        return sum(
            math.log10(self.probability(words[max(0, at - self.order + 1) : at], words[at]))
            for at in range(1, len(words))
        )


def zipf_text(seed, count):
    draw = random.Random(seed)
    words, weights = [f"w{n}" for n in range(400)], [1 / n**1.3 for n in range(1, 401)]
    return [" ".join(draw.choices(words, weights, k=draw.randint(1, 12))) for _ in range(count)]


@given(corpora, corpora, st.integers(1, 12), st.integers(0, 2))
def test_tiny_corpora_agree_with_the_textbook(train, test, order, threshold):
    model = NgramModel.train(train, order, prune=[0, threshold][:order])
    expected = Textbook(train, order, threshold)
    test = [*test, *train, "", "a z b"]
    assert model.score_many(test) == pytest.approx(list(map(expected.score, test)), abs=1e-4)


@pytest.mark.parametrize("threshold", [0, 1])
def test_estimated_discounts_agree_with_the_textbook(threshold):
    train, test = zipf_text(0, 900), zipf_text(1, 40)
    expected = Textbook(train, 4, threshold)
    assert [0.5, 1, 1.5] not in expected.discounts.values()
    model = NgramModel.train(train, 4, prune=(0, threshold))
    assert model.score_many(test) == pytest.approx(list(map(expected.score, test)), abs=1e-4)


@given(corpora, st.text("abz", max_size=4), st.integers(1, 4), st.integers(0, 2), st.booleans())
def test_every_context_sums_to_one(train, context, order, threshold, opens):
    model = NgramModel.train(train, order, prune=[threshold])
    tokens = model.vocabulary.encode([" ".join(context)])[0][0 if opens else 1 : -1]
    assert (10 ** model.trie.distribution(tokens)).sum() == pytest.approx(1, abs=1e-5)


@given(st.lists(st.text(" \t\u3000ab貓😀", max_size=9), max_size=5), st.booleans())
def test_words_are_split_as_python_splits_them(sentences, by_character):
    vocabulary = NgramVocabulary(unit="character" if by_character else "word")
    tokens = vocabulary.learn(sentences)
    split = ["".join(s.split()) if by_character else s.split() for s in sentences]
    assert [vocabulary.words[t] for t in tokens] == [w for s in split for w in ("<s>", *s, "</s>")]
    assert vocabulary.encode(sentences)[0].tolist() == tokens.tolist()


def test_a_literal_unk_is_an_ordinary_word():
    literal = NgramModel.train(["a <unk> b", "<unk> b"])
    renamed = NgramModel.train(["a x b", "x b"])
    assert literal.score_many(["<unk> b new"]) == renamed.score_many(["x b new"])


def test_sentence_markers_in_the_text_are_not_counted_twice():
    marked, plain = NgramModel.train(["<s> a b </s>", "<s> b </s>"]), NgramModel.train(["a b", "b"])
    assert (
        marked.score_many(["a b"])
        == plain.score_many(["<s> a b </s>"])
        == plain.score_many(["a b"])
    )


def test_large_batches_score_as_single_sentences_do():
    text = zipf_text(2, 30_000)
    model = NgramModel.train(text, 3)
    assert model.score_many(text)[::997].tolist() == [model.score_many([s])[0] for s in text[::997]]
    assert len(model.score_many([])) == 0


def test_next_words_come_likeliest_first():
    model = NgramModel.train(["we show it", "we show that", "we argue that"])
    assert [word for word, _ in model.next_words("we", 2)] == ["show", "argue"]
    assert model.next_words("we show that", 1)[0][0] == "</s>"


@pytest.mark.parametrize("order", [1, 3, 9])
def test_a_model_survives_storing_and_pickling(order):
    model = NgramModel.train(["今天下雨", "今天很熱"], order, "character")
    for copy in NgramModel.restored(model.stored()), pickle.loads(pickle.dumps(model)):
        assert np.array_equal(copy.score_many(["今天下雪"]), model.score_many(["今天下雪"]))


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        ([" "], {}, "no words"),
        (["a"], {"order": 0}, "from 1 to"),
        (["a"], {"prune": (0, 2, 1)}, "lower than the one before"),
        (["a"], {"unit": "syllable"}, "word, character"),
    ],
)
def test_bad_requests_are_refused(sentences, options, message):
    with pytest.raises(WenmaiError, match=message):
        NgramModel.train(sentences, **options)


def test_a_string_is_not_a_list_of_its_characters():
    model = NgramModel.train(["the ship left"])
    assert model.score_many("the ship").tolist() == model.score_many(["the ship"]).tolist()
    with pytest.raises(WenmaiError, match="list of sentences"):
        NgramModel.train("the ship left")
