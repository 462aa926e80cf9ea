"""How a model reads text: with the words and the aliases of the corpus that it learnt from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from wenmai.compiled.keytable import KeyTable
from wenmai.files.models import Stored, nest
from wenmai.language.segmenter import Segmenter, default_segmenter
from wenmai.text.characters import fold, fold_codes
from wenmai.text.codes import bounds_of, hash_spans, hash_strings, pack, ranges, unpack


@dataclass(frozen=True)
class Tokenizer:
    """A `segmenter`, or None for the shipped one, and the word that each of `aliases` stands for.

    The aliases of `first`, which is not stored, are replaced before these.
    """

    segmenter: Segmenter | None = None
    aliases: dict[str, str] = field(default_factory=dict)
    first: "Tokenizer | None" = None

    def unaliased(self, texts: Sequence[str]) -> Sequence[str]:
        """Return the texts with each alias as its target, so that every encoder counts it so."""
        return unpack(*self.unaliased_codes(*pack(texts))) if self.aliases or self.first else texts

    def unaliased_codes(self, codes: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, ...]:
        if self.first:
            codes, bounds = self.first.unaliased_codes(codes, bounds)
        if not self.aliases:
            return codes, bounds
        # Spaces keep an English target from running into its neighbours.
        targets = {
            fold(alias): f" {target} " if target.isascii() and not alias.isascii() else target
            for alias, target in self.aliases.items()
        }
        cut = (self.segmenter or default_segmenter()).segment_codes(codes, bounds)
        keys = hash_spans(fold_codes(codes), cut.starts, cut.ends)
        ids = KeyTable(hash_strings(list(targets))).find(keys)
        met, (spelt, edges) = np.flatnonzero(ids), pack(list(targets.values()))
        # The result is pieces of the texts, with a target between each two.
        between, edges = np.arange(1, len(met) + 1), edges + len(codes)
        starts = np.insert(np.append(0, cut.ends[met]), between, edges[ids[met] - 1])
        ends = np.insert(np.append(cut.starts[met], len(codes)), between, edges[ids[met]])
        growth = bounds_of((ends - starts)[1::2] - (cut.ends - cut.starts)[met])
        replaced = np.append(codes, spelt)[ranges(starts, ends)[0]]
        return replaced, bounds + growth[np.searchsorted(met, cut.bounds)]

    def stored(self) -> Stored:
        """Return the aliases and the segmenter. If that is the shipped model, only its words."""
        own = Stored({}, {})
        if self.segmenter:
            own, shipped = self.segmenter.stored(), default_segmenter().stored()
            if all(
                np.array_equal(own.arrays.get(name, ()), a) for name, a in shipped.arrays.items()
            ):
                changed = {n: v for n, v in own.settings.items() if v != shipped.settings.get(n)}
                own = Stored({}, changed)
        return nest({"segmenter": own}, aliases=self.aliases)

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        own = stored.part("segmenter")
        if own.settings and not own.arrays:
            arrays, settings = default_segmenter().stored()
            own = Stored(arrays, settings | own.settings)
        return cls(Segmenter.restored(own) if own.settings else None, stored.settings["aliases"])
