"""The posts that a stance model learns from: their targets, and a sample of unlabelled ones."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from wenmai.corpus.columns import Column
from wenmai.corpus.source import SourceLike, open_source
from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.learn.validation import number_classes
from wenmai.mining.labelled import metadata_column
from wenmai.stance.copies import fingerprints
from wenmai.stance.posts import Posts
from wenmai.stance.sides import NONE
from wenmai.stance.targets import TARGET_COLUMNS, Targets, target_column, target_key

PostsLike: TypeAlias = Sequence[str] | Sequence[Document] | Posts
# A target with fewer posts is left to the shared classifier, which then reads the target's name.
_FEWEST_POSTS = 20
_MOST_UNLABELLED = 5000


def posts_and_targets(
    given: PostsLike, targets: Targets, column: str | None
) -> tuple[Posts, Column]:
    """Return posts and their targets. Failing `targets`, documents bring theirs, as in `column`."""
    if not isinstance(given, Posts):
        items: Any = given if isinstance(given, str) else list(given)
        if items and isinstance(items[0], Document):
            names = [*filter(None, [column]), *TARGET_COLUMNS]
            targets = metadata_column(items, names) if targets is None else targets
            given = Posts.of([each.text for each in items], [each.spans for each in items])
        else:
            given = Posts.of(items)
    return given, target_column(targets, given.size)


def sample(source: SourceLike, column: str | None, lines: bool) -> tuple[Posts, Column]:
    """Return a bounded sample of distinct posts, chosen by content and not by order."""
    opened = open_source(source)
    if (corpus := opened.stored) is None:
        documents = (open_source(opened, lines=True) if lines else opened).documents()
        posts, targets = posts_and_targets(list(documents), None, column)
    else:
        known = {name.lower() for name in corpus.columns}
        name = next((n for n in (column, *TARGET_COLUMNS) if n and n.lower() in known), None)
        posts = Posts.in_view(corpus)
        targets = target_column(name and corpus.column(name).cells(corpus.numbers), posts.size)
    rows = np.unique(fingerprints(posts)[0], return_index=True)[1][:_MOST_UNLABELLED]
    return posts.take(rows), Column(targets.values, targets.codes[rows])


def own_targets(column: Column) -> tuple[list[str], bool]:
    """Return the targets that get a classifier, and whether many posts are left without one."""
    names: dict[str, str] = {}
    merged = Column.of(names.setdefault(target_key(name), name) for name in column.values)
    sizes = np.bincount(merged.codes[column.codes])
    if len(sizes) < 2:
        return [], False
    own = [n for n, size in zip(merged.values, sizes, strict=True) if n and size >= _FEWEST_POSTS]
    return sorted(own), bool(sizes[sizes < _FEWEST_POSTS].sum() * 10 > sizes.sum())


def require_both_sides(posts: Posts, sides: np.ndarray) -> None:
    number_classes(sides, posts.size)
    in_favor, against = np.bincount(sides, minlength=3)[:NONE]
    if not (in_favor and against):
        raise WenmaiError(
            f"Both sides need labelled posts, but {in_favor:,} are in favour and {against:,} "
            "against. Label more, or name your labels with `favor=` and `against=`."
        )
    if posts.are_blank().all():
        raise WenmaiError("The labelled posts are all blank. Name their column with `text=`.")
