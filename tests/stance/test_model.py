import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from wenmai import WenmaiError
from wenmai.stance import StanceModel
from wenmai.stance.scoring import Decision, stance_scores

STANCES = ["favor", "against", "none"] * 30


def test_it_learns_and_survives_saving(write_posts, tmp_path):
    model = StanceModel.train(write_posts(STANCES), STANCES)
    new = [*write_posts(STANCES, seed=5), " ", "//@路人:期待通車"]
    assert model.judge(new)["stance"].tolist() == [*STANCES, "none", "none"]
    assert model.judge([]).empty
    model.save(tmp_path / "model")
    assert StanceModel.load(tmp_path / "model").judge(new).equals(model.judge(new))
    sides = StanceModel.load(tmp_path / "model").keyword_rows().set_index("keyword")["side"]
    assert (sides["方便"], sides["噪音"]) == ("favor", "against")


def test_probabilities_are_right_as_often_as_they_claim(write_posts):
    model = StanceModel.train(write_posts(STANCES * 20, 0.3), STANCES * 20, folds=5)
    # In another order, since the posts' serial numbers would give their stances away.
    new = np.random.default_rng(0).permutation(STANCES * 20)
    found = model.judge(write_posts(new, 0.3, seed=3))
    right = (found["stance"] == new).mean()
    assert found["probability"].mean() == pytest.approx(right, abs=0.03)


def test_two_posts_are_enough_to_train():
    model = StanceModel.train(["great plan", "awful waste"], ["for", "against"])
    assert model.judge(["great", "awful"])["stance"].tolist() == ["for", "against"]


def test_denial_carries_over_to_new_wordings():
    words = ["good", "useful", "fair", "wise", "safe", "cheap"]
    texts = [f"it is {no}{word}" for word in words for no in ("", "not ", "very ", "never ")]
    model = StanceModel.train(texts, ["favor", "against"] * 12)
    assert model.judge(["hardly useful", "truly useful"])["score"].is_monotonic_increasing


def test_the_same_words_can_favour_one_target_and_oppose_another(write_posts):
    opposite = {"favor": "against", "against": "favor", "none": "none"}
    labels = STANCES + [opposite[stance] for stance in STANCES]
    model = StanceModel.train(write_posts(STANCES * 2), labels, ["輕軌"] * 90 + ["公車"] * 90)
    found = model.judge(["期待通車，輕軌很方便"] * 2, ["轻轨", "公車"])
    assert found["stance"].tolist() == ["favor", "against"]
    with pytest.raises(WenmaiError, match="no target '捷運'"):
        model.require_target("捷運")


def test_rare_targets_are_read_by_their_names():
    names = [f"plan{a}{b}" for a in "abcdefgh" for b in "uvwxyz"]
    texts = [f"{name} is {word}" for name in names for word in ("fine", "awful", "fine")]
    targets = [target for name in names for target in (name, name, f"q{name[::-1]}")]
    model = StanceModel.train(texts, ["favor", "against", "none"] * 48, targets)
    assert model.judge(["trams is fine"] * 2, ["trams", "budget"])["stance"].tolist() == [
        "favor",
        "none",
    ]


def test_self_training_learns_words_that_no_labelled_post_has():
    texts = [f"{word} {n}" for n in range(10) for word in ("great", "awful")]
    raw = [f"{words} {n}" for n in range(100, 130) for words in ("great 讚讚", "awful 爛爛")]
    labels, new = ["favor", "against"] * 10, ["讚讚", "爛爛"]
    assert StanceModel.train(texts, labels).judge(new)["score"].nunique() == 1
    taught = StanceModel.train(texts, labels, unlabelled=raw)
    assert taught.judge(new)["stance"].tolist() == ["favor", "against"]


def test_the_published_method_is_an_svm_on_the_keywords_tf_idf():
    random, words = np.random.default_rng(0), ["aa", "bb", "cc", "dd", "ee", "ff"]
    texts = [" ".join(random.choice([*words, "other"], 5)) for _ in range(200)]
    labels = [
        "favor" if t.count("a") + random.normal() > t.count("e") else "against" for t in texts
    ]
    model = StanceModel.train(texts, labels, method="published", pro=words[:3], con=words[3:])
    matrix = TfidfVectorizer(vocabulary=words, sublinear_tf=True).fit_transform(texts)
    expected = LinearSVC().fit(matrix, labels).predict(matrix)
    assert (model.judge(texts)["stance"] == expected).mean() > 0.97


def test_commands_train_judge_and_score_with_the_users_own_labels(
    run, rows, write_csv, write_posts, campaign, tmp_path
):
    labels = [{"favor": "挺", "against": "嗆", "none": "路過"}[stance] for stance in STANCES]
    data = write_csv(tmp_path / "coded.csv", text=write_posts(STANCES), Stance=labels)
    train = "train", "stance", data, "-o", tmp_path / "model"
    assert "--favor-label and --against-label" in run(*train).stderr
    more = "--keywords", tmp_path / "words.csv", "--unlabelled", campaign[0].path
    assert "deviation" in run(*train, "--favor-label", "挺", "--against-label", "嗆", *more).stdout
    assert "噪音,against" in (tmp_path / "words.csv").read_text("utf-8")
    assert [row["stance"] for row in rows("stance", data, "--model", train[-1])] == labels
    assert rows("evaluate", train[-1], data)[0]["f_avg"] == 1
    other = write_csv(tmp_path / "other.csv", text=["好"], Stance=["讚"])
    message = run("evaluate", train[-1], other).stderr
    assert "讚" in message and "挺" in message and "--" not in message


def test_labels_of_one_side_are_refused():
    with pytest.raises(WenmaiError, match="Both sides need"):
        StanceModel.train(["a", "b"], [1, 0])


def test_a_misspelt_label_does_not_quietly_become_neutral():
    with pytest.raises(WenmaiError, match="No post has the label 'nay'"):
        StanceModel.train(list("abc"), ["aye", "no", "nae"], favor=["aye"], against=["no", "nay"])


def test_decisions_score_a_higher_f_avg_than_the_likeliest_stance():
    random = np.random.default_rng(0)
    probabilities = random.dirichlet([0.6, 2, 2], 20_000)
    sides = (random.random((20_000, 1)) > probabilities.cumsum(axis=1)).sum(axis=1)
    decide = Decision.fit(probabilities)
    ours, likeliest = (
        stance_scores(sides, each)["f_avg"]
        for each in (decide(probabilities), probabilities.argmax(axis=1))
    )
    assert ours > likeliest + 0.02
    assert decide(np.eye(3)).tolist() == [0, 1, 2]


def test_blank_posts_train_nothing():
    with pytest.raises(WenmaiError, match="all blank"):
        StanceModel.train(["", " "], ["favor", "against"])
