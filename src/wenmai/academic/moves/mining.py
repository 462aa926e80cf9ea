"""Finding the patterns that papers share, for a teacher to label."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.academic.moves.tagger import MoveTagger
from wenmai.academic.papers import read_papers
from wenmai.academic.views import CITATION, NAME, NUMBER, Views
from wenmai.corpus.source import SourceLike
from wenmai.files.options import ReadOptions
from wenmai.language.english.analysis import analyze
from wenmai.language.stop_words import STOP_WORDS
from wenmai.strings.statistics import SEPARATOR, StringStatistics
from wenmai.text.codes import bounds_of, owners

COLUMNS = ["pattern", "move", "likely_move", "agreement", "count", "papers", "example"]
_SHORTEST, _LONGEST = 3, 7
_LEAST_BITS = 1.0
_FEWEST_PAPERS = 2
# A pattern is a fragment if this share of its uses lie inside one longer pattern.
_MOSTLY = 0.85
_MOST_ALTERNATIVES = 8


class Mined(NamedTuple):
    """A pattern, with the sentence of each of its occurrences."""

    words: tuple[str, ...]
    tags: tuple[int, ...]
    sentences: np.ndarray


def _is_telling(words: Sequence[str]) -> bool:
    solid = [word for word in words if word[0].isalpha() and word not in (NAME, NUMBER, CITATION)]
    is_clean = words[0][0].isalpha() and words[-1][0].isalpha() and not set(words) & set('()"|^')
    return is_clean and len(solid) > 1 and not STOP_WORDS.issuperset(solid)


def _frequent(views: Views, paper_of: np.ndarray, most: int) -> list[Mined]:
    """Return n-grams of chunk heads in which each two neighbours have high mutual information."""
    view = views.heads
    numbers = np.where(view.strings.among(".?!"), SEPARATOR, view.strings.ids + 1)
    symbols = np.insert(numbers, view.bounds[1:], SEPARATOR)
    tags = np.insert(views.analysis.upos[view.places], view.bounds[1:], 0)
    sentence_of = owners(view.bounds + np.arange(len(view.bounds)))
    statistics = StringStatistics(symbols, _LONGEST)
    loose = bounds_of(statistics.cohesion(2)[statistics.level(2).ids] < _LEAST_BITS)
    found = []
    for length in range(_SHORTEST, _LONGEST + 1):
        level = statistics.level(length)
        is_tight = loose.take(level.places + length - 1, mode="clip") == loose[level.places]
        # With one neighbour on a side, it is only a piece of a longer pattern.
        variety = level.variety if length < _LONGEST else level.left
        kept = is_tight & (level.counts >= _FEWEST_PAPERS) & (variety > 1)
        order = np.argsort(level.ids, kind="stable")
        edges = bounds_of(np.bincount(level.ids, minlength=len(kept)))
        for string in np.flatnonzero(kept).tolist():
            span = slice(level.places[string], level.places[string] + length)
            words = tuple(view.strings.texts[symbol - 1] for symbol in symbols[span].tolist())
            sentences = sentence_of[order[edges[string] : edges[string + 1]]]
            if _is_telling(words) and len(set(paper_of[sentences].tolist())) >= _FEWEST_PAPERS:
                found.append(Mined(words, tuple(tags[span].tolist()), sentences))
    longer: dict[tuple[str, ...], int] = defaultdict(int)
    for words, _, sentences in found:
        for part in (words[1:], words[:-1]):
            longer[part] = max(longer[part], len(sentences))
    found = [each for each in found if longer[each.words] < _MOSTLY * len(each.sentences)]
    return sorted(found, key=lambda each: (-len(each.sentences), each.words))[:most]


def merge_templates(patterns: list[Mined], moves: np.ndarray) -> list[Mined]:
    """Merge patterns of one likely move that differ in one content word of one part of speech."""
    families = defaultdict(list)
    for number, (words, tags, sentences) in enumerate(patterns):
        move = np.bincount(moves[sentences]).argmax()
        for slot, word in enumerate(words):
            if word.isalpha() and word.islower() and word not in STOP_WORDS:
                families[words[:slot], words[slot + 1 :], tags[slot], move].append(number)
    taken: set[int] = set()
    templates = []
    for (before, after, *_), family in sorted(families.items(), key=lambda item: -len(item[1])):
        free = [number for number in family if number not in taken][:_MOST_ALTERNATIVES]
        if len(free) > 1 and not STOP_WORDS.issuperset(
            word for word in before + after if word.isalpha()
        ):
            taken.update(free)
            slot_words = "|".join(patterns[number].words[len(before)] for number in free)
            sentences = np.concatenate([patterns[number].sentences for number in free])
            templates.append(
                Mined((*before, slot_words, *after), patterns[free[0]].tags, sentences)
            )
    return templates + [each for number, each in enumerate(patterns) if number not in taken]


def mine_patterns(
    source: SourceLike,
    reading: ReadOptions | None = None,
    *,
    model: MoveTagger | str | Path | None = None,
    whole: bool = False,
    top: int = 500,
) -> pd.DataFrame:
    """Return the `top` patterns that papers share. With `move` filled in, they can teach a tagger.

    `source`, `reading` and `whole` are as in `label_moves`. `model` gives each a likely move.

    Example:
        >>> "likely_move" in wenmai.academic.mine_patterns(["Tides matter.", "Tides rise."])
        True
    """
    papers, tagger = read_papers(source, reading, whole), MoveTagger.resolve(model)
    texts = [sentence for paper in papers for sentence in paper.sentences]
    bounds = bounds_of(len(paper.sentences) for paper in papers)
    views, paper_of = Views(analyze(texts, split=False)), owners(bounds)
    moves, rows = tagger.probabilities(texts, bounds, views).argmax(axis=1), []
    for words, _, sentences in merge_templates(_frequent(views, paper_of, 10 * top), moves):
        votes = np.bincount(moves[sentences])
        likely, agreement = tagger.labels[votes.argmax()], votes.max() / len(sentences)
        example = min((texts[number] for number in sentences[:20].tolist()), key=len)
        sharing = len(np.unique(paper_of[sentences]))
        rows.append((" ".join(words), "", likely, agreement, len(sentences), sharing, example))
    if not rows:
        progress.note("No pattern is shared by two papers. Give more papers.")
    return pd.DataFrame(sorted(rows, key=lambda row: (-row[5], row[0]))[:top], columns=COLUMNS)
