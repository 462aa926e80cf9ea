"""The expressions and terms of users' files."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.academic.expressions.boosting import Boosting
from wenmai.academic.expressions.ranking import ranked
from wenmai.academic.expressions.reference import ReferenceCorpus, general_english
from wenmai.academic.expressions.terms import Term, chinese_terms, english_terms
from wenmai.academic.expressions.units import NO_ROLE, ROLES, RoleReader
from wenmai.academic.papers import Paper, is_chinese, listed_inputs, papers_of
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.conllu import parse_conllu
from wenmai.files.log import ReadLog
from wenmai.files.options import ReadOptions
from wenmai.files.plain import decode
from wenmai.files.walk import Inputs, suffix_of, walk
from wenmai.language.english.analysis import Analysis, analyze
from wenmai.language.english.dependencies import from_conllu
from wenmai.mining.labelled import read_undated

TERM = "term"
COLUMNS = ["role", "expression", "c_value", "count", "form", "variants", "example", "source"]
_CONLLU = (".conllu", ".conll")
_HANDY_LENGTH = {False: 110, True: 40}


class PaperSentences(NamedTuple):
    texts: list[str]
    sources: list[str]

    def example(self, numbers: Iterable[int]) -> tuple[str, str]:
        """The one of handiest length, with its source. A heading or a formula comes last."""

        def fault(number: int) -> tuple[bool, int]:
            text = self.texts[number]
            is_scrap = text[0].islower() or text[-1] not in ".?!。？！" or "=" in text
            return is_scrap, abs(len(text) - _HANDY_LENGTH[is_chinese(text)])

        best = min(numbers, key=fault)
        return self.texts[best], self.sources[best]


class Material(NamedTuple):
    english: PaperSentences
    analysis: Analysis
    chinese: PaperSentences

    @classmethod
    def of(cls, papers: Iterable[Paper]) -> "Material":
        english, chinese = PaperSentences([], []), PaperSentences([], [])
        for paper in papers:
            for text in paper.sentences:
                side = chinese if is_chinese(text) else english
                side.texts.append(text)
                side.sources.append(paper.source)
        return cls(english, analyze(english.texts, split=False), chinese)

    @classmethod
    def read(cls, inputs: Inputs, reading: ReadOptions | None = None) -> "Material":
        """Where every file is English CoNLL-U, its own analysis is used."""
        inputs = listed_inputs(inputs)
        documents = list(read_undated(inputs, reading))
        is_parsed = [suffix_of(document.source) in _CONLLU for document in documents]
        if not documents or not all(is_parsed) or is_chinese(documents[0].text):
            if any(is_parsed) and not all(is_parsed):
                progress.note("Not every file is CoNLL-U, so all are analysed afresh.")
            return cls.of(papers_of(documents, reading, whole=True))
        parsed = []
        sources: list[str] = []
        for file in walk(inputs, ReadLog(), _CONLLU):
            text = decode(file.data, file.name, reading.encoding if reading else None)
            parsed += [each for each in parse_conllu(text, file.name) if each.tokens]
            sources += [file.name] * (len(parsed) - len(sources))
        english = PaperSentences([sentence.text for sentence in parsed], sources)
        return cls(english, from_conllu(parsed), PaperSentences([], []))


def _term_rows(terms: Sequence[Term], sentences: PaperSentences) -> Iterator[tuple]:
    for (form, *others), _, c_value, count, numbers in terms:
        variants = sorted({other.lower() for other in others} - {form.lower()})
        yield TERM, form, c_value, count, form, variants, *sentences.example(numbers)


def expressions_of(
    target: Material,
    reference: ReferenceCorpus,
    roles: Sequence[str] = (*ROLES, TERM),
    top: int | None = 50,
    multi_word: bool = False,
    boosting: Boosting | None = None,
) -> pd.DataFrame:
    rows: list[tuple] = []
    reader = RoleReader(target.analysis)
    progress.stage("Finding expressions", len(roles))
    for role in roles:
        if role == TERM:
            terms = english_terms(target.analysis, reference, 1 + multi_word)
            rows += _term_rows(terms[:top], target.english)
            terms = chinese_terms(target.chinese.texts) if target.chinese.texts else []
            rows += _term_rows(terms[:top], target.chinese)
        else:
            units, general = reader.units(role), reference.units[role]
            found = ranked(target.analysis, units, general, role, boosting or Boosting())
            for expression, c_value, count, form, numbers in islice(found, top):
                example = target.english.example(numbers.tolist())
                rows.append((role, expression, c_value, count, form, [], *example))
        progress.advance()
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.assign(c_value=np.round(table["c_value"].to_numpy(float), 2))


def find_expressions(
    inputs: Inputs,
    against: Inputs | None = None,
    reading: ReadOptions | None = None,
    *,
    roles: str | Sequence[str] = (),
    top: int | None = 50,
    multi_word: bool = False,
    rounds: int = Boosting().rounds,
    accuracy: float = Boosting().accuracy,
) -> pd.DataFrame:
    """The `top` of each role: by default subject, predicate, object, frame and term.

    The role `any` is the baseline, which reads whole sentences. Chinese text gives terms only.
    Without `against`, the reference is the shipped general English.
    """
    chosen = list(dict.fromkeys([roles] if isinstance(roles, str) else roles or (*ROLES, TERM)))
    for role in chosen:
        require_choice("role", role, (*ROLES, TERM, NO_ROLE))
    if rounds < 1 or not 0 < accuracy <= 1 or (top is not None and top < 1):
        raise WenmaiError("Rounds and top start at 1, and accuracy is a share up to 1.")
    progress.stage("Analysing the papers")
    target, reference = Material.read(inputs, reading), general_english()
    if not target.english.texts and not target.chinese.texts:
        raise WenmaiError("The papers hold no sentence.")
    if not target.english.texts and TERM not in chosen:
        raise WenmaiError("The papers are Chinese, which gives terms only. Use --role term.")
    if against:
        progress.stage("Analysing the reference")
        # Its columns need not be the target's, so they are looked for.
        others = Material.read(against, reading and ReadOptions(encoding=reading.encoding))
        if not others.english.texts:
            raise WenmaiError("The reference holds no English sentence. Chinese terms need none.")
        reference = ReferenceCorpus.of(others.analysis)
    table = expressions_of(target, reference, chosen, top, multi_word, Boosting(rounds, accuracy))
    if table.empty:
        progress.note("Nothing recurs that the reference lacks. Give more text.")
    return table
