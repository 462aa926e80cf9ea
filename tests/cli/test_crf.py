import pickle
import subprocess
import sys
from itertools import product

import pytest

import wenmai
from wenmai.crf import CRF, ColumnTagger, read_columns

TEMPLATE = "U00:%x[0,0]\nU01:%x[0,1]\nU02:%x[-1,1]/%x[0,1]\nB\n"
DATA = "".join(
    f"the D B-NP\n{subject} N I-NP\n{verb} V B-VP\n{thing} N B-NP\n. P O\n\n"
    for subject, verb, thing in product(("cat", "貓", "cook"), ("eats", "likes"), ("fish", "茶"))
)
NEW = "the D\nowl N\nsees V\nmice N\n"


@pytest.fixture
def train(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*options, template=TEMPLATE, data=DATA, output="model"):
        (tmp_path / "template").write_text(template, "utf-8")
        (tmp_path / "data").write_text(data, "utf-8")
        return run("crf", "train", "template", "data", "-o", output, *options)

    return invoke


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--algorithm", "lbfgs", "--c1", 0.1, "--all-states"),
        ("--dev", "data", "--min-freq", 2, "-v"),
        ("--early-stopping",),
    ],
)
def test_train_and_tag(train, run, options):
    assert train(*options).exit_code == 0
    tagged = run("crf", "tag", "model", stdin=NEW).stdout
    assert tagged == "the\tD\tB-NP\nowl\tN\tI-NP\nsees\tV\tB-VP\nmice\tN\tB-NP\n\n"
    assert run("crf", "tag", "model", "data").stdout.startswith("the\tD\tB-NP\tB-NP\n")
    assert run("crf", "tag", "model", stdin="\n").stdout == ""


def test_best_labellings_and_probabilities(train, run, rows):
    train()
    lines = run("crf", "tag", "model", "-n", 3, "--probabilities", stdin=NEW).stdout.split("\n")
    found = rows("crf", "tag", "model", "-n", 3, stdin=NEW)
    assert [row["rank"] for row in found] == [1] * 4 + [2] * 4 + [3] * 4
    assert lines[6] == f"# 1 {found[4]['path_probability']:.6f}"
    assert lines[1] == f"the\tD\tB-NP/{found[0]['probability']:.6f}"
    assert found[0]["probability"] >= found[0]["path_probability"] > found[4]["path_probability"]
    last = rows("crf", "tag", "model", "data")[-1]
    assert (last["sequence"], last["position"], last["given"], last["label"]) == (12, 5, "O", "O")
    assert len(rows("crf", "tag", "model", "-n", 9, stdin="a N")) == 4


def test_evaluate(train, rows, tmp_path):
    train()
    (tmp_path / "test").write_text("the D B-NP\nowl N B-NP\nsees V B-XP\n\n. P O\nthe D B-NP\n")
    (row,) = rows("evaluate", "model", "test")
    assert (row["accuracy"], row["sequence_accuracy"], row["recall"]) == (0.6, 0.5, 0.25)
    details = rows("evaluate", "model", "test", "data", "--details")
    assert [(row["label"], row["given"]) for row in details] == [("NP", 27), ("VP", 12), ("XP", 1)]


def test_features_are_spelled_as_in_crfpp(train, rows):
    train()
    found = rows("crf", "features", "model", "data", "--only", "B-VP", "--top", 2)
    assert {row["feature"] for row in found} == {"U01:V", "U02:N/V"}


def test_templates_with_one_name_share_features_and_no_b_means_no_transitions(train):
    train(template="U:%x[0,1]\nU:%x[1,1]\n")
    tagger = ColumnTagger.load("model")
    assert len(tagger.model_.keys) == len("DNVP") + 1
    assert not tagger.model_.weights.transitions.any()


def test_partial_labels_and_a_warm_start(train):
    train("--partial", data=DATA.replace("貓 N I-NP", "貓 N ?").replace("茶 N B-NP", "茶 N B-NP|O"))
    train("--start", "model", "--max-iterations", 1, data="oh X B-INTJ\n", output="more")
    tagger = pickle.loads(pickle.dumps(ColumnTagger.load("more")))
    assert tagger.classes_ == ["B-NP", "I-NP", "B-VP", "O", "B-INTJ"]
    train()
    assert tagger.predict(read_columns("data")) == [["B-NP", "I-NP", "B-VP", "B-NP", "O"]] * 12


def test_the_same_seed_gives_the_same_file(train, tmp_path):
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        train("--seed", seed, output=name)
    first, again, other = ((tmp_path / name).read_bytes() for name in "abc")
    assert first == again != other


def test_mistakes_are_named(train, run):
    assert "line 1 reads column 2" in train(template="U:%x[0,2]").stderr
    assert "no tokens" in train(data="\n").stderr
    assert "also an input" in train(output="data").stderr
    assert "--min-freq" in train("--max-memory", 1e-9).stderr
    train()
    assert "other templates" in train("--start", "model", template="U:%x[0,0]").stderr
    assert "has 1 columns" in run("crf", "tag", "model", stdin="owl\n").stderr


def test_each_crf_file_opens_as_its_own_class(train, run):
    train()
    CRF().fit([[["a"]]], [["A"]]).save("dicts")
    assert [type(wenmai.load_model(name)) for name in ("model", "dicts")] == [ColumnTagger, CRF]
    assert "CRF.load" in run("crf", "tag", "dicts", "data").stderr
    assert "feature dicts" in run("evaluate", "dicts", "data").stderr
    with pytest.raises(wenmai.WenmaiError, match=r"ColumnTagger\.load"):
        CRF.load("model")


def test_the_registry_trains_the_same_model(train, tmp_path):
    train()
    wenmai.train("crf", [tmp_path / "data"], "again", template="template")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "model").read_bytes()


def test_the_engine_imports_no_heavy_library():
    heavy = "{'sklearn', 'pandas', 'scipy.sparse'}"
    script = (
        f"import sys, wenmai.crf.model, wenmai.crf.tagging; assert not {heavy} & {{*sys.modules}}"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_failed_fit_leaves_the_tagger_as_it_was(train):
    train()
    tagger, data = ColumnTagger.load("model"), read_columns("data")
    before, tagger.template, tagger.max_memory = tagger.predict(data), ["U9:%x[0,1]"], 1e-9
    with pytest.raises(wenmai.WenmaiError, match="memory"):
        tagger.fit(data)
    assert tagger.predict(data) == before
