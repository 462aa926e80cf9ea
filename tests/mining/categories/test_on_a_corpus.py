"""Models and tables use a corpus's words, aliases and columns. The texts are model-written."""

import pandas as pd
import pytest

import wenmai
from wenmai import mining
from wenmai.language.tokenizer import Tokenizer
from wenmai.stance import StanceModel

OPINIONS = {"favor": ["我是三休族", "三休族很開心"], "against": ["老闆不同意", "頭家不開心"]}
POSTS = pd.DataFrame(
    [
        {"id": f"{side}{n}", "text": f"{texts[n % 2]}，第{n}天", "side": side, "half": n // 4}
        for side, texts in OPINIONS.items()
        for n in range(8)
    ]
)
BY_SIDE = wenmai.ReadOptions(label="side")


@pytest.fixture
def corpus(tmp_path):
    path = wenmai.mine(POSTS, tmp_path / "posts.wenmai", adapt=False, report=False).path
    wenmai.edit_words(path, add=["三休族"], aliases={"頭家": "老闆"}, stop_words=["同意"])
    return wenmai.Corpus(path)


def test_features_and_rules_count_the_words_of_the_corpus(corpus, rows):
    found = mining.features(corpus, BY_SIDE).set_index("word")["frequency"]
    assert found.to_dict() == wenmai.words(corpus).set_index("word")["count"].to_dict()
    assert (found["三休族"], found["老闆"]) == (8, 8)
    assert {"頭家", "同意"}.isdisjoint(found.index)
    best = rows("rules", corpus.path, "--label", "side", "--where", "half=0", "--top", 9)
    assert {"words": ["三休族"], "label": "favor", "support": 4}.items() <= next(
        rule for rule in best if "三休族" in rule["words"]
    ).items()


@pytest.mark.parametrize("kind", ["classifier", "stance"])
def test_a_model_keeps_the_words_of_its_corpus(corpus, kind, tmp_path):
    wenmai.train(kind, corpus, tmp_path / "model", BY_SIDE)
    assert (tmp_path / "model").stat().st_size < 50_000
    model = wenmai.load_model(tmp_path / "model")
    assert "三休族" in model.tokenizer.segmenter.segment("我是三休族")
    found = pd.DataFrame(model.probabilities(["头家來了", "老闆來了", "他來了"]))
    assert found.loc[0].tolist() == found.loc[1].tolist() != found.loc[2].tolist()
    if kind == "classifier":
        assert model.classify(["他是三休族"], words=1)["words"][0] == ["三休族"]


def test_a_model_keeps_a_segmenter_that_is_not_the_shipped_one():
    segmenter = wenmai.train_segmenter([["我住", "台", "中"]] * 5)
    restored = Tokenizer.restored(Tokenizer(segmenter).stored())
    assert restored.segmenter.segment("我住台中") == ["我住", "台", "中"]


def test_a_model_honours_the_aliases_of_the_corpus_that_it_reads(corpus):
    texts, labels = ["老闆", "家人", "頭痛"], ["against", "favor", "favor"]
    model, posts = mining.Classifier.train(texts, labels), corpus.select("side=against")
    assert set(mining.classify(model, posts)["label"]) == {"against"}
    assert wenmai.evaluate(model, posts, label="side")["accuracy"][0] == 1
    assert model.predict(["頭家"]).tolist() == ["favor"]
    assert StanceModel.train(texts, labels).for_source(posts).predict(["頭家"])[0] == "against"


def test_only_whole_aliases_are_replaced():
    tokenizer = Tokenizer(wenmai.Segmenter(words=["美國"]), {"cat": "feline", "美國": "USA"})
    texts = ["", "Cat cats", "no alias", "美国AI", "cat"]
    assert tokenizer.unaliased(texts) == ["", "feline cats", "no alias", " USA AI", "feline"]


def test_predictions_are_stored_filtered_and_learnt_from(corpus, rows, tmp_path):
    model = tmp_path / "model"
    rows("train", "classifier", corpus.path, "--label", "side", "--where", "half=0", "-o", model)
    found = rows(
        "classify", model, corpus.path, "--store", "guess", "--with", "side", "--reasons", 0
    )
    assert list(found[0]) == ["document", "id", "label", "probability", "side"]
    stored = wenmai.Corpus(corpus.path)
    assert stored.ids(stored.select("guess=favor").numbers) == [f"favor{n}" for n in range(8)]
    assert rows("features", corpus.path, "--label", "guess", "--top", 1)[0]["documents"] == 8


def test_assigned_labels_propagate(corpus):
    known = POSTS[POSTS.half == 0]
    wenmai.assign(corpus, pd.DataFrame({"id": known.id, "label": known.side}))
    links = list(zip(known.id, POSTS.id[POSTS.half == 1], strict=True))
    found = mining.propagate(corpus, links, store="spread", with_columns="side")
    assert found["label"].tolist() == found["side"].tolist()
    assert len(corpus.select("spread=against")) == found["given"].sum() == 8


def test_senses_are_found_under_an_alias(corpus, tmp_path):
    uses = {
        "text": ["老闆不同意", "老闆請結帳", ""],
        "lemma": "老闆",
        "sense": ["雇主", "店主", "店主"],
    }
    tagged = wenmai.mine(pd.DataFrame(uses), tmp_path / "uses.wenmai", report=False)
    mining.train_senses(tagged, tmp_path / "model")
    found = mining.tag_senses(tmp_path / "model", corpus, with_columns="side")
    assert found["document"].tolist() == list(range(8, 16))
    assert set(zip(found["lemma"], found["sense"], strict=True)) == {("老闆", "雇主")}
    assert mining.tag_senses(tmp_path / "model", pd.DataFrame(uses))["document"].tolist() == [0, 1]
