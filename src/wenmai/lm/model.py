"""A language model: n-grams, and optionally a mixture that follows each document."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from wenmai import progress
from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError, require_choice
from wenmai.estimator import Estimator
from wenmai.files.models import Stored, load_stored, model_kind, nest
from wenmai.files.options import ReadOptions
from wenmai.lm.names import MIXINGS, model_names
from wenmai.lm.text import Documents, are_sentences, read_text
from wenmai.ngram.arpa import read_arpa, write_arpa
from wenmai.ngram.model import NgramModel
from wenmai.ngram.vocabulary import END, START, UNKNOWN, in_batches
from wenmai.text.codes import owners

if TYPE_CHECKING:
    from pandas import DataFrame

    from wenmai.corpus.results import ColumnNames
    from wenmai.lm.mixture import Mixture

_BARE_KIND = "n-gram"  # The kind of an older file that holds an `NgramModel` alone.
HELD_OUT_SENTENCES = 2000
_STRETCH = 150  # Sentences: the most that are held out in a row.


def is_arpa_name(path: str | Path) -> bool:
    return str(path).lower().endswith((".arpa", ".arpa.gz"))


def note_unknown(tokens: np.ndarray) -> None:
    if np.count_nonzero(tokens == UNKNOWN) > np.count_nonzero(tokens > END):
        progress.note("The model knows few of these words. Check their case, script and spacing.")


def hold_out(text: Documents) -> tuple[Documents, Documents]:
    """Return the rest, and up to a tenth from all over: documents, or stretches of long ones."""
    total = len(text.sentences)
    if total < 2:
        raise WenmaiError("Mixture weights need held-out text. Give more text, or `held_out=`.")
    longest = max(1, min(_STRETCH, total // 10))
    cuts = [np.arange(a, b, longest) for a, b in zip(text.bounds, text.bounds[1:], strict=False)]
    pieces = Documents(text.sentences, np.concatenate([*cuts, [total]]))
    numbers = np.arange(len(pieces.bounds) - 1)
    step = min(len(numbers), max(10, total // HELD_OUT_SENTENCES))
    held = numbers % step == step // 2
    return pieces.take(numbers[~held]), pieces.take(numbers[held])


class LanguageModel(Estimator):
    """A Kneser-Ney model of n-grams up to `order`. Its methods take any text that `read_text` does.

    Args:
        unit: "word" or "character". By default, characters for unsegmented Chinese.
        prune: Drop the n-grams that are seen at most so often, with a count by order.
        mix: The models to mix in. `mixing` is "gated" or "linear", and `seed` seeds their topics.
        held_out: Text to fit the mixture's weights on. By default they are fitted on a part of the
            training text, which is then learnt whole.

    Example:
        >>> model = wenmai.lm.LanguageModel(order=2).fit(["the ship left", "the ship came back"])
        >>> int(model.perplexity(["the ship sank"])["oov"][0])
        1
    """

    kind, reads_documents = "language", True
    ngrams: NgramModel
    mixture: "Mixture | None"

    def __init__(
        self,
        order: int = 3,
        *,
        unit: str | None = None,
        prune: Sequence[int] = (),
        mix: str | Sequence[str] = (),
        mixing: str = "gated",
        held_out: Any = None,
        seed: int = 0,
    ) -> None:
        self.order, self.unit, self.prune, self.seed = order, unit, prune, seed
        self.mix, self.mixing, self.held_out = model_names(mix), mixing, held_out
        require_choice("mixing", mixing, MIXINGS)
        if held_out is not None and not self.mix:
            raise WenmaiError("Held-out text serves to weigh a mixture. Name one with `mix=`.")

    def _learn(self, text: Documents, unit: str) -> tuple[NgramModel, "Mixture | None"]:
        ngrams = NgramModel.train(text.sentences, self.order, unit, self.prune)
        if not self.mix:
            return ngrams, None
        from wenmai.lm.components.base import TrainingText
        from wenmai.lm.mixture import Mixture

        tokens, _ = ngrams.vocabulary.encode(text.sentences)
        training = TrainingText(tokens, text.bounds, len(ngrams.vocabulary), self.seed)
        return ngrams, Mixture.learn(self.mix, self.mixing, ngrams.trie, training)

    def fit(self, X: Any, y: None = None) -> Self:
        """Learn from the text `X`, which needs no labels."""
        if y is not None:
            raise WenmaiError("A language model takes no labels. Give `order=` by its name.")
        text = read_text(X)
        unit = self.unit or text.likely_unit()
        if self.unit is None and unit == "character":
            progress.note("The text has few spaces, so the model is of characters. See `unit=`.")
        progress.stage(f"Learning from {len(text.sentences):,} sentences")
        ngrams, mixture = self._learn(text, unit)
        if mixture is not None:
            given = self.held_out
            rest, held = hold_out(text) if given is None else (text, read_text(given))
            known, trial = (ngrams, mixture) if rest is text else self._learn(rest, unit)
            assert trial is not None
            progress.stage("Fitting the mixture's weights", len(held.sentences))
            trial = trial.fitted(known.vocabulary.encode(held.sentences)[0], held.bounds)
            mixture = replace(mixture, blend=trial.blend, gate=trial.gate)
        self.ngrams, self.mixture = ngrams, mixture
        return self

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[Documents, None]:
        from wenmai.corpus.source import open_source

        return read_text(open_source(data, reading)), None

    def token_scores(self, text: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return the text's tokens, sentence ends among them, and each one's log10 probability."""
        documents, trie = read_text(text), self.ngrams.trie

        def score(sentences: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
            tokens, _ = self.ngrams.vocabulary.encode(sentences)
            return tokens, trie.token_scores(trie.match(tokens))

        parts = map_threads(score, in_batches(documents.sentences))
        tokens, scores = map(np.concatenate, zip(*parts, strict=True))
        if self.mixture is not None:
            progress.stage("Scoring", len(documents.sentences))
            scores = np.log10(self.mixture.probabilities(tokens, documents.bounds))
        return tokens[tokens != START], scores[tokens != START]

    def perplexity(self, text: Any) -> "DataFrame":
        """Return one row. `tokens` counts words and sentence ends. `perplexity` omits the `oov`."""
        import pandas as pd

        tokens, scores = self.token_scores(text)
        known = tokens != UNKNOWN
        note_unknown(tokens)
        row = {
            "perplexity": 10 ** -scores[known].mean(dtype=np.float64),
            "tokens": len(tokens),
            "oov": np.count_nonzero(~known),
            "perplexity_with_oov": 10 ** -scores.mean(dtype=np.float64),
        }
        return pd.DataFrame([row])

    def score(self, text: Any, with_columns: "ColumnNames" = ()) -> "DataFrame":
        """Return a row for each sentence. A corpus's rows name their document, and take columns."""
        import pandas as pd

        documents = read_text(text)
        if with_columns and documents.corpus is None:
            raise WenmaiError("`with_columns=` needs a corpus. Make one with `mine()`.")
        tokens, scores = self.token_scores(documents)
        bounds = np.append(0, np.flatnonzero(tokens == END) + 1)
        rows = {
            "text": documents.sentences,
            "log10_probability": np.add.reduceat(scores, bounds[:-1], dtype=np.float64),
            "tokens": np.diff(bounds),
            "oov": np.add.reduceat(tokens == UNKNOWN, bounds[:-1], dtype=np.int64),
        }
        if (corpus := documents.corpus) is None:
            return pd.DataFrame(rows)
        from wenmai.corpus.results import document_rows

        return document_rows(corpus, corpus.numbers[owners(documents.bounds)], rows, with_columns)

    def predict(self, X: Any) -> np.ndarray:
        """Return each sentence's log10 probability. In a list, an empty sentence has one too."""
        text = Documents.of([X]) if are_sentences(X) else read_text(X)
        return self.score(text)["log10_probability"].to_numpy() if text.sentences else np.empty(0)

    def evaluate(self, X: Any, y: None = None, *, details: bool = False) -> "DataFrame":
        """Return the `perplexity` of the text `X` or, with `details`, its sentences' scores."""
        return self.score(X) if details else self.perplexity(X)

    def stored(self) -> Stored:
        mixture = {} if self.mixture is None else {"mixture": self.mixture.stored()}
        return nest({"ngrams": self.ngrams.stored()} | mixture)

    @classmethod
    def _of(cls, ngrams: NgramModel) -> Self:
        model = cls(ngrams.trie.order, unit=ngrams.vocabulary.unit)
        model.ngrams, model.mixture = ngrams, None
        return model

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        model = cls._of(NgramModel.restored(stored.part("ngrams")))
        if "mixture" in stored.settings:
            from wenmai.lm.mixture import Mixture

            model.mixture = Mixture.restored(stored.part("mixture"), model.ngrams.trie)
            model.mix, model.mixing = model.mixture.names, model.mixture.mixing
        return model

    def save(self, path: str | Path) -> None:
        """Write the model. A name that ends in `.arpa` or `.arpa.gz` gives ARPA text."""
        if not is_arpa_name(path):
            return super().save(path)
        if self.mixture is not None:
            progress.note("An ARPA file holds the n-grams alone, without the mixture.")
        return write_arpa(self.ngrams, path)

    @classmethod
    def load(cls, path: str | Path, unit: str | None = None) -> Self:
        """Return the model in a model file, or in an ARPA file, whose `unit` may be given."""
        with Path(path).open("rb") as stream:
            # A model file opens with its header's length in eight bytes, and then with JSON.
            is_model_file = stream.read(9)[4:] == b"\0\0\0\0{"
        if not is_model_file:
            return cls._of(read_arpa(path, unit))
        if model_kind(path) == _BARE_KIND:
            return cls._of(NgramModel.restored(load_stored(path, _BARE_KIND, 1)))
        return super().load(path)
