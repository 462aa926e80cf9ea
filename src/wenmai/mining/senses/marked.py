"""Finding the uses of words in documents: by offsets, by a lemma, or wherever a known word is."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy

import numpy as np

from wenmai.corpus.source import Source
from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.language.segmenter import Segmenter
from wenmai.language.tokenizer import Tokenizer
from wenmai.language.tokens import Tokens
from wenmai.mining.labelled import metadata_column, only_labelled
from wenmai.mining.senses.context import Use
from wenmai.text import characters
from wenmai.text.codes import batches, bounds_of, owners

LEMMA_NAMES = ("lemma", "word", "target", "headword", "詞", "词", "詞語", "词语", "詞條", "词条")
SENSE_NAMES = ("sense", "詞義", "词义", "義項", "义项")
_BATCH_CHARACTERS = 1_000_000


def _at_offsets(document: Document, lemma: str, written: tuple[str, str]) -> Use:
    place = f"{document.source}, id {document.id}"
    try:
        # Spreadsheets may save 12 as 12.0.
        start = int(written[0].removesuffix(".0"))
        end = int(written[1].removesuffix(".0")) if written[1] else start + len(lemma)
    except ValueError:
        raise WenmaiError(f"{place}: start and end must be whole numbers, not {written}.") from None
    if not 0 <= start < end <= len(document.text):
        raise WenmaiError(
            f"{place}: start {start} and end {end} mark no word in a text of "
            f"{len(document.text)} characters. Count characters from 0, and leave the end out."
        )
    marked = document.text[start:end]
    # A Chinese word does not inflect, so offsets that miss it were counted some other way.
    is_han = bool(lemma) and characters.tables().classes[ord(lemma[0])] == characters.HAN
    misses = is_han and set(characters.fold(lemma)).isdisjoint(characters.fold(marked))
    if marked != marked.strip() or misses:
        raise WenmaiError(
            f"{place}: start {start} and end {end} mark {marked[:40]!r}, which is not "
            f"{repr(lemma) if lemma else 'a word'}. Count characters from 0, and leave the end out."
        )
    return Use(lemma or marked, document.text, start, end)


def _find_forms(
    texts: Sequence[str], forms: Mapping[str, str], segmenter: Segmenter
) -> Iterator[tuple[int, Use]]:
    """Yield each token that has the stem of one of the forms, after the number of its text."""
    segmenter = copy(segmenter)
    segmenter.add_word(*(form for form in forms if len(form) > 1 and not form.isascii()))
    whole = Tokens.whole([" ".join(form.split()) or " " for form in forms])
    lemma_of = dict(zip(whole.stem_keys(whole.keys()).tolist(), forms.values(), strict=True))
    for first, end in batches(bounds_of(map(len, texts)), _BATCH_CHARACTERS):
        tokens = Tokens.of(texts[first:end], segmenter)
        stems = tokens.stem_keys(tokens.keys())
        found = np.flatnonzero(np.isin(stems, list(lemma_of)))
        for token, text in zip(found, owners(tokens.bounds)[found].tolist(), strict=True):
            span = (int(a[token] - tokens.text_bounds[text]) for a in (tokens.starts, tokens.ends))
            yield first + text, Use(lemma_of[stems[token]], texts[first + text], *span)


def _first_use(document: Document, lemma: str, found: list[Use]) -> Use:
    folded = characters.fold(lemma)
    if uses := [use for use in found if characters.fold(use.lemma) == folded]:
        return uses[0]._replace(lemma=lemma)
    if (start := characters.fold(document.text).find(folded)) >= 0:
        return Use(lemma, document.text, start, start + len(lemma))
    raise WenmaiError(
        f"{document.source}, id {document.id}: the text does not hold {lemma!r}. "
        "Mark the word with the columns start and end."
    )


def marked_uses(
    documents: Sequence[Document], forms: Mapping[str, str], tokenizer: Tokenizer, source: Source
) -> list[list[Use]]:
    """Return each document's use at its `start` and `end`, or else the first of its `lemma`.

    Failing both, return every use of `forms`, which gives the lemma of each, or of their aliases.
    """
    lemmas = metadata_column(documents, LEMMA_NAMES)
    starts, ends = metadata_column(documents, ["start"]), metadata_column(documents, ["end"])
    unmarked = [row for row, start in enumerate(starts) if not start]
    forms = {**forms, **{lemmas[row]: lemmas[row] for row in unmarked if lemmas[row]}}
    for alias, target in (*tokenizer.aliases.items(), *source.aliases.items()):
        if lemma := forms.get(target) or forms.get(characters.fold(target)):
            forms.setdefault(characters.fold(alias), lemma)
    uses: list[list[Use]] = [[] for _ in documents]
    if unmarked and forms:
        own = tokenizer.segmenter if source.stored is None else None
        texts = [documents[row].text for row in unmarked]
        for number, use in _find_forms(texts, forms, own or source.segmenter):
            uses[unmarked[number]].append(use)
    for row, document in enumerate(documents):
        if not document.text.strip():
            continue
        if starts[row]:
            use = _at_offsets(document, lemmas[row], (starts[row], ends[row]))
            lemma = lemmas[row] or forms.get(characters.fold(use.lemma), use.lemma)
            uses[row] = [use._replace(lemma=lemma)]
        elif lemmas[row]:
            uses[row] = [_first_use(document, lemmas[row], uses[row])]
    return uses


def tagged_uses(
    source: Source, forms: Mapping[str, str], tokenizer: Tokenizer
) -> tuple[list[Use], list[str]]:
    """Return the marked use and the sense of each document that has a sense."""
    documents = [each for each in source.documents() if each.text.strip()]
    senses = metadata_column(documents, SENSE_NAMES)
    if not any(senses) or source.reading.label:
        senses = [document.label or "" for document in documents]
    if source.parts and not any(senses):
        name = documents[0].source if documents else "The input"
        raise WenmaiError(f"{name} has no column sense. Name the senses' column with `label=`.")
    documents, senses = only_labelled(documents, senses)
    found = marked_uses(documents, forms, tokenizer, source)
    for document, uses in zip(documents, found, strict=True):
        if not uses:
            raise WenmaiError(
                f"{document.source}, id {document.id}: no word is marked. "
                "Add a column lemma, or the columns start and end."
            )
    return [uses[0] for uses in found], senses
