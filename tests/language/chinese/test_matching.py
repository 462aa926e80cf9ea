from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenmai import Segmenter
from wenmai.errors import WenmaiError
from wenmai.language.chinese.matching import METHODS, cut
from wenmai.strings.lexicon import Lexicon
from wenmai.text.codes import pack

WORDS = {"研究": 50, "研究生": 9, "生命": 40, "起源": 5, "的": 99}
dictionaries = st.dictionaries(st.text("abc", min_size=1, max_size=4), st.integers(0, 9))
runs = st.lists(st.text("abcd", max_size=9), max_size=3)


def words_of(method, dictionary, *texts):
    frequent_first = sorted(dictionary, key=dictionary.get, reverse=True)
    cuts = cut(method, Lexicon.of(frequent_first), *pack(texts))
    text = "".join(texts)
    return [text[start:end] for start, end in pairwise([*np.flatnonzero(cuts), len(text)])]


def every_cut(dictionary, text):
    """Longest first word first."""
    if not text:
        yield []
    for size in range(len(text), 0, -1):
        if size == 1 or text[:size] in dictionary:
            yield from ([text[:size], *rest] for rest in every_cut(dictionary, text[size:]))


@pytest.mark.parametrize("method", METHODS)
def test_only_forward_matching_falls_for_the_longest_word(method):
    expected = "研究生 命 的 起源" if method == "forward" else "研究 生命 的 起源"
    assert words_of(method, WORDS, "研究生命的起源") == expected.split()


def test_bidirectional_matching_decides_each_disagreement_by_itself():
    dictionary = WORDS | {"市場": 9, "中國": 9, "場中國": 1}
    assert words_of("bidirectional", dictionary, "研究生命的市場中國") == [
        *("研究", "生命", "的", "市場", "中國")
    ]


def test_optimum_matching_follows_frequencies_and_keeps_long_words():
    assert words_of("optimum", {"從小": 9, "小學": 2}, "從小學") == ["從小", "學"]
    assert words_of("optimum", {"從小": 2, "小學": 9}, "從小學") == ["從", "小學"]
    assert words_of("optimum", WORDS, "研究生的") == ["研究生", "的"]


@given(dictionaries, runs)
def test_methods_agree_with_enumeration(dictionary, texts):
    def unmatched(words):
        return sum(word not in dictionary for word in words)

    def backward(words):
        return [-len(word) for word in reversed(words)]

    for method, key in (
        ("forward", lambda _: 0),
        ("backward", backward),
        ("backtracking", unmatched),
    ):
        expected = [word for text in texts for word in min(every_cut(dictionary, text), key=key)]
        assert words_of(method, dictionary, *texts) == expected


@given(st.sampled_from(list(METHODS)), dictionaries, runs)
def test_runs_are_cut_alone_into_entries_and_single_symbols(method, dictionary, texts):
    words = words_of(method, dictionary, *texts)
    assert words == [word for text in texts for word in words_of(method, dictionary, text)]
    assert "".join(words) == "".join(texts)
    assert all(len(word) == 1 or word in dictionary for word in words)


def test_an_unknown_method_is_refused():
    with pytest.raises(WenmaiError, match="forward, backward"):
        Segmenter(method="sideways")
