"""Finding a corpus's own words in its raw text.

The labeller cuts a sample, helped by the sample's string statistics. The unknown words that it
finds more than once join the lexicon, and it cuts again, now alike in every place.
"""

import re
from itertools import compress

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import map_threads
from wenmai.crf.model import TemplateCRF
from wenmai.language.chinese.columns import COLUMNS, NUMERALS, TEMPLATES, plain_columns
from wenmai.language.chinese.lexicon import LONGEST_ENTRY, Entries, NewWord, distinct_spans
from wenmai.language.chinese.tags import STARTS_WORD, allowed_tags
from wenmai.language.units import Units
from wenmai.strings.statistics import StringStatistics, log_rank
from wenmai.text.codes import batches, hash_spans, span_texts

VARIETY_LENGTHS = (2, 3, 4)
# A string's left variety speaks of the gap before it, and its right variety of the gap after it.
LABELLER_TEMPLATES = TEMPLATES + [
    [(offset, COLUMNS + 2 * number + side)]
    for number, length in enumerate(VARIETY_LENGTHS)
    for side, offsets in enumerate([(0, 1), (1 - length, -length)])
    for offset in offsets
]
_UNITS_AT_ONCE = 1 << 16
# Of the places where a string stands, the share in which it must be cut out, round by round.
_LEAST_SHARES = (0.0, 0.5)
# Of the most cohesion that a string of its frequency could have.
_LEAST_COHESION = 0.2
# For two neighbours to be one word: their uses together, Dice coefficient and accessor variety.
_PAIR_USES, _PAIR_DICE, _PAIR_VARIETY = 5, 0.75, 3
# Grammar builds these anew each time, however often they recur: numbers, and function words
# before or after another word.
_PHRASE = re.compile(
    f"^[{NUMERALS}第多余半]+$|^[这那每该此本所其各某的在从与或是了把被]|[的了是在与或及吗呢]$"
)


def variety_columns(statistics: StringStatistics) -> np.ndarray:
    """Return, by length, the left and the right rank of the string that starts at each unit."""
    levels = map(statistics.level, VARIETY_LENGTHS)
    sides = [(side, level.ids) for level in levels for side in (level.left, level.right)]
    return np.array([log_rank(side).astype(np.int8)[ids] for side, ids in sides])


def _cut(labeller: TemplateCRF, known: Entries, units: Units, variety: np.ndarray) -> np.ndarray:
    lexicon = known.lexicon()

    def label(chunks: tuple[int, int]) -> np.ndarray:
        first, end = units.bounds[list(chunks)]
        part = units.part(*chunks)
        columns = np.vstack((plain_columns(part, lexicon), variety[:, first:end]))
        return labeller.predict(columns, part.bounds, allowed_tags(part.rules))

    tags = np.concatenate(list(map_threads(label, batches(units.bounds, _UNITS_AT_ONCE))))
    return STARTS_WORD[tags]


def _join_inseparable(units: Units, begins: np.ndarray, statistics: StringStatistics) -> None:
    """Join a name such as 田不易, which holds a common word and so is cut wherever it stands."""
    firsts = np.flatnonzero(begins)
    words, _ = distinct(hash_spans(units.symbols, firsts[:-1], firsts[1:]))
    uses, level = np.bincount(words), statistics.level(3)
    pairs = np.flatnonzero(firsts[2:] - firsts[:-2] == 3)
    pairs = pairs[level.variety[level.ids[firsts[pairs]]] >= _PAIR_VARIETY]
    strings = level.ids[firsts[pairs]]
    together = np.bincount(strings)[strings]
    dice = 2 * together / (uses[words[pairs]] + uses[words[pairs + 1]])
    begins[firsts[pairs[(together >= _PAIR_USES) & (dice > _PAIR_DICE)] + 1]] = False


def _unknown_words(
    units: Units, begins: np.ndarray, known: KeyTable, statistics: StringStatistics, share: float
) -> list[NewWord]:
    firsts, uses, lengths, keys = distinct_spans(units, begins)
    is_new = (uses > 1) & (known.find(keys) == 0)
    found: list[NewWord] = []
    for length in np.unique(lengths[is_new]).tolist():
        chosen = is_new & (lengths == length)
        places, level = firsts[chosen], statistics.level(length)
        strings = level.ids[places]
        cohesion = statistics.cohesion(length)[strings]
        is_sound = cohesion > _LEAST_COHESION * np.log2(statistics.size / uses[chosen])
        is_sound &= uses[chosen] > share * level.counts[strings]
        figures = uses[chosen], level.left[strings], level.right[strings], cohesion.round(2)
        words = span_texts(units.symbols, places, places + length)
        found += compress(map(NewWord, words, *(array.tolist() for array in figures)), is_sound)
    found = [new for new in found if not _PHRASE.search(new.word)]
    return sorted(found, key=lambda new: (-new.uses, new.word))


def discover(
    labeller: TemplateCRF, known: Entries, phrases: np.ndarray, units: Units
) -> list[NewWord]:
    """Return the words of a sample's `units` that are not `known`, frequent ones first.

    `phrases` holds the hashes of familiar strings that are known not to be words.
    """
    statistics = StringStatistics(units.han, LONGEST_ENTRY)
    variety = variety_columns(statistics)
    hashes = hash_spans(known.symbols, known.bounds[:-1], known.bounds[1:])
    keys = KeyTable(np.append(hashes, phrases))
    words: list[NewWord] = []
    for share in _LEAST_SHARES:
        begins = _cut(labeller, Entries.discovered(words) + known, units, variety)
        _join_inseparable(units, begins, statistics)
        words = _unknown_words(units, begins, keys, statistics, share)
    return words
