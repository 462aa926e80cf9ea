import pickle
import random
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenmai.errors import WenmaiError
from wenmai.language.tagging import Tagger
from wenmai.language.tagging.tagger import METHODS
from wenmai.language.tagging.tokens import TaggerTokens

FISHING = ["they", "fish", "the", "fish", "."]
TAGS = ["Pron", "Verb", "Det", "Noun", "Stop"]


@pytest.fixture(scope="module", params=METHODS)
def tagger(request, toy):
    return Tagger.train(toy, method=request.param)


def test_context_decides_and_labels_come_back_as_given(tagger):
    assert tagger.tag(FISHING) == TAGS
    assert tagger.labels == ["Adv", "Det", "Noun", "Pron", "Stop", "Verb"]


def test_a_paragraph_is_tagged_as_its_sentences_are(tagger):
    assert tagger.tag(FISHING * 3) == TAGS * 3


def test_saving_and_pickling_change_nothing(tagger, toy, tmp_path):
    tagger.save(tmp_path / "first")
    opened = Tagger(tmp_path / "first")
    opened.save(tmp_path / "second")
    texts = [[word for word, _ in sentence][::-1] for sentence in toy]
    for other in (opened, Tagger(tmp_path / "second"), pickle.loads(pickle.dumps(tagger))):
        assert other.tag_many(texts) == tagger.tag_many(texts)


@given(st.lists(st.lists(st.text(max_size=5), max_size=4), max_size=3))
def test_any_words_get_one_tag_each(tagger, texts):
    tags = tagger.tag_many(texts)
    assert list(map(len, tags)) == list(map(len, texts))
    assert set(chain.from_iterable(tags)) <= set(tagger.labels)


@pytest.mark.parametrize("method", METHODS)
def test_one_word_and_unknown_tags_are_enough_to_train(method, toy):
    assert Tagger.train([[("hi", "A")]], method=method).tag(["hi", "other"]) == ["A", "A"]
    gaps = [[(word, "" if word == "a" else tag) for word, tag in sentence] for sentence in toy]
    assert Tagger.train([[], *gaps], method=method).tag(FISHING) == TAGS


def test_training_repeats(toy, tmp_path):
    for name in "ab":
        Tagger.train(toy, seed=3).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_much_text_is_tagged_as_little_is():
    draw = random.Random(1)
    words = "我 你 的 了 在 研究 發展 工作 台北 好 很 是 ， 。 3 iPhone 😂".split()
    words += ["".join(draw.sample("山水天地人心大小生化性者", 3)) for _ in range(40)]
    texts = [draw.choices(words, k=draw.randrange(30)) for _ in range(20_000)]
    tagger = Tagger()
    together = tagger.tag_tokens(*TaggerTokens.of(texts))
    parts = [TaggerTokens.of(texts[first : first + 500]) for first in range(0, len(texts), 500)]
    apart = np.concatenate([tagger.tag_tokens(*part) for part in parts])
    # Scores are summed in another order, which may turn a tie.
    assert (together != apart).mean() < 1e-4
    assert pickle.loads(pickle.dumps(tagger)).tag(texts[1]) == tagger.tag(texts[1])


@pytest.mark.parametrize(
    "tagged",
    [
        "學生/NOUN 很/ADV 喜歡/VERB 台北/PROPN 。/PUNCT",
        "学生/NOUN 很/ADV 喜欢/VERB 北京市/PROPN 的/PART 图书馆/NOUN",
        "哈哈哈/INTJ 你/PRON 太/ADV 厲害/ADJ 了/PART 吧/PART 😂/SYM 👨‍👩‍👧/SYM",
        "我/PRON 買/VERB 了/AUX ３/NUM 台/NOUN iPhone/X",
        "請/VERB 看/VERB https://example.org/a?b=1/SYM ，/PUNCT 謝謝/VERB",
    ],
)
def test_the_shipped_tagger(tagged):
    words, _, tags = zip(*(token.rpartition("/") for token in tagged.split()), strict=True)
    assert Tagger().tag(words) == list(tags)


def test_bad_input_is_refused():
    tagger, (codes, starts, ends, bounds) = Tagger(), TaggerTokens.of([["下", "雨"]])
    with pytest.raises(WenmaiError, match="lists of words"):
        tagger.tag("下雨")
    with pytest.raises(WenmaiError, match="inside the text"):
        tagger.tag_tokens(codes, starts, ends + 1, bounds)
    with pytest.raises(WenmaiError, match="bounds"):
        tagger.tag_tokens(codes, starts, ends, bounds + 1)
    with pytest.raises(WenmaiError, match="word comes before its tag"):
        Tagger.train([[("n", str(number)) for number in range(2001)]])
    with pytest.raises(WenmaiError, match="claws"):
        Tagger.train([[("a", "b")]], method="brill")
