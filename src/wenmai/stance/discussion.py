"""The posts in view, with their threads, authors, targets and copies."""

from functools import cached_property
from typing import Self

import numpy as np

from wenmai.corpus.columns import Column
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.source import SourceLike, as_corpus
from wenmai.errors import WenmaiError
from wenmai.stance.authors import AUTHOR_COLUMNS, THREAD_COLUMNS, find_column, numbered
from wenmai.stance.copies import fingerprints, originals
from wenmai.stance.posts import Posts
from wenmai.stance.targets import TARGET_COLUMNS, places_among, target_column

USUAL_COLUMNS = (*THREAD_COLUMNS, *AUTHOR_COLUMNS, *TARGET_COLUMNS)


class Discussion:
    """Each array has a row for each post in view. `keys` and `lengths` are their fingerprints."""

    def __init__(
        self,
        corpus: SourceLike,
        thread: str | None = None,
        author: str | None = None,
        target_column: str | None = None,
    ) -> None:
        self.corpus = corpus = as_corpus(corpus)
        if not len(corpus):
            raise WenmaiError(f"{corpus.name} has no post in view. Check the filters.")
        self._named = {"thread": thread, "author": author, "target_column": target_column}
        self.thread = find_column(corpus, thread, THREAD_COLUMNS)
        self.author = find_column(corpus, author, AUTHOR_COLUMNS)
        self.target_column = find_column(corpus, target_column, TARGET_COLUMNS)
        self.threads, self.authors = numbered(corpus, self.thread), numbered(corpus, self.author)
        self.posts = Posts.in_view(corpus)
        self.keys, self.lengths = fingerprints(self.posts)

    @cached_property
    def targets(self) -> Column | None:
        """Each post's target, if the corpus has a column of them."""
        if self.target_column is None:
            return None
        column = self.corpus.column(self.target_column).take(self.corpus.numbers)
        return target_column(column, self.posts.size)

    def originals(self, periods: np.ndarray | int = 0) -> np.ndarray:
        """Return a mask of the posts that copy no other of their period and target."""
        targets = target_column(self.targets, self.posts.size)
        groups = targets.codes + np.int64(len(targets.values)) * periods
        return originals(self.keys, self.lengths, self.authors, groups)

    @cached_property
    def is_original(self) -> np.ndarray:
        return self.originals()

    def part(self, view: Corpus, **columns: str | None) -> Self:
        """Return the posts of a narrower `view`. `columns` replace those that were named."""
        named = self._named | columns
        is_same = (len(view), view.borrowed) == (len(self.corpus), self.corpus.borrowed)
        return self if is_same and named == self._named else type(self)(view, **named)

    def about(self, target: str | None, usual_column: str | None = None) -> Self:
        """Return the posts of this `target`. Their `usual_column` serves unless one was named."""
        whole = self
        if usual_column and not self._named["target_column"]:
            whole = self.part(
                self.corpus, target_column=find_column(self.corpus, None, [usual_column])
            )
        if target is None or whole.targets is None:
            return whole
        numbers = self.corpus.numbers[places_among([target], whole.targets) == 0]
        if not len(numbers):
            known = ", ".join(whole.targets.values[:10])
            raise WenmaiError(f"No post has the target {target!r}. The corpus has: {known}.")
        view = self.corpus.only(numbers)
        view.filters = (*self.corpus.filters, f"{whole.target_column}={target}")
        return whole.part(view)
