import json
import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenmai.errors import WenmaiError
from wenmai.lm import LanguageModel, rescore
from wenmai.lm.hypotheses import Hypotheses
from wenmai.lm.nbest import Utterance, read_nbest
from wenmai.lm.rescoring import paired_bootstrap

TEXT = ["the ship left the port", "the sheep ate the grass", "a ship came to port"] * 3
PAIRS = [
    ("the ship left the port", "the sheep left the port"),
    ("the sheep ate the grass", "the ship ate the grass"),
]


@pytest.fixture(scope="module")
def model():
    return LanguageModel.train(TEXT)


def lists(seed, truth=None):
    """The recogniser guesses. With `truth`, the hypothesis of that rank is always right."""
    draw, made = random.Random(seed), []
    for number in range(40):
        pair = draw.choice(PAIRS)
        hyps = draw.sample(pair, 2)
        ref = pair[0] if truth is None else hyps[truth]
        made.append(Utterance(f"u{number}", hyps, [-1, -1 - draw.random()], ref=ref))
    return made


def test_tuning_removes_the_errors_that_the_model_can_see(model):
    test = lists(1)
    result = rescore(model, test, tune=lists(2))
    assert result.rows.best.tolist() == [utterance.ref for utterance in test]
    summary = result.summary.iloc[0]
    assert summary.first_pass == 100 * sum(u.hyps[0] != u.ref for u in test) / 200
    assert (summary.measure, summary.rescored, summary.oracle) == ("WER", 0, 0)
    assert summary.p_value < 0.01 and summary.change_high < 0
    assert rescore(model, test, weights=result.weights).rows.equals(result.rows)


def test_the_recognisers_choice_stays_where_tuning_does_not_help(model):
    result = rescore(model, lists(1), tune=lists(2, truth=0))
    assert set(result.rows["rank"]) == {1}
    assert result.summary.p_value[0] == 1


def test_choices_do_not_depend_on_the_references(model):
    choices = [
        rescore(model, test, tune=lists(2)).rows.best.tolist()
        for test in (lists(1), lists(1, truth=1), [u._replace(ref=None) for u in lists(1)])
    ]
    assert choices[0] == choices[1] == choices[2]


@pytest.mark.parametrize(("doc", "expected"), [("a", "orla left"), ("b", "orley left")])
def test_a_name_heard_elsewhere_in_the_document_is_preferred(model, doc, expected):
    utterances = [
        {"id": 1, "doc": "a", "hyps": ["orla came to port"], "am": [-1]},
        {"id": 2, "doc": doc, "hyps": ["orley left", "orla left"], "am": [-1, -1.05]},
    ]
    assert rescore(model, utterances).rows.best[1] == expected


@pytest.mark.parametrize("animal", ["ship", "sheep"])
def test_a_mixture_carries_history_through_interleaved_documents(animal):
    text = [f"we saw a {word}" for word in ("ship", "sheep") for _ in range(30)]
    other = "ship" if animal == "sheep" else "sheep"
    utterances = [
        Utterance("1", [f"a {animal} a {animal}"], doc="a"),
        Utterance("2", [f"a {other} a {other} a {other} a {other}"], doc="b"),
        Utterance("3", [f"we saw a {other}", f"we saw a {animal}"], doc="a"),
    ]
    result = rescore(LanguageModel.train(text, mix="cache"), utterances, weights={"mixture": 1})
    assert result.rows.best[2] == f"we saw a {animal}"


@pytest.mark.parametrize(
    "hyps", [["我们应该解绝问题", "我们应该解决问题"], ["我們應該解絕問題", "我們應該解決問題"]]
)
def test_general_chinese_mends_what_the_users_text_lacks(hyps):
    model, utterances = (
        LanguageModel.train(["今天下雨"]),
        [Utterance("1", hyps, [-1, -1.5], ref=hyps[1])],
    )
    assert rescore(model, utterances, general=False).summary.rescored[0] == 100 / 8
    assert rescore(model, utterances).summary.loc[0, ["measure", "rescored"]].tolist() == ["CER", 0]


def distance(left, right):
    @cache
    def rest(i, j):
        if i == len(left) or j == len(right):
            return len(left) - i + len(right) - j
        return min(
            rest(i + 1, j) + 1, rest(i, j + 1) + 1, rest(i + 1, j + 1) + (left[i] != right[j])
        )

    return rest(0, 0)


