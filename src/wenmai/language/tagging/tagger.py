"""The tagger that users hold, whichever method is inside."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from wenmai.crf.lattice import UNKNOWN
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import SHIPPED, Stored, load_stored, nest, save_stored
from wenmai.language.tagging.classic import ClassicTagging
from wenmai.language.tagging.features import TRAINING, CrfTagging
from wenmai.language.tagging.rules import Thresholds
from wenmai.language.tagging.tokens import TaggerTokens

if TYPE_CHECKING:
    from pandas import DataFrame

KIND, VERSION = "tagger", 1
METHODS = ("crf", "claws", "volsunga")
MOST_TAGS = 2000

Tagging = CrfTagging | ClassicTagging


def _restored(stored: Stored) -> tuple[dict[str, Any], Tagging]:
    kind = CrfTagging if stored.settings["about"]["method"] == "crf" else ClassicTagging
    return stored.settings["about"], kind.restored(stored.part("tagging"))


@cache
def _shipped() -> tuple[dict[str, Any], Tagging]:
    return _restored(load_stored(SHIPPED / f"{KIND}.safetensors", KIND, VERSION))


class Tagger:
    """Gives each word one of `labels`. By default, Universal POS tags for Chinese.

    `model` is a file that `train tagger` or `save` wrote. Threads may share a tagger.
    """

    def __init__(self, model: str | Path | Stored | None = None) -> None:
        if model is not None and not isinstance(model, Stored):
            model = load_stored(model, KIND, VERSION)
        self._about, self._tagging = _shipped() if model is None else _restored(model)
        self.labels: list[str] = list(self._about["labels"])
        self.method: str = self._about["method"]
        # Which column of CoNLL-U the tags came from.
        self.column: str = self._about["column"]

    @classmethod
    def of(
        cls, tagging: Tagging, labels: Sequence[str], method: str = "crf", column: str = "upos"
    ) -> "Tagger":
        """By way of the stored form, so that it tags alike before and after it is saved."""
        about = {"labels": list(labels), "method": method, "column": column.lower()}
        return cls(nest({"tagging": tagging.stored()}, about=about))

    @classmethod
    def train(
        cls,
        sentences: Iterable[Sequence[tuple[str, str]]],
        method: str = "crf",
        *,
        rules: bool = True,
        support: int = Thresholds().support,
        confidence: float = Thresholds().confidence,
        epochs: int = TRAINING.epochs,
        seed: int = 0,
        column: str = "upos",
    ) -> "Tagger":
        """Learn from sentences of (word, tag) alone. An empty tag is an unknown one.

        `epochs` and `seed` are for the CRF; `rules` and their thresholds for the other methods.
        """
        require_choice("tagging method", method, METHODS)
        if epochs < 1 or support < 1 or not 0 < confidence <= 1:
            raise WenmaiError("Epochs and support start at 1, and confidence is a share up to 1.")
        tokens, tags, labels = _numbered(list(sentences))
        tagging: Tagging
        if method == "crf":
            training = replace(TRAINING, epochs=epochs, seed=seed)
            tagging = CrfTagging.trained(tokens, tags, labels, training)
        else:
            known = tags != UNKNOWN
            least = Thresholds(support, confidence) if rules else None
            lexical = method == "volsunga"
            tagging = ClassicTagging.trained(
                tokens.only(known), tags[known], labels, lexical, least
            )
        return cls.of(tagging, labels, method, column)

    def save(self, path: str | Path) -> None:
        save_stored(
            path, KIND, VERSION, nest({"tagging": self._tagging.stored()}, about=self._about)
        )

    def tag(self, words: Sequence[str]) -> list[str]:
        return self.tag_many([words])[0]

    def tag_many(self, texts: Iterable[Sequence[str]]) -> list[list[str]]:
        """The tags of each list of words."""
        texts = list(texts)
        if any(isinstance(words, str) for words in texts):
            raise WenmaiError("A tagger takes lists of words. Cut the text with `segment` first.")
        tokens = TaggerTokens.of(texts)
        tags = np.array(self.labels, object)[self._tagging.label(tokens)].tolist()
        return [tags[first:end] for first, end in pairwise(tokens.bounds.tolist())]

    def tag_tokens(
        self, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, bounds: np.ndarray
    ) -> np.ndarray:
        """Each token's place in `labels`.

        Token `t` is `codes[starts[t]:ends[t]]`. Text `i` has tokens `bounds[i]` to `bounds[i + 1]`.
        """
        return self._tagging.label(TaggerTokens.checked(codes, starts, ends, bounds))

    def rules(self) -> "DataFrame":
        """The correction rules of a CLAWS or VOLSUNGA tagger, in their order of precedence."""
        import pandas as pd

        rounds = self._tagging.rounds if isinstance(self._tagging, ClassicTagging) else []
        rows = [
            (number, condition, self.labels[tag], support, support / places)
            for number, rules in enumerate(rounds, 1)
            for condition, (tag, support, places) in zip(
                rules.conditions, rules.figures.tolist(), strict=True
            )
        ]
        return pd.DataFrame(rows, columns=["round", "condition", "tag", "support", "confidence"])


def _numbered(
    sentences: list[Sequence[tuple[str, str]]],
) -> tuple[TaggerTokens, np.ndarray, list[str]]:
    tags = [tag for sentence in sentences for _, tag in sentence]
    labels = sorted(set(tags) - {""})
    if not 0 < len(labels) <= MOST_TAGS:
        raise WenmaiError(
            f"The text has {len(labels):,} different tags, and a tagger takes 1 to {MOST_TAGS:,}. "
            "Check that each word comes before its tag."
        )
    numbers = {label: number for number, label in enumerate(labels)} | {"": UNKNOWN}
    tokens = TaggerTokens.of([[word for word, _ in sentence] for sentence in sentences])
    return tokens.in_sentences(), np.array([numbers[tag] for tag in tags], np.int32), labels
