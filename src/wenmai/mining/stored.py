"""Which stored analysis a view shows, on which documents, and how it is named to the user."""

from wenmai.corpus.corpus import Corpus


def kept_as(corpus: Corpus, name: str) -> str:
    """Return the name of the analysis that differs from `name` in case alone, or else `name`."""
    return next((known for known in corpus.analyses if known.lower() == name.lower()), name)


def shown_name(corpus: Corpus, kind: str) -> str | None:
    """Return the name of the latest stored fit that a view shows if none is asked for.

    A view with a filter shows only one that was made with that filter, and so too with `borrowed`.
    """
    for name, saved in reversed(corpus.analyses.items()):
        is_own = saved.filters == corpus.filters and (saved.covers <= corpus.chosen).all()
        fits = saved.covers.any() and (saved.settings.get("borrowed") or not corpus.borrowed)
        if saved.kind == kind and fits and (is_own or not corpus.filters):
            return name
    return None


def stored_view(corpus: Corpus, name: str | None) -> Corpus:
    """Return the documents that stored rules or lists apply to.

    They are those in view or, if the view has no filter, those that the stored filter chose.
    """
    if name is None:
        return corpus
    saved = corpus.analyses[name]
    if saved.filters and not corpus.filters:
        corpus = corpus.only(saved.covers)
        corpus.filters = saved.filters
    return corpus.select(borrowed=corpus.borrowed or saved.settings.get("borrowed", False))


def origin(corpus: Corpus, name: str) -> str:
    """Return a sentence that names a stored analysis, its filter, and any other one of the view."""
    own, now = ("; ".join(each.filters) for each in (corpus.analyses[name], corpus))
    shown = f", shown here for {now}" if now not in ("", own) else ""
    return f"This is the analysis stored as {name!r}{f' ({own})' if own else ''}{shown}."
