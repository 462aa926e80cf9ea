"""A model of the senses of some words.

Every method gives one linear scorer over the clues of all the words, whose columns are senses.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array, vstack

from wenmai import progress
from wenmai.compiled.keytable import KeyTable
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import Stored, load_stored, save_stored
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import count_ids, used_columns
from wenmai.learn.counted import CountClassifier, Recipe
from wenmai.learn.linear import LinearModel
from wenmai.learn.matrices import presence, rows_with, softmax
from wenmai.learn.weighting import TfIdf
from wenmai.mining.senses.context import Use, clues, lemma_keys, word_clue_keys
from wenmai.text.characters import fold
from wenmai.text.codes import owners

KIND, VERSION = "senses", 1
METHODS = ("trained", "frequent", "gloss")
_RECIPE = Recipe(cost=3.0, leaning=0.5)
_BATCH = 5000
_GLOSS_SHARPNESS = 4.0
_FIRST_SENSE_EDGE = 1e-3


class Gloss(NamedTuple):
    """A dictionary's definition of one sense, with any examples."""

    lemma: str
    sense: str
    text: str


class _Word(NamedTuple):
    """One word's scorer. `weights` is its `columns` × its `senses`."""

    senses: list[str]
    biases: np.ndarray
    columns: np.ndarray
    column_weights: np.ndarray
    weights: np.ndarray


def _clue_counts(uses: Sequence[Use], table: KeyTable, learn: bool) -> csr_array:
    parts = []
    for first in range(0, max(len(uses), 1), _BATCH):
        batch = uses[first : first + _BATCH]
        found = clues(batch)
        ids = table.add(found.keys) if learn else table.find(found.keys)
        bounds = np.searchsorted(found.uses, np.arange(len(batch) + 1))
        parts.append(count_ids(ids, bounds, len(table), found.amounts))
    for part in parts:
        part.resize(part.shape[0], len(table))
    return vstack(parts, format="csr")


def _rows_by_lemma(items: Sequence[Use | Gloss]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, item in enumerate(items):
        rows[fold(item.lemma)].append(row)
    return rows


def _by_frequency(senses: Sequence[str]) -> _Word:
    names, sizes = np.unique(senses, return_counts=True)
    nothing = np.empty(0, np.int64)
    return _Word(names.tolist(), np.log(sizes), nothing, np.empty(0), np.empty((0, len(names))))


def _by_training(counts: csr_array, senses: Sequence[str]) -> _Word:
    counts, columns = used_columns(counts)
    fitted = CountClassifier.fit(counts, senses, _RECIPE)
    assert isinstance(fitted.model, LinearModel)
    biases, weights = (fitted.sharpness * a for a in (fitted.model.biases, fitted.model.weights))
    return _Word(fitted.classes.tolist(), biases, columns, fitted.weighting.weights, weights)


def _by_glosses(glosses: Sequence[Gloss], table: KeyTable) -> dict[str, _Word]:
    """Lesk's overlap. A word weighs more the fewer of a lemma's senses have it in their glosses."""
    tokens = Tokens.of([gloss.text for gloss in glosses])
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
        words[lemma] = _Word(senses, biases, columns, ones, _GLOSS_SHARPNESS * weights)
    return words


@dataclass
class SenseTagger:
    """`senses` lists each folded lemma's; `forms` gives the lemma of each folded form met."""

    senses: dict[str, list[str]]
    forms: dict[str, str]
    table: KeyTable
    weighting: TfIdf
    weights: csr_array
    biases: np.ndarray

    @classmethod
    def train(
        cls,
        uses: Sequence[Use] = (),
        senses: Sequence[str] = (),
        glosses: Sequence[Gloss] = (),
        method: str = "trained",
    ) -> Self:
        """From uses with their senses. Words with no uses, or all under `gloss`, need `glosses`."""
        require_choice("method", method, METHODS)
        if len(uses) != len(senses):
            raise WenmaiError(f"There are {len(uses):,} uses but {len(senses):,} senses.")
        if not glosses and (method == "gloss" or not uses):
            needed = "a dictionary" if method == "gloss" else "tagged uses or a dictionary"
            raise WenmaiError(f"Senses need {needed}. Name a dictionary with --glosses.")
        table, words = KeyTable(), {}
        rows_of = {} if method == "gloss" else _rows_by_lemma(uses)
        counts = _clue_counts(uses if method == "trained" else [], table, learn=True)
        progress.stage("Learning senses", len(rows_of))
        for lemma, rows in rows_of.items():
            own = [senses[row] for row in rows]
            trained = method == "trained" and len(set(own)) > 1
            words[lemma] = _by_training(counts[rows], own) if trained else _by_frequency(own)
            progress.advance()
        words |= _by_glosses([each for each in glosses if fold(each.lemma) not in words], table)
        forms = {fold(each.text[each.start : each.end]): each.lemma for each in uses}
        lemmas = [each.lemma for each in glosses] + [each.lemma for each in uses]
        forms |= {fold(lemma): lemma for lemma in lemmas}
        return cls._joined(words, {f: w for f, w in forms.items() if fold(w) in words}, table)

    @classmethod
    def _joined(cls, words: dict[str, _Word], forms: dict[str, str], table: KeyTable) -> Self:
        column_weights, blocks, first = np.zeros(len(table), np.float32), [], 0
        for word in words.values():
            column_weights[word.columns] = word.column_weights
            block = coo_array(word.weights)
            blocks.append((block.data, word.columns[block.row], block.col + first))
            first += len(word.senses)
        values, rows, columns = map(np.concatenate, zip(*blocks, strict=True))
        cells = values.astype(np.float32), (rows.astype(np.int32), columns.astype(np.int32))
        return cls(
            {lemma: word.senses for lemma, word in words.items()},
            forms,
            table,
            TfIdf(column_weights),
            csr_array(cells, (len(table), first)),
            np.concatenate([word.biases for word in words.values()]),
        )

    def tag(self, uses: Sequence[Use]) -> pd.DataFrame:
        """`sense` and `probability` for each use. Both are missing for a word never learnt."""
        scores = self.weighting(_clue_counts(uses, self.table, learn=False)) @ self.weights
        chosen, chances = np.full(len(uses), None), np.full(len(uses), np.nan)
        rows_of, first = _rows_by_lemma(uses), 0
        for lemma, senses in self.senses.items():
            own = slice(first, first := first + len(senses))
            if rows := rows_of.get(lemma):
                shares = softmax(scores[rows][:, own].toarray() + self.biases[own])
                chosen[rows] = np.array(senses, object)[shares.argmax(axis=1)]
                chances[rows] = shares.max(axis=1)
        return pd.DataFrame({"sense": chosen, "probability": chances})

    def save(self, path: str | Path) -> None:
        arrays = {
            "keys": self.table.keys(),
            "column_weights": self.weighting.weights,
            "values": self.weights.data,
            "senses": self.weights.indices,
            "bounds": self.weights.indptr,
            "biases": self.biases,
        }
        save_stored(
            path, KIND, VERSION, Stored(arrays, {"senses": self.senses, "forms": self.forms})
        )

    @classmethod
    def load(cls, path: str | Path) -> Self:
        arrays, settings = load_stored(path, KIND, VERSION)
        shape = len(arrays["keys"]), len(arrays["biases"])
        return cls(
            settings["senses"],
            settings["forms"],
            KeyTable(arrays["keys"]),
            TfIdf(arrays["column_weights"]),
            csr_array((arrays["values"], arrays["senses"], arrays["bounds"]), shape),
            arrays["biases"],
        )
