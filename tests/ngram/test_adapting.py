import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenmai.ngram import NgramModel
from wenmai.ngram.exchange import word_classes
from wenmai.ngram.rescaling import Rescaler
from wenmai.ngram.vocabulary import NgramVocabulary

corpora = st.lists(st.text("abcde", min_size=1, max_size=8).map(" ".join), min_size=1, max_size=9)


@given(corpora, st.text("abcz", max_size=6), st.integers(1, 4), st.integers(0, 1))
def test_normalisers_equal_the_sum_over_the_vocabulary(train, sentence, order, threshold):
    model = NgramModel.train(train, order, prune=[0, threshold][:order])
    trie, (tokens, _) = model.trie, model.vocabulary.encode([" ".join(sentence)])
    ratios = np.random.default_rng(0).uniform(0.1, 9, len(model.vocabulary)).astype(np.float32)
    expected = [10 ** trie.distribution(tokens[:end]) @ ratios for end in range(1, len(tokens))]
    found = Rescaler(trie).normalisers(trie.match(tokens), ratios)
    assert found[1:] == pytest.approx(expected, rel=1e-4)


def likelihood(classes):
    pairs, sizes = Counter(pairwise(classes)).values(), Counter(classes).values()
    return sum(n * math.log(n) for n in pairs) - 2 * sum(n * math.log(n) for n in sizes)


@given(corpora)
def test_no_single_move_improves_the_classes(sentences):
    vocabulary = NgramVocabulary()
    tokens = vocabulary.learn(sentences)
    classes = word_classes(tokens, len(vocabulary), 2)
    assert classes[:3].tolist() == [0, 1, 2]
    for word in range(3, len(vocabulary)):
        moved = classes.copy()
        moved[word] = 7 - classes[word]
        assert likelihood(moved[tokens].tolist()) <= likelihood(classes[tokens].tolist()) + 1e-9
