"""A language model: n-grams, and optionally a mixture that follows each document."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wenmai import progress
from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import load_stored, model_kind, nest, save_stored
from wenmai.lm.names import MIXINGS, model_names
from wenmai.lm.text import Documents, Text, documents_of
from wenmai.ngram.arpa import read_arpa, write_arpa
from wenmai.ngram.kneser_ney import estimate, thresholds_for
from wenmai.ngram.model import KIND as NGRAM_KIND
from wenmai.ngram.model import NgramModel, learn_vocabulary
from wenmai.ngram.vocabulary import END, START, UNKNOWN, in_batches

if TYPE_CHECKING:
    from pandas import DataFrame

    from wenmai.lm.mixture import Mixture

KIND, VERSION = "language", 1
HELD_OUT_SENTENCES = 2000
_STRETCH = 150  # Sentences: the most that are held out in a row.


def is_arpa_name(path: str | Path) -> bool:
    return str(path).lower().endswith((".arpa", ".arpa.gz"))


def note_unknown(tokens: np.ndarray) -> None:
    if np.count_nonzero(tokens == UNKNOWN) > np.count_nonzero(tokens > END):
        progress.note("The model knows few of these words. Check their case, script and spacing.")


def hold_out(text: Documents) -> tuple[Documents, Documents]:
    """The rest, and up to a tenth: documents, or stretches of long ones, from all over the text."""
    total = len(text.sentences)
    if total < 2:
        raise WenmaiError("Mixture weights need held-out text. Give more sentences, or --held-out.")
    longest = max(1, min(_STRETCH, total // 10))
    cuts = [np.arange(a, b, longest) for a, b in zip(text.bounds, text.bounds[1:], strict=False)]
    pieces = Documents(text.sentences, np.concatenate([*cuts, [total]]))
    numbers = np.arange(len(pieces.bounds) - 1)
    step = min(len(numbers), max(10, total // HELD_OUT_SENTENCES))
    held = numbers % step == step // 2
    return pieces.take(numbers[~held]), pieces.take(numbers[held])


class LanguageModel:
    def __init__(self, ngrams: NgramModel, mixture: "Mixture | None" = None) -> None:
        self.ngrams = ngrams
        self.mixture = mixture

    @classmethod
    def train(
        cls,
        text: Text,
        order: int = 3,
        *,
        unit: str | None = None,
        prune: Sequence[int] = (),
        mix: str | Sequence[str] = (),
        mixing: str = "gated",
        held_out: Text | None = None,
        seed: int = 0,
    ) -> "LanguageModel":
        """`mix` names the models to mix in. Their weights are fitted on `held_out`.

        Without `held_out` they are fitted on a part of the text, which is then learnt whole.
        """
        names, rare = model_names(mix), thresholds_for(prune, order)[0]
        require_choice("mixing", mixing, MIXINGS)
        if held_out is not None and not names:
            raise WenmaiError(
                "Held-out text serves to weigh a mixture. Name its models with --mix."
            )
        documents = documents_of(text)
        chosen_unit = unit or documents.likely_unit()
        if unit is None and chosen_unit == "character":
            progress.note("The text has few spaces, so the model is of characters. See --unit.")

        def learn(part: Documents) -> LanguageModel:
            vocabulary, tokens = learn_vocabulary(part.sentences, chosen_unit, rare)
            model = cls(NgramModel(vocabulary, estimate(tokens, len(vocabulary), order, prune)))
            if names:
                from wenmai.lm.components.base import TrainingText
                from wenmai.lm.mixture import Mixture

                training = TrainingText(tokens, part.bounds, len(vocabulary), seed)
                model.mixture = Mixture.learn(names, mixing, model.ngrams.trie, training)
            return model

        progress.stage(f"Learning from {len(documents.sentences):,} sentences")
        model = learn(documents)
        if model.mixture is not None:
            if held_out is None:
                rest, held_out = hold_out(documents)
                model.mixture = model.mixture.weighted_as(learn(rest)._fit(held_out))
            else:
                model.mixture = model._fit(documents_of(held_out))
        return model

    def _fit(self, text: Documents) -> "Mixture":
        assert self.mixture is not None
        progress.stage("Fitting the mixture's weights", len(text.sentences))
        return self.mixture.fitted(self.ngrams.vocabulary.encode(text.sentences)[0], text.bounds)

    def token_scores(self, text: Text) -> tuple[np.ndarray, np.ndarray]:
        """The text's tokens, sentence ends among them, and the log10 probability of each."""
        documents, trie = documents_of(text), self.ngrams.trie

        def score(sentences: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
            tokens, _ = self.ngrams.vocabulary.encode(sentences)
            return tokens, trie.token_scores(trie.match(tokens))

        parts = map_threads(score, in_batches(documents.sentences))
        tokens, scores = map(np.concatenate, zip(*parts, strict=True))
        if self.mixture is not None:
            progress.stage("Scoring", len(documents.sentences))
            scores = np.log10(self.mixture.probabilities(tokens, documents.bounds))
        return tokens[tokens != START], scores[tokens != START]

    def perplexity(self, text: Text) -> "DataFrame":
        """One row. `tokens` counts words and sentence ends; `perplexity` leaves out the `oov`."""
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

    def score(self, text: Text) -> "DataFrame":
        """A row for each sentence, with its log10 probability."""
        import pandas as pd

        documents = documents_of(text)
        tokens, scores = self.token_scores(documents)
        bounds = np.append(0, np.flatnonzero(tokens == END) + 1)
        return pd.DataFrame(
            {
                "text": documents.sentences,
                "log10_probability": np.add.reduceat(scores, bounds[:-1], dtype=np.float64),
                "tokens": np.diff(bounds),
                "oov": np.add.reduceat(tokens == UNKNOWN, bounds[:-1], dtype=np.int64),
            }
        )

    def save(self, path: str | Path) -> None:
        """As ARPA if the name ends in `.arpa` or `.arpa.gz`, which holds only the n-grams."""
        if is_arpa_name(path):
            if self.mixture is not None:
                progress.note("An ARPA file holds the n-grams alone, without the mixture.")
            write_arpa(self.ngrams, path)
            return
        parts = {"ngrams": self.ngrams.stored()}
        if self.mixture is not None:
            parts["mixture"] = self.mixture.stored()
        save_stored(path, KIND, VERSION, nest(parts))

    @classmethod
    def load(cls, path: str | Path, unit: str | None = None) -> "LanguageModel":
        """A model file, which is memory-mapped, or an ARPA file, for which `unit` may be given."""
        with Path(path).open("rb") as stream:
            # A model file opens with its header's length in eight bytes, and then with JSON.
            is_model_file = stream.read(9)[4:] == b"\0\0\0\0{"
        if not is_model_file:
            return cls(read_arpa(path, unit))
        if model_kind(path) == NGRAM_KIND:
            return cls(NgramModel.load(path))
        stored = load_stored(path, KIND, VERSION)
        ngrams = NgramModel.restore(stored.part("ngrams"))
        if "mixture" not in stored.settings:
            return cls(ngrams)
        from wenmai.lm.mixture import Mixture

        return cls(ngrams, Mixture.restore(stored.part("mixture"), ngrams.trie))
