import random

import pytest

from wenmai import Segmenter
from wenmai.language.gold import read_segmented, score_words

# A standard of its own, which the shipped model would not follow.
WORDS = "我住 台 中 研究生命 的起源 今天下 雨 圖書 館員 很 喜歡看 書".split()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, choose = tmp_path_factory.mktemp("gold"), random.Random(0).choices
    sentences = [choose(WORDS, k=6) for _ in range(260)]
    (folder / "train.txt").write_text("\n".join(map("  ".join, sentences[:200])), "utf-8")
    (folder / "test.txt").write_text(
        "\n".join(" ".join(f"{w}/n" for w in s) for s in sentences[200:]), "utf-8"
    )
    (folder / "raw.txt").write_text("\n".join(map("".join, sentences[200:])), "utf-8")
    return folder


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--features none",
        "--features CNG+LRAVS",
        "--features tcb",
        "--features AVS,TCF --no-overlap",
    ],
)
def test_a_trained_segmenter_follows_its_data(run, rows, files, options):
    model = files / "model"
    arguments = files / "train.txt", "--raw", files / "raw.txt", "-o", model, *options.split()
    assert run("train", "segmenter", *arguments).exit_code == 0
    assert rows("evaluate", model, files / "test.txt")[0]["f1"] > 0.99
    assert Segmenter(model).adapt(["今天下雨", "今天下雨了"]).segment("我住台中") == [
        "我住",
        "台",
        "中",
    ]


def test_unsegmented_data_and_unknown_features_are_refused(run, files):
    assert (
        "no segmented text"
        in run("train", "segmenter", files / "raw.txt", "-o", files / "m").stderr
    )
    result = run("train", "segmenter", files / "train.txt", "--features", "XYZ", "-o", files / "m")
    assert "LRAVS" in result.stderr


def test_tagged_words_are_read_from_standard_input(rows, files):
    piped = rows("evaluate", "segmenter", "-", stdin=(files / "test.txt").read_bytes())
    assert piped == [rows("evaluate", "segmenter", files / "test.txt")[0] | {"data": "-"}]


def test_scores():
    scores = score_words(
        [["我", "住", "台中"]], [["我", "住", "台", "中"]], {"我", "住"}.__contains__
    )
    assert scores == pytest.approx(
        {
            "f1": 4 / 7,
            "precision": 0.5,
            "recall": 2 / 3,
            "oov_rate": 1 / 3,
            "oov_recall": 0,
            "words": 3,
        }
    )


@pytest.mark.parametrize(
    "written",
    [
        "我  住\t台中\r\n\r\n",
        "我/r 住/v 台中/ns",
        "我_PN 住_VV 台中_NR",
        "我(Nh)\u3000住(VCL)\u3000台中(Nc)",
        "我\tS\n住\tS\n台\tB\n中\tE\n\n",
        "我 B\n住 B\n台 B\n中 I",
        "我\tPRON\n住\tVERB\n台中\tPROPN\n",
        "".join(
            f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(["我", "住", "台中"], 1)
        ),
    ],
)
def test_every_usual_format_gives_the_same_words(tmp_path, written):
    (tmp_path / "gold.txt").write_text(written, "utf-8")
    assert read_segmented(tmp_path / "gold.txt") == [["我", "住", "台中"]]
