"""N-gram models over classes of words."""

import numpy as np

from wenmai.compiled.threads import map_threads
from wenmai.files.models import Stored
from wenmai.lm.components.base import TrainingText
from wenmai.ngram.exchange import word_classes
from wenmai.ngram.kneser_ney import estimate
from wenmai.ngram.rescaling import Rescaler
from wenmai.ngram.trie import Trie

# Clusterings of several sizes err differently, so together they beat any one of them.
CLASS_COUNTS = (40, 150, 500)
ORDER = 4


class ClassGrams:
    """A class n-gram model gives P(class | earlier classes) × P(word | class)."""

    def __init__(self, trie: Trie, classes: np.ndarray, emissions: np.ndarray) -> None:
        self.grams, self.classes, self.emissions = Rescaler(trie), classes, emissions

    def probabilities(self, tokens: np.ndarray, ratios: np.ndarray | None) -> np.ndarray:
        """Return each token's probability, rescaled by `ratios` where they are given."""
        nodes = self.grams.trie.match(self.classes[tokens])
        plain = self.grams.probabilities(nodes) * self.emissions[tokens]
        if ratios is None:
            return plain
        by_class = np.bincount(self.classes, self.emissions * ratios).astype(np.float32)
        return plain * ratios[tokens] / self.grams.normalisers(nodes, by_class)

    def stored(self) -> Stored:
        own = {"classes": self.classes, "emissions": self.emissions}
        return Stored(self.grams.trie._asdict() | own, {})

    @classmethod
    def restored(cls, stored: Stored) -> "ClassGrams":
        return cls(Trie.restored(stored), stored.arrays["classes"], stored.arrays["emissions"])


def learn_classes(text: TrainingText) -> list[ClassGrams]:
    def learn(count: int) -> ClassGrams:
        classes = word_classes(text.tokens, text.size, min(count, text.size))
        emissions = text.background / np.bincount(classes, text.background)[classes]
        trie = estimate(classes[text.tokens], int(classes.max()) + 1, ORDER)
        return ClassGrams(trie, classes, emissions.astype(np.float32))

    return list(map_threads(learn, reversed(CLASS_COUNTS)))