@given(st.lists(st.text("ab c", max_size=9), min_size=1, max_size=4), st.text("abd ", max_size=9))
def test_errors_are_edit_distances(hyps, ref):
    utterances = [Utterance("1", hyps, ref=ref)]
    by_word = [distance(hyp.split(), ref.split()) for hyp in hyps]
    by_character = [distance(hyp.replace(" ", ""), ref.replace(" ", "")) for hyp in hyps]
    assert Hypotheses(utterances, "word").errors.tolist() == by_word
    assert Hypotheses(utterances, "character").errors.tolist() == by_character


def test_the_bootstrap_agrees_with_plain_resampling():
    draw = np.random.default_rng(0)
    changes, lengths = draw.integers(-2, 3, 80) - (draw.random(80) < 0.2), draw.integers(5, 9, 80)
    samples = draw.integers(0, 80, (10_000, 80))
    rates = 100 * changes[samples].sum(axis=1) / lengths[samples].sum(axis=1)
    found = paired_bootstrap(changes, lengths, 1)
    interval = found["change_low"], found["change_high"]
    assert interval == pytest.approx(np.percentile(rates, [2.5, 97.5]), abs=0.3)
    tail = min((rates >= 0).mean(), (rates <= 0).mean())
    assert found["p_value"] == pytest.approx(min(1, 2 * tail), abs=0.04)


@pytest.mark.parametrize("prefix", ["", "nbest."])
def test_kaldi_lists_are_read_with_their_costs(tmp_path, prefix):
    text = tmp_path / (prefix[:-1] or "text")
    text.write_text("s-1-10 b c\ns-1-2\ns-1-1 a b\n\ns-2-1 d\n")
    (tmp_path / f"{prefix}ac_cost").write_text("s-1-1 5\ns-1-2 6\ns-1-10 7.5\ns-2-1 1\n")
    (tmp_path / f"{prefix}ref").write_text("s-1 a c\n")
    (tmp_path / f"{prefix}utt2doc").write_text("s-1 talk\ns-2 talk\n")
    assert read_nbest(text if prefix else tmp_path) == [
        Utterance("s-1", ["a b", "", "b c"], [-5, -6, -7.5], None, "talk", "a c"),
        Utterance("s-2", ["d"], [-1], None, "talk", None),
    ]


def test_json_is_read_as_lines_or_as_an_array(tmp_path):
    records = [{"ID": 7, "hyps": ["a", "b"], "am": [-1, "-2"]}, {"id": "x", "hyps": []}]
    expected = [Utterance("7", ["a", "b"], [-1, -2]), Utterance("x", [""])]
    for text in "\r\n\r\n".join(map(json.dumps, records)), json.dumps(records, indent=2):
        (tmp_path / "lists").write_text(text, "utf-8-sig")
        assert read_nbest(tmp_path / "lists") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no N-best lists"),
        ('{"id": 1, "hyps": ["a"]}\n\n{"id": 2,', "line 3: it is not valid JSON"),
        ('{"id": 1, "hyps": "a"}', "list of strings"),
        ('{"id": 1, "hyps": ["a", "b"], "am": [1]}', "finite number for each"),
        ('{"id": 1, "hyps": ["a"], "am": [NaN]}', "finite number for each"),
        ('{"id": 1, "hyps": ["a"], "am": [1]} {"id": 2, "hyps": ["a", "b"]}', "2 lacks the `am`"),
        ("just some words", "not a key like"),
        ("u-1 a\nu-1 b", "line 2: u-1 is listed twice"),
    ],
)
def test_bad_lists_are_refused(tmp_path, text, message):
    (tmp_path / "lists").write_text(text)
    with pytest.raises(WenmaiError, match=message):
        read_nbest(tmp_path / "lists")


def test_tuning_needs_references_and_the_same_scores(model):
    with pytest.raises(WenmaiError, match="needs references"):
        rescore(model, lists(1), tune=[u._replace(ref=None) for u in lists(2)])
    with pytest.raises(WenmaiError, match="have `am` scores"):
        rescore(model, [u._replace(am=None) for u in lists(1)], tune=lists(2))
