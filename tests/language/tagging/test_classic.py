import math
import random
from collections import Counter
from itertools import pairwise, product

import pytest

from wenmai.language.tagging import Tagger


@pytest.mark.parametrize("method", ["claws", "volsunga"])
def test_the_chain_is_the_likeliest_of_all(method):
    draw = random.Random(0)
    choices = {"p": "A", "q": "AB", "r": "BBBC", "s": "ABCC"}
    texts = [draw.choices("pqrs", k=draw.randint(1, 5)) for _ in range(200)]
    sentences = [[(word, draw.choice(choices[word])) for word in words] for words in texts]
    uses = Counter(pair for sentence in sentences for pair in sentence)
    pairs = Counter(pair for s in sentences for pair in pairwise(["", *(t for _, t in s), ""]))

    def likelihood(words, tags):
        steps = [
            (pairs[before, after] + 0.1) / sum(pairs[before, tag] + 0.1 for tag in ["", *"ABC"])
            for before, after in pairwise(["", *tags, ""])
        ]
        if method == "volsunga":
            steps += [uses[use] for use in zip(words, tags, strict=True)]
        return math.prod(steps)

    tagger = Tagger.train(sentences, method=method, rules=False)
    for words in texts[:40]:
        chains = product(*(set(choices[word]) for word in words))
        best = max(likelihood(words, tags) for tags in chains)
        assert likelihood(words, tagger.tag(words)) == pytest.approx(best, rel=1e-4)


def test_an_unknown_word_takes_the_tags_of_rare_words_with_its_ending():
    rare = [[(letter + "ness", "N")] for letter in "abcd"] + [[(c + "ly", "R")] for c in "abcd"]
    tagger = Tagger.train(rare, method="claws", rules=False)
    assert tagger.tag_many([["oddness"], ["oddly"]]) == [["N"], ["R"]]


def test_a_mined_rule_mends_what_tag_pairs_cannot_see():
    wide = [("river", "N"), ("bank", "shore")]
    sentences = [wide, *[[("savings", "N"), ("bank", "firm")]] * 3] * 10
    words = ["river", "bank"]
    assert Tagger.train(sentences, method="volsunga", rules=False).tag(words) == ["N", "firm"]
    assert Tagger.train(sentences, method="volsunga", support=11).tag(words) == ["N", "firm"]
    tagger = Tagger.train(sentences, method="volsunga")
    assert tagger.tag(words) == ["N", "shore"]
    assert tagger.tag(["savings", "bank"]) == ["N", "firm"]
    assert tagger.rules().iloc[0].tolist() == [1, "tag[0]=firm word[-1]=river", "shore", 10, 1.0]
