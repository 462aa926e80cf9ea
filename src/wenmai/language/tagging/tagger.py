"""The tagger that users hold, whichever method is inside."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from wenmai import progress
from wenmai.crf.lattice import UNKNOWN
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import Stored, nest
from wenmai.files.options import ReadOptions
from wenmai.language.segmentation import Segmentation
from wenmai.language.shipped import ShippedEstimator
from wenmai.language.tagging.classic import ClassicTagging
from wenmai.language.tagging.features import TRAINING, CrfTagging
from wenmai.language.tagging.rules import Thresholds
from wenmai.language.tagging.tokens import TaggerTokens

if TYPE_CHECKING:
    from pandas import DataFrame

METHODS = ("crf", "claws", "volsunga")
MOST_TAGS = 2000

Tagging = CrfTagging | ClassicTagging


def tagger_file(tagging: Tagging, labels: Sequence[str], method: str, column: str) -> Stored:
    about = {"labels": list(labels), "method": method, "column": column.lower()}
    return nest({"tagging": tagging.stored()}, about=about)


def _words_and_tags(X: Iterable[Sequence[Any]], y: Any) -> tuple[list[Sequence[str]], list[str]]:
    """Return the sentences' words, and all their tags in one list."""
    texts = list(X)
    if y is None and not any(isinstance(item, str) for item in chain.from_iterable(texts)):
        return [[word for word, _ in s] for s in texts], [tag for s in texts for _, tag in s]
    if y is None or list(map(len, texts)) != list(map(len, y := list(y))):
        raise WenmaiError("Give sentences of (word, tag) pairs, or a tag in `y` for each word.")
    return texts, list(chain.from_iterable(y))


