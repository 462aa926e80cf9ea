"""What a sentence's words say about its move, as keys. Model files depend on these keys."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from wenmai.academic.views import View, Views, joined_keys
from wenmai.compiled.keytable import KeyTable
from wenmai.language.english.tagging import shipped_tagger
from wenmai.language.english.tags import PREDICATE, SUBJECT, among
from wenmai.language.tagging.spelling import word_keys
from wenmai.learn.columns import KeyBags, count_keys
from wenmai.text.codes import hash_strings, owners, pack, ranges

WORD_CLASSES = {
    "belief": "believe think argue claim assume suggest hypothesize speculate posit conjecture",
    "comparison": "compare contrast differ outperform exceed surpass resemble unlike similar",
    "text part": "section chapter appendix subsection sec. remainder rest part figure table",
    "this work": "paper article study work thesis report research dissertation letter",
    "presenting": "propose present introduce describe develop design devise offer formulate",
    "examining": "investigate examine explore study analyze analyse evaluate test assess measure",
    "finding": "show find demonstrate reveal indicate confirm observe prove achieve obtain",
    "organising": "organize organise structure outline review summarize summarise conclude discuss",
    "lacking": "lack fail suffer ignore neglect limited unclear unknown little few difficult "
    "costly",
    "earlier": "previous prior earlier existing traditional recent recently previously "
    "conventional",
    "future": "future further plan hope intend promise promising potential implication",
    "author": "we our us i my",
    "others": "they their he his she her researcher author",
    "aim": "aim goal purpose objective contribution focus",
    "importance": "important crucial essential key fundamental central popular widely common",
}
_CLASS_OF = {word: name for name, words in WORD_CLASSES.items() for word in words.split()}
_IS_VERB = among("VERB AUX")
_LENGTHS = (6, 12, 20, 30, 45)

# The sentence of each feature, and its key.
Features = tuple[np.ndarray, np.ndarray]


def _grams(view: View, keys: np.ndarray, shown: np.ndarray, size: int) -> Features:
    """Return the runs of `size` items that are all shown."""
    sentences, count = owners(view.bounds), max(len(keys) - size + 1, 0)
    steps = [slice(step, step + count) for step in range(size)]
    is_shown = shown[view.places]
    kept = np.all([is_shown[step] for step in steps], axis=0)
    kept &= sentences[steps[0]] == sentences[steps[-1]]
    return sentences[steps[0]][kept], joined_keys(*(keys[step][kept] for step in steps))


def _published(views: Views, shown: np.ndarray) -> Iterator[Features]:
    for view in (views.words, views.lemmas, views.heads):
        keys = view.keys()
        yield from (_grams(view, keys, shown, size) for size in (1, 2))
    view = views.lemmas
    classes = [_CLASS_OF.get(text, "") for text in view.strings.texts]
    is_classed = np.zeros(len(shown), np.bool_)
    is_classed[view.places] = np.array(list(map(bool, classes)), np.bool_).take(view.strings.ids)
    yield _grams(view, hash_strings(classes).take(view.strings.ids), shown & is_classed, 1)


def _grammar(views: Views, shown: np.ndarray) -> Iterator[Features]:
    """Yield how each sentence opens, who does what in its main clause, and in which tense."""
    analysis, view = views.analysis, views.lemmas
    lemmas = np.zeros(len(shown), np.int64)
    lemmas[view.places] = view.keys()
    lemmas *= shown
    sentence_of, tags = owners(analysis.bounds), analysis.tags
    filled = np.flatnonzero(np.diff(analysis.bounds))
    firsts, lasts = analysis.bounds[filled], analysis.bounds[filled + 1] - 1
    for size in (1, 2, 3):
        yield filled, joined_keys(*(lemmas[np.minimum(firsts + n, lasts)] for n in range(size)))
    yield filled, joined_keys(np.digitize(lasts - firsts, _LENGTHS), tags[lasts])
    clauses = np.flatnonzero(np.diff(analysis.roles[:, PREDICATE])[:, 0])
    subjects, verbs = analysis.roles[clauses, SUBJECT], analysis.roles[clauses, PREDICATE]
    subject, verb = lemmas[subjects[:, 0]], lemmas[verbs[:, 1] - 1]
    helper = views.forms.ids[verbs[:, 0]]
    helper = hash_strings(views.forms.texts)[helper] * (verbs[:, 1] - verbs[:, 0] > 1)
    tense = joined_keys(helper, tags[verbs[:, 1] - 1])
    for parts in ([subject], [verb], [tense], [subject, verb], [subject, tense], [verb, tense]):
        yield clauses, joined_keys(*parts)
    places, _ = ranges(subjects[:, 0], np.minimum(subjects[:, 1], subjects[:, 0] + 4))
    yield sentence_of[places], lemmas[places]
    places = np.flatnonzero(_IS_VERB.take(tags))
    yield sentence_of[places], joined_keys(tags[places])
    codes, edges = pack(analysis.forms.texts)
    clusters = shipped_tagger().clusters.find(word_keys(codes, edges[:-1], edges[1:]))[0]
    view = views.words
    yield _grams(view, clusters[analysis.forms.ids[view.places]].astype(np.int64), shown, 1)


def sentence_features(views: Views, grammar: bool, hidden: np.ndarray | None = None) -> Features:
    """Return the published features, and with `grammar` ours. `hidden` masks tokens to skip."""
    shown = np.ones(len(views.analysis.tags), np.bool_) if hidden is None else ~hidden
    groups = [*_published(views, shown), *(_grammar(views, shown) if grammar else ())]
    keys = [keys << 6 | number for number, (_, keys) in enumerate(groups)]
    return np.concatenate([sentences for sentences, _ in groups]), np.concatenate(keys)


def count_features(features: Features, table: KeyTable, sentences: int) -> csr_array:
    return count_keys(table, [KeyBags.of(sentences, *features)])
