"""A model of the senses of some words.

Every method gives one linear scorer over the clues of all the words, whose columns are senses.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array

from wenmai import progress
from wenmai.compiled.keytable import KeyTable
from wenmai.corpus.source import open_source
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.log import some_of
from wenmai.files.models import Stored
from wenmai.files.options import ReadOptions
from wenmai.language.tokenizer import Tokenizer
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import count_ids, count_keys, used_columns
from wenmai.learn.matrices import beside, presence, rows_with, softmax
from wenmai.learn.weighting import TfIdf
from wenmai.mining.senses.context import Use, clues, lemma_keys, word_clue_keys
from wenmai.mining.senses.glosses import Gloss, read_glosses
from wenmai.mining.senses.marked import tagged_uses
from wenmai.mining.text_model import TextModel
from wenmai.text.characters import fold
from wenmai.text.codes import owners

METHODS = ("trained", "frequent", "gloss")
_BATCH = 5000
_GLOSS_INVERSE_TEMPERATURE = 4.0
_FIRST_SENSE_EDGE = 1e-3


class _Word(NamedTuple):
    """One word's scorer. `weights` is its `columns` × its `senses`."""

    senses: list[str]
    biases: np.ndarray
    columns: np.ndarray
    column_weights: np.ndarray
    weights: np.ndarray