class Tagger(ShippedEstimator):
    """A model that gives each word one of its `labels`. Threads may share one.

    Args:
        model: A tagger's file; by default the shipped one, of Universal POS tags for Chinese.
        method: What `fit` trains: "crf", which has `epochs` and a `seed`; or "claws" or "volsunga",
            which mine `rules` that mend `support` errors and reach a `confidence`.
        column: The column of CoNLL-U that holds the tags. It and `method` default to the model's.

    Example:
        >>> wenmai.Tagger().tag(["學生", "很", "喜歡", "台北"])
        ['NOUN', 'ADV', 'VERB', 'PROPN']
    """

    kind = "tagger"

    @staticmethod
    def _restore(stored: Stored) -> Tagging:
        kind = CrfTagging if stored.settings["about"]["method"] == "crf" else ClassicTagging
        return kind.restored(stored.part("tagging"))

    def __init__(
        self,
        model: str | Path | Stored | None = None,
        *,
        method: str | None = None,
        rules: bool = True,
        support: int = Thresholds().support,
        confidence: float = Thresholds().confidence,
        epochs: int = TRAINING.epochs,
        seed: int = 0,
        column: str | None = None,
    ) -> None:
        self._stored, self._tagging = self._open(model)
        about = self._stored.settings["about"]
        self.method: str = method or about["method"]
        self.column: str = column or about["column"]
        require_choice("tagging method", self.method, METHODS)
        if epochs < 1 or support < 1 or not 0 < confidence <= 1:
            raise WenmaiError("Epochs and support start at 1, and confidence is a share up to 1.")
        self.training = replace(TRAINING, epochs=epochs, seed=seed)
        self.thresholds = Thresholds(support, confidence) if rules else None

    @property
    def labels(self) -> list[str]:
        return list(self._stored.settings["about"]["labels"])

    def fit(self, X: Iterable[Sequence[Any]], y: Iterable[Sequence[str]] | None = None) -> Self:
        """Learn from sentences of (word, tag), or of words with tags in `y`. "" is unknown."""
        texts, given = _words_and_tags(X, y)
        labels = sorted(set(given) - {""})
        if not 0 < len(labels) <= MOST_TAGS:
            raise WenmaiError(
                f"The text has {len(labels):,} different tags, and a tagger takes 1 to "
                f"{MOST_TAGS:,}. Check that each word comes before its tag."
            )
        progress.note(f"Learning {len(labels):,} tags from {len(given):,} words.")
        numbers = {label: number for number, label in enumerate(labels)} | {"": UNKNOWN}
        tags = np.array([numbers[tag] for tag in given], np.int32)
        tokens, known = TaggerTokens.of(texts).in_sentences(), tags != UNKNOWN
        if self.method == "crf":
            tagging: Tagging = CrfTagging.trained(tokens, tags, labels, self.training)
        else:
            options = labels, self.method == "volsunga", self.thresholds
            tagging = ClassicTagging.trained(tokens.only(known), tags[known], *options)
        # By way of the stored form, so that it tags alike before and after it is saved.
        stored = tagger_file(tagging, labels, self.method, self.column)
        self._stored, self._tagging = self._open(stored)
        return self

    def fit_data(self, data: Any, reading: ReadOptions | None = None) -> "DataFrame | None":
        self.column = (reading.label if reading else None) or self.column
        return super().fit_data(data, reading)

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[Any, None]:
        from wenmai.language.tagging.tagged import read_tagged

        return read_tagged(data, reading.label or self.column, reading.encoding), None

    def evaluate(self, X: Any, y: Any = None, *, details: bool = False) -> "DataFrame":
        """Return the accuracy on the words that have a tag or, with `details`, each tag's F1."""
        from pandas import DataFrame

        texts, given = _words_and_tags(X, y)
        rows = DataFrame({"right": given, "found": list(chain.from_iterable(self.predict(texts)))})
        rows = rows[rows["right"] != ""]
        if rows["right"].isin(self.labels).mean() < 0.5:
            progress.note("Most of the data's tags are not among the model's: the tag sets differ.")
        if details:
            from wenmai.learn.validation import class_scores

            return class_scores(rows["right"].tolist(), rows["found"].tolist())
        return DataFrame([{"accuracy": rows["right"].eq(rows["found"]).mean(), "words": len(rows)}])

    def predict(self, X: Iterable[Sequence[str]]) -> list[list[str]]:
        """Return the tags of each list of words in `X`."""
        return self.tag_many(X)

    def tag(self, words: Sequence[str]) -> list[str]:
        return self.tag_many([words])[0]

    def tag_many(self, texts: Iterable[Sequence[str]]) -> list[list[str]]:
        """Return the tags of each list of words."""
        texts = list(texts)
        if any(isinstance(words, str) for words in texts):
            raise WenmaiError("A tagger takes lists of words. Cut the text with `segment()` first.")
        return self.tag_segmented(TaggerTokens.of(texts))

    def tag_segmented(self, cut: Segmentation | TaggerTokens) -> list[list[str]]:
        """Return the tags of each text that `Segmenter.segment_many` has cut."""
        numbers = self._tagging.label(TaggerTokens(cut.codes, cut.starts, cut.ends, cut.bounds))
        tags = np.array(self.labels, object)[numbers].tolist()
        return [tags[first:end] for first, end in pairwise(cut.bounds.tolist())]

    def tag_tokens(
        self, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, bounds: np.ndarray
    ) -> np.ndarray:
        """Return each token's place in `labels`.

        Token `t` is `codes[starts[t]:ends[t]]`. Text `i` has tokens `bounds[i]` to `bounds[i + 1]`.
        """
        return self._tagging.label(TaggerTokens.checked(codes, starts, ends, bounds))

    def rules(self) -> "DataFrame":
        """Return the correction rules of a CLAWS or VOLSUNGA tagger, in order of precedence."""
        import pandas as pd

        rounds = self._tagging.rounds if isinstance(self._tagging, ClassicTagging) else []
        labels = self.labels
        rows = [
            (number, condition, labels[tag], support, support / places)
            for number, rules in enumerate(rounds, 1)
            for condition, (tag, support, places) in zip(
                rules.conditions, rules.figures.tolist(), strict=True
            )
        ]
        return pd.DataFrame(rows, columns=["round", "condition", "tag", "support", "confidence"])
