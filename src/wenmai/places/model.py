"""The name model as an estimator: it learns from pages and a list of names."""

from collections.abc import Iterable
from concurrent.futures import Executor
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from wenmai.corpus.source import Source, SourceLike, open_source
from wenmai.errors import WenmaiError
from wenmai.estimator import Estimator
from wenmai.files.lists import read_list
from wenmai.files.log import ReadLog
from wenmai.files.models import Stored
from wenmai.files.options import ReadOptions
from wenmai.files.walk import list_files, suffix_of
from wenmai.metrics import set_scores
from wenmai.places.addresses.finder import find_addresses
from wenmai.places.names.features import join_lines
from wenmai.places.names.labelling import NameList
from wenmai.places.names.tagger import KIND, VERSION, PlaceTagger, open_tagger, restored_tagger
from wenmai.places.training import train_tagger
from wenmai.text.given import listed_texts

if TYPE_CHECKING:
    import pandas as pd

KnownNames = str | Path | Iterable[str]


def _name_list(names: KnownNames) -> NameList:
    listed = NameList(read_list(names) if isinstance(names, str | Path) else names)
    if not listed.names:
        raise WenmaiError("The list holds no name of two characters or more.")
    return listed


class NameModel(PlaceTagger, Estimator):
    """A model that finds the names of places in text. A new one is the shipped model.

    Args:
        names: The known names, or their file, where `fit` is given none.
        extend: Start training from the shipped model, not from nothing.
        partial_labels: Leave open what could be an unlisted name. Otherwise it is taught as no
            name, as in the published method.
        seed: Decides the order of training.
        executor: Where to label the pages, such as a cluster.

    Example:
        >>> wenmai.places.NameModel().predict(["我們昨天住在山嵐小棧。"])
        [['山嵐小棧']]
    """

    kind, format_version, reads_documents = KIND, VERSION, True

    def __init__(
        self,
        names: KnownNames = (),
        *,
        extend: bool = False,
        partial_labels: bool = True,
        seed: int = 0,
        executor: Executor | None = None,
    ) -> None:
        shipped = open_tagger()
        super().__init__(shipped.crf, shipped.features)
        self.names, self.extend, self.partial_labels = names, extend, partial_labels
        self.seed, self.executor = seed, executor

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"names": (), "executor": None}  # Workers need neither.

    def fit(self, X: SourceLike, y: KnownNames | None = None) -> Self:
        """Label the pages of the source `X` with the names `y`, and learn to find others."""
        names = _name_list(self.names if y is None else y)
        start = open_tagger() if self.extend else None
        options = self.partial_labels, self.seed, self.executor
        self.crf, self.features = train_tagger(open_source(X), names, start, *options)
        return self

    def _spans(self, text: str) -> Iterable[tuple[int, int]]:
        addresses = [(found.start, found.end) for found in find_addresses(text)]
        names = self.find(join_lines([(text, addresses)], [len(text) + 1])[0])
        return zip(names.starts.tolist(), names.ends.tolist(), strict=True)

    def predict(self, X: Iterable[str]) -> list[list[str]]:
        """Return the names in each of the texts `X`."""
        return [[text[start:end] for start, end in self._spans(text)] for text in listed_texts(X)]

    def evaluate(self, X: SourceLike, y: Any = None, *, details: bool = False) -> "pd.DataFrame":
        """Return how well the mentions of the names `y` are found, with `details` in each text."""
        import pandas as pd

        names, found, right = _name_list(self.names if y is None else y), [], []
        for number, document in enumerate(open_source(X).documents(keep_empty=True)):
            listed = names.find(document.text)
            found.append([(number, *span) for span in self._spans(document.text)])
            right.append([(number, *span) for span in zip(listed.starts, listed.ends, strict=True)])
        if details:
            return pd.DataFrame(map(set_scores, found, right))
        return pd.DataFrame([set_scores(chain(*found), chain(*right))])

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[Source, KnownNames]:
        return open_source(data, reading), self.names

    def evaluate_data(
        self, data: Any, reading: ReadOptions | None = None, *, details: bool = False
    ) -> "pd.DataFrame":
        """Return the scores of addresses and their pairing, with `details` for each site.

        `data` is JSON Lines of labels, and the pages. Without pages, they lie beside the labels.
        """
        from wenmai.places import scoring
        from wenmai.places.extraction import find_places

        source = open_source(data, reading)
        paths = [path for part in source.parts if isinstance(part, list) for path in part]
        files = [path for path in paths if suffix_of(path.name) == ".jsonl"]
        labels = [page for file in files for page in scoring.read_labels(file)]
        if not labels:
            raise WenmaiError("No labels were found. Give a .jsonl file of labels, then the pages.")
        pages = [path for path in paths if path not in files]
        corpora = [part for part in source.parts if not isinstance(part, list)]
        pages = pages if pages or corpora else [files[0].parent / page.page for page in labels]
        rows = find_places(Source(corpora + [pages] * bool(pages), source.reading), model=self)
        # A source's name starts below the input, which may be inside the path that its label gives.
        whole = {file.name: Path(file.origin).as_posix() for file in list_files(pages, ReadLog())}
        sources = [whole.get(name, name) for name in rows["source"]]
        judged = scoring.judge(rows.assign(source=sources), labels)
        if judged["labelled"].any() and not judged["found"].any():
            raise WenmaiError(
                f"No address was found in a labelled page. Is {labels[0].page} among the pages?"
            )
        return scoring.site_scores(judged) if details else scoring.overall_scores(judged)

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        model, tagger = cls(), restored_tagger(stored)
        model.crf, model.features = tagger.crf, tagger.features
        return model


def train_places(
    source: SourceLike,
    names: KnownNames,
    *,
    extend: bool = False,
    partial_labels: bool = True,
    seed: int = 0,
    reading: ReadOptions | None = None,
    executor: Executor | None = None,
) -> NameModel:
    """Label the pages of a `source` with all the `names`, and return a model that finds others.

    `reading` says how to read files. `extend`, `partial_labels`, `seed` and `executor` are as in
    `NameModel`.

    Example:
        >>> model = wenmai.places.train_places(["我們去了松濤釀造社，天氣很好。"], ["松濤釀造社"])
        >>> model.save("shops.model")
    """
    model = NameModel(extend=extend, partial_labels=partial_labels, seed=seed, executor=executor)
    return model.fit(open_source(source, reading), names)
