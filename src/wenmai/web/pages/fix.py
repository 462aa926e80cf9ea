"""The questions of Fix words: reviewing what was discovered, correcting it, and undoing."""

from typing import Any

import numpy as np

from wenmai import progress
from wenmai.corpus.corrections import Corrections, restore
from wenmai.errors import WenmaiError
from wenmai.language.corrections import clean_words
from wenmai.mining.frequency import words
from wenmai.text.characters import fold
from wenmai.web.asking import Ask, answers
from wenmai.web.pages.concordance import counted_hits
from wenmai.web.pages.words import containing
from wenmai.workflows.maintenance import edit_words

_LISTS = ("add", "split", "stop_words", "forget")
_WORDS_CHECKED = 5


@answers("discovered")
def discovered(ask: Ask) -> dict[str, Any]:
    """Return the discovered words that still wait for a decision."""
    said = Corrections.of(ask.bench.corpus())
    settled = set(map(fold, said.words + said.split))
    rows = containing(ask.result(words, True), "word", ask.text("like"))
    rows = rows[np.array([fold(word) not in settled for word in rows["word"]], bool)]
    return {"table": ask.page(rows), "said": said._asdict(), "undo": len(ask.bench.history)}


@answers("edit", "POST")
def edit(ask: Ask) -> dict[str, Any]:
    """Correct the words, and return the first few as they are now cut and counted."""
    bench, changes = ask.bench, {name: ask.sent(name, list, str) for name in _LISTS}
    pairs = [clean_words(pair) for pair in ask.sent("aliases", dict, str).items()]
    if any(len(pair) != 2 for pair in pairs):
        raise WenmaiError("An alias needs another word to count as.")
    aliases = {pair[0]: pair[1] for pair in pairs}
    progress.stage("Correcting the words")
    with bench.changing():
        before = Corrections.of(bench.corpus())
        after = Corrections.of(edit_words(bench.path, aliases=aliases, report=False, **changes))
        if after != before:
            bench.history.append((before, after))
    corpus = bench.corpus()
    whole = clean_words([*changes["add"], *aliases.values()])[:_WORDS_CHECKED]
    split = clean_words(changes["split"])[:_WORDS_CHECKED]
    return {
        "counts": [(word, len(counted_hits(corpus, word).starts)) for word in whole],
        "cuts": [corpus.snapshot.segmenter.segment(word) for word in split],
    }


@answers("undo", "POST")
def undo(ask: Ask) -> dict[str, Any]:
    bench = ask.bench
    progress.stage("Correcting the words")
    with bench.changing():
        if not bench.history:
            raise WenmaiError("There is nothing to undo.")
        restore(bench.path, *bench.history[-1])
        bench.history.pop()
    return {}