def _rows_by_lemma(items: Sequence[Use | Gloss]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, item in enumerate(items):
        rows[fold(item.lemma)].append(row)
    return rows


def _by_frequency(senses: Sequence[str]) -> _Word:
    names, sizes = np.unique(senses, return_counts=True)
    nothing = np.empty(0, np.int64)
    return _Word(names.tolist(), np.log(sizes), nothing, np.empty(0), np.empty((0, len(names))))


def _by_training(matrix: csr_array, senses: Sequence[str], counted: int) -> _Word:
    """Return a word's classifier. The first `counted` columns are clues, and the rest a vector."""
    from wenmai.learn.counted import CountClassifier, Hyperparameters

    matrix, columns = used_columns(matrix)
    emphasis = np.ones(np.count_nonzero(columns < counted), np.float32)
    plan = Hyperparameters(cost=3.0, entropy_exponent=0.5)
    fitted = CountClassifier.fit(matrix, senses, plan, emphasis)
    model: Any = fitted.model  # The default method gives a linear one.
    biases, weights = (fitted.inverse_temperature * each for each in (model.biases, model.weights))
    return _Word(fitted.classes.tolist(), biases, columns, fitted.weighting.weights, weights)


def _by_glosses(glosses: list[Gloss], table: KeyTable, tokenizer: Tokenizer) -> dict[str, _Word]:
    """Score by Lesk's overlap. A word weighs more the fewer of a lemma's glosses have it."""
    tokens = Tokens.of(tokenizer.unaliased([each.text for each in glosses]), tokenizer.segmenter)
    lemmas = lemma_keys([gloss.lemma for gloss in glosses])[owners(tokens.bounds)]
    ids = table.add(word_clue_keys(lemmas, tokens.stem_keys(tokens.keys())))
    counts = count_ids(ids * tokens.is_content(), tokens.bounds, len(table))
    words = {}
    for lemma, rows in _rows_by_lemma(glosses).items():
        senses = list(dict.fromkeys(glosses[row].sense for row in rows))
        members = np.array([[glosses[row].sense == sense for row in rows] for sense in senses])
        own, columns = used_columns(counts[rows])
        has = presence(members @ own)
        weights = has.toarray().T * np.log((len(senses) + 0.5) / rows_with(has))[:, None]
        # Dictionaries put the commonest sense first.
        biases = -_FIRST_SENSE_EDGE * np.arange(len(senses))
        ones = np.ones(len(columns))
        words[lemma] = _Word(senses, biases, columns, ones, _GLOSS_INVERSE_TEMPERATURE * weights)
    return words


@dataclass(eq=False, repr=False)
class SenseTagger(TextModel):
    """A tagger of word senses, which `fit` or `train` teaches from `Use`s and their senses.

    Args:
        method: "trained", "frequent", or "gloss" for the overlap with a dictionary.
        glosses: That dictionary, as a table or `Gloss`es. It also serves for words with no uses.
        encoder: Adds its row for the context to the features. `tokenizer` holds a corpus's words.

    Example:
        >>> model = wenmai.mining.SenseTagger.train(glosses=[("bank", "shore", "by a river")])
        >>> model.predict([wenmai.mining.Use("bank", "the river bank", 10, 14)]).tolist()
        ['shore']
    """

    kind = "senses"
    method: str = "trained"
    glosses: Sequence[Gloss] | str | Path | None = None
    senses: dict[str, list[str]] = field(init=False)  # By folded lemma.
    forms: dict[str, str] = field(init=False)  # The lemma of each folded form that was met.
    table: KeyTable = field(init=False)
    weighting: TfIdf = field(init=False)
    weights: csr_array = field(init=False)
    biases: np.ndarray = field(init=False)

    def _features(self, uses: Sequence[Use], learn: bool) -> tuple[csr_array, csr_array | None]:
        parts = (uses[first : first + _BATCH] for first in range(0, max(len(uses), 1), _BATCH))
        counts = count_keys(self.table, (clues(part, self.tokenizer) for part in parts), learn)
        contexts = ["".join(use.pieces()) for use in uses if self.encoder is not None]
        return counts, self._vectors(contexts, learn)

    def _dictionary(self, encoding: str | None = None) -> list[Gloss]:
        if isinstance(self.glosses, str | Path):
            return read_glosses(self.glosses, encoding)
        return list(map(Gloss._make, self.glosses or ()))

    def fit(self, X: Sequence[Use] = (), y: Any = None) -> Self:
        require_choice("method", self.method, METHODS)
        uses, senses, glosses = list(X), [] if y is None else list(y), self._dictionary()
        if len(uses) != len(senses):
            raise WenmaiError(f"There are {len(uses):,} uses but {len(senses):,} senses.")
        if not glosses and (self.method == "gloss" or not uses):
            needed = "a dictionary" if self.method == "gloss" else "tagged uses or a dictionary"
            raise WenmaiError(f"Senses need {needed}. Name a dictionary with `glosses=`.")
        learnt = uses if self.method == "trained" else []
        if self.encoder is not None and not learnt:
            raise WenmaiError('An encoder needs tagged uses, and `method="trained"`.')
        self.table, words = KeyTable(), {}
        rows_of = {} if self.method == "gloss" else _rows_by_lemma(uses)
        counts, vectors = self._features(learnt, learn=True)
        glossed = [each for each in glosses if fold(each.lemma) not in rows_of]
        by_glosses = _by_glosses(glossed, self.table, self.tokenizer)
        counts.resize(len(learnt), counted := len(self.table))
        matrix = beside(counts, vectors)
        progress.stage("Learning senses", len(rows_of))
        for lemma, rows in rows_of.items():
            own = [senses[row] for row in rows]
            trains = learnt and len(set(own)) > 1
            words[lemma] = (
                _by_training(matrix[rows], own, counted) if trains else _by_frequency(own)
            )
            progress.advance()
        self._join(words | by_glosses, matrix.shape[1])
        forms = {fold(each.text[each.start : each.end]): each.lemma for each in uses}
        lemmas = [each.lemma for each in glosses] + [each.lemma for each in uses]
        forms |= {fold(lemma): lemma for lemma in lemmas}
        self.forms = {form: lemma for form, lemma in forms.items() if fold(lemma) in self.senses}
        return self

    def _join(self, words: dict[str, _Word], width: int) -> None:
        column_weights, blocks, first = np.zeros(len(self.table), np.float32), [], 0
        for word in words.values():
            column_weights[word.columns[: len(word.column_weights)]] = word.column_weights
            block = coo_array(word.weights)
            blocks.append((block.data, word.columns[block.row], block.col + first))
            first += len(word.senses)
        values, rows, columns = map(np.concatenate, zip(*blocks, strict=True))
        cells = values.astype(np.float32), (rows.astype(np.int32), columns.astype(np.int32))
        self.weighting, self.weights = TfIdf(column_weights), csr_array(cells, (width, first))
        self.senses = {lemma: word.senses for lemma, word in words.items()}
        self.biases = np.concatenate([word.biases for word in words.values()])

    def tag(self, uses: Sequence[Use]) -> pd.DataFrame:
        """Return each use's `sense` and `probability`. Both are missing for a word never learnt."""
        counts, vectors = self._features(uses, learn=False)
        scores = beside(self.weighting(counts), vectors) @ self.weights if len(uses) else counts
        chosen, chances = np.full(len(uses), None), np.full(len(uses), np.nan)
        rows_of, first = _rows_by_lemma(uses), 0
        for lemma, senses in self.senses.items():
            own = slice(first, first := first + len(senses))
            if rows := rows_of.pop(lemma, None):
                shares = softmax(scores[rows][:, own].toarray() + self.biases[own])
                chosen[rows] = np.array(senses, object)[shares.argmax(axis=1)]
                chances[rows] = shares.max(axis=1)
        if unknown := [uses[rows[0]].lemma for rows in rows_of.values()]:
            progress.note(f"The model never learnt these words: {some_of(unknown)}.")
        return pd.DataFrame({"sense": chosen, "probability": chances})

    def predict(self, X: Sequence[Use]) -> np.ndarray:
        return self.tag(X)["sense"].to_numpy()

    def evaluate(self, X: Sequence[Use], y: Any = None, *, details: bool = False) -> pd.DataFrame:
        """Return `accuracy` and `word_accuracy`, its mean over words, or with `details` by word."""
        right, spellings = self.tag(X)["sense"] == list(y), dict[str, str]()
        lemmas = pd.Series([spellings.setdefault(fold(u.lemma), u.lemma) for u in X], name="lemma")
        by_word = right.groupby(lemmas).agg(items="size", accuracy="mean").reset_index()
        scores = {"accuracy": right.mean(), "word_accuracy": by_word["accuracy"].mean()}
        return by_word if details else pd.DataFrame([{"items": len(X), **scores}])

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[list[Use], list[str]]:
        self.glosses = self._dictionary(reading.encoding)
        return tagged_uses(open_source(data, reading), vars(self).get("forms", {}), self.tokenizer)

    def _training_rows(self, X: Any, y: Any) -> pd.DataFrame:
        lemmas = [self.forms[lemma] for lemma in self.senses]
        return pd.DataFrame({"lemma": lemmas, "senses": list(self.senses.values())})

    def _own_parts(self) -> Stored:
        arrays = {
            "keys": self.table.keys(),
            "column_weights": self.weighting.weights,
            "values": self.weights.data,
            "senses": self.weights.indices,
            "bounds": self.weights.indptr,
            "biases": self.biases,
        }
        return Stored(arrays, {"senses": self.senses, "forms": self.forms})

    def _restore_own(self, stored: Stored) -> None:
        arrays, self.biases = stored.arrays, stored.arrays["biases"]
        self.senses, self.forms = stored.settings["senses"], stored.settings["forms"]
        self.table, self.weighting = KeyTable(arrays["keys"]), TfIdf(arrays["column_weights"])
        shape = len(arrays["bounds"]) - 1, len(self.biases)
        self.weights = csr_array((arrays["values"], arrays["senses"], arrays["bounds"]), shape)
