"""A corpus made ready for stance work. Keep one, and each new trend costs only what changed."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wenmai.corpus.columns import Column
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.groups import group_views
from wenmai.errors import WenmaiError
from wenmai.files.options import NO_COLUMN
from wenmai.stance.coding import Sheets, agreement, consensus, read_codings
from wenmai.stance.copies import fingerprints, originals
from wenmai.stance.judgement import UNLABELLED, Judge, Judgement, Labels
from wenmai.stance.keywords import KeywordLists, Words
from wenmai.stance.posts import Posts
from wenmai.stance.targets import TARGET_COLUMNS, places_among, target_column
from wenmai.stance.timeline import Periods
from wenmai.stance.trends import Series, Trend
from wenmai.stance.voices import AUTHOR_COLUMNS, THREAD_COLUMNS, find_column, numbered

if TYPE_CHECKING:
    from wenmai.stance.events import Events
    from wenmai.stance.model import StanceModel

    Model = StanceModel | str | Path | None

# Names, each perhaps as "name=alias,alias"; or each name's aliases.
Compared = Sequence[str] | Mapping[str, Iterable[str]]
_MOST_COMPARED = 30


def open_model(model: "Model") -> "StanceModel | None":
    if not isinstance(model, str | Path):
        return model
    from wenmai.stance.model import StanceModel

    return StanceModel.load(model)


def _aliases(compared: Compared) -> dict[str, list[str]]:
    if isinstance(compared, Mapping):
        return {name: [name, *others] for name, others in compared.items()}
    typed = [compared] if isinstance(compared, str) else compared
    parts = (each.replace("，", ",").partition("=") for each in typed)
    return {name.strip(): [name, *others.split(",")] for name, _, others in parts}


class Debate:
    """`thread`, `author` and `target_column` name columns; usual ones are found; 'none' uses none.

    Wherever posts are judged: `model` is a stance model or its file, and `pro` and `con` are
    keywords or their files. `labels` and `coded` map document numbers to stances; without a model,
    one is trained on them. `coded` must be a random sample, for it also measures the error.
    It may be the sheets that coders filled in.
    """

    def __init__(
        self,
        corpus: Corpus | str | Path,
        thread: str | None = None,
        author: str | None = None,
        target_column: str | None = None,
    ) -> None:
        self.corpus = corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
        if not len(corpus):
            raise WenmaiError(f"No post of {corpus.path} is in view. Check the filters.")
        self.thread = find_column(corpus, thread, THREAD_COLUMNS)
        self.author = find_column(corpus, author, AUTHOR_COLUMNS)
        self.target_column = find_column(corpus, target_column, TARGET_COLUMNS)
        self.threads, self.authors = numbered(corpus, self.thread), numbered(corpus, self.author)
        self.posts = Posts.in_view(corpus)
        self.keys, self.lengths = fingerprints(self.posts)

    def originals(self, periods: np.ndarray | int = 0) -> np.ndarray:
        """A mask of the posts that copy no other of their period and target."""
        targets = target_column(self.targets, self.posts.size)
        groups = targets.codes + np.int64(len(targets.values)) * periods
        return originals(self.keys, self.lengths, self.authors, groups)

    @cached_property
    def is_original(self) -> np.ndarray:
        return self.originals()

    @cached_property
    def targets(self) -> Column | None:
        """From the corpus's target column, if it has one."""
        if self.target_column:
            values, codes = self.corpus.column(self.target_column)
            used, codes = np.unique(codes[self.corpus.numbers], return_inverse=True)
            return Column([values[code] or "" for code in used.tolist()], codes)
        return None

    def distinct_rows(self) -> np.ndarray:
        """The places, among the posts in view, of those that have words and are not copies."""
        return np.flatnonzero(self.is_original & ~self.posts.are_blank())

    def _part(self, rows: np.ndarray) -> "Debate":
        if len(rows) == len(self.corpus):
            return self
        view = self.corpus.only(self.corpus.numbers[rows])
        return Debate(
            view, *(n or NO_COLUMN for n in (self.thread, self.author, self.target_column))
        )

    def _about(self, target: str | None) -> "Debate":
        if target is None or self.targets is None:
            return self
        rows = np.flatnonzero(places_among([target], self.targets) == 0)
        if not len(rows):
            known = ", ".join(self.targets.values[:10])
            raise WenmaiError(f"No post has the target {target!r}. The corpus has: {known}.")
        return self._part(rows)

    def _judged(
        self,
        model: "StanceModel | None",
        lists: KeywordLists,
        labels: Labels,
        coded: Labels,
        target: str | None,
    ) -> Judgement:
        if model and target:
            model.require_target(target)
        targets = target_column(target or self.targets, self.posts.size)
        judge = Judge(self.corpus, self.posts, self.keys, self.is_original)
        return judge(model, lists, labels, coded, targets)

    def judge(
        self,
        model: "Model" = None,
        pro: Words = None,
        con: Words = None,
        labels: Labels = None,
        coded: Labels | Sheets = None,
        target: str | None = None,
    ) -> Judgement:
        """Each post's stance: see `Judgement.table`. A `target` column narrows them to its own."""
        opened, lists = open_model(model), KeywordLists(pro, con)
        return self._about(target)._judged(opened, lists, labels, self._read(coded, opened), target)

    def _read(self, coded: Labels | Sheets, model: "StanceModel | None") -> Labels:
        if coded is None or isinstance(coded, Mapping):
            return coded
        return consensus(read_codings(self.corpus, coded, model.labels if model else None))

    def agreement(
        self,
        sheets: Sheets,
        model: "Model" = None,
        pro: Words = None,
        con: Words = None,
        target: str | None = None,
    ) -> pd.DataFrame:
        """Between the coders of these sheets, and with a model or lists if they are given."""
        opened = open_model(model)
        codings = read_codings(self.corpus, sheets, opened.labels if opened else None)
        judgement = self.judge(opened, pro, con, target=target) if opened or pro or con else None
        return agreement(codings, judgement)

    def least_certain(self, judgement: Judgement, count: int = 20) -> pd.DataFrame:
        """The unlabelled posts, all different, whose labels would teach the most."""
        here = np.searchsorted(self.corpus.numbers, judgement.corpus.numbers)
        keys, is_open = self.keys[here], judgement.known == UNLABELLED
        rows = np.flatnonzero(~np.isin(keys, keys[~is_open]) & ~self.posts.are_blank()[here])
        rows = rows[np.unique(keys[rows], return_index=True)[1]]
        doubts = judgement.certainties[rows]
        if judgement.model is None:
            # Posts whose keywords disagree come before those that have none.
            doubts = np.where(np.isin(rows, judgement.hits.posts), doubts, 0.9)
        return judgement.table(rows[np.argsort(doubts, kind="stable")[:count]], text=True)

    def _compared(
        self, names: Compared, column: str | None, model: "StanceModel | None"
    ) -> tuple[dict[str, "Debate"], list[str]]:
        """The posts of each target or group, and a sentence on how they were chosen."""
        if column is not None:
            groups = group_views(self.corpus, column, _MOST_COMPARED)
            places = {n: np.searchsorted(self.corpus.numbers, g.numbers) for n, g in groups.items()}
            return {name: self._part(rows) for name, rows in places.items()}, []
        aliases = _aliases(names)
        if self.targets is not None:
            return {name: self._about(name) for name in aliases}, []
        mentions = np.zeros((len(aliases), self.posts.size), bool)
        for row, spellings in zip(mentions, aliases.values(), strict=True):
            row[KeywordLists(spellings).find(self.posts).posts] = True
        method = "A post is about each target that it names."
        if not (model and (model.targets or model.reading.reads_targets)):
            is_shared = mentions.sum(axis=0) > 1
            mentions[:, is_shared] = False
            method = (
                f"A post is about the target that it names. Left out: {is_shared.sum():,} that "
                "name several, since one stance cannot serve for all."
            )
        for name, row in zip(aliases, mentions, strict=True):
            if not row.any():
                raise WenmaiError(f"No post is about {name!r}. Add its other names: {name}=A,B.")
        rows = map(np.flatnonzero, mentions)
        return dict(zip(aliases, map(self._part, rows), strict=True)), [method]

    def trend(
        self,
        model: "Model" = None,
        pro: Words = None,
        con: Words = None,
        labels: Labels = None,
        coded: Labels | Sheets = None,
        target: str | None = None,
        *,
        by: str = "day",
        events: "Events" = None,
        compare: Compared = (),
        compare_by: str | None = None,
        keep_copies: bool = False,
        smooth: bool = False,
    ) -> Trend:
        """`compare` gives a series for each target, and `compare_by` for each value of a column."""
        if bool(compare) + bool(compare_by) > 1 or (compare and target):
            raise WenmaiError("--compare names the targets itself: drop --target and --compare-by.")
        if compare and (labels or coded) and self.targets is None:
            raise WenmaiError("Coded posts say nothing of several targets. Take one at a time.")
        whole, opened, lists = self._about(target), open_model(model), KeywordLists(pro, con)
        timeline, sample = Periods.of(whole.corpus, by, events), self._read(coded, opened)
        parts, method = {target or "": whole}, list[str]()
        if compare or compare_by:
            parts, method = whole._compared(compare, compare_by, opened)
        series = []
        for name, part in parts.items():
            judgement = part._judged(opened, lists, labels, sample, name if compare else target)
            judgement.method += method
            if part.targets and len(part.targets.values) > 1:
                judgement.warnings.append(
                    f"This pools {len(part.targets.values):,} targets, each post for or against "
                    f"its own. To part them, add --compare-by {part.target_column}."
                )
            series.append(Series(name, part, judgement, timeline, keep_copies, smooth))
        return Trend(series, timeline, "target" if compare else compare_by)


def trend(
    corpus: Corpus | str | Path,
    *arguments: Any,
    thread: str | None = None,
    author: str | None = None,
    target_column: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A row for each period. It takes the options of `Debate` and of `Debate.trend`."""
    return Debate(corpus, thread, author, target_column).trend(*arguments, **options).rows()
