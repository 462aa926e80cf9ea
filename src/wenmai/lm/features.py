"""What is known about each hypothesis. Rescoring weighs these features and adds them up."""

from collections.abc import Mapping

import numpy as np

from wenmai import progress
from wenmai.compiled.keytable import KeyTable
from wenmai.lm.general import general_chinese
from wenmai.lm.hypotheses import Hypotheses
from wenmai.lm.model import LanguageModel, note_unknown
from wenmai.ngram.model import NgramModel
from wenmai.ngram.vocabulary import END, START, UNKNOWN
from wenmai.text.characters import HAN, fold, tables
from wenmai.text.codes import hash_spans, owners, to_codes

Features = dict[str, np.ndarray]
Weights = Mapping[str, float]

_ECHO_SHARE = 0.1
_ECHO_ORDERS = {1: 1.0, 2: 0.2, 3: 0.2}
_EVEN_SHARE = 0.2
_LEAST_PROBABILITY = 1e-12  # An ARPA file may give unknown words none at all.


def weigh(features: Features, weights: Weights) -> np.ndarray:
    start = np.zeros_like(features["rank"])
    return sum((weight * features[name] for name, weight in weights.items()), start)


def _recogniser_weights(lists: Hypotheses, features: Features) -> dict[str, float]:
    """Return the weights of its own scores that best give the recogniser's order."""
    choices: list[dict[str, float]] = [{name: 1.0} for name in ("am", "lm") if name in features]
    if len(choices) == 2:
        for scale in np.arange(1, 51) / 50:
            choices += [{"am": 1.0, "lm": float(scale)}, {"am": float(scale), "lm": 1.0}]
    inside = np.diff(lists.owners) == 0

    def disorder(weights: Weights) -> float:
        return (np.diff(weigh(features, weights))[inside] > 1e-3).sum() / max(inside.sum(), 1)

    best = min(choices, key=disorder, default={})
    # Where the scores do not explain the order, the order knows something that they do not.
    return best if best and disorder(best) < 0.1 else best | {"rank": 2.0}


def default_weights(lists: Hypotheses, features: Features) -> dict[str, float]:
    """Return cautious weights, for lists that nothing was tuned on."""
    weights = _recogniser_weights(lists, features)
    if "lm" not in features:
        # Taking the unigram score away keeps common words and short hypotheses from winning.
        strongest = next(name for name in ("general", "mixture", "ngram") if name in features)
        # Ranks hide how sure the recogniser was, so they are overruled less readily.
        trust = 0.3 if "rank" in weights else 1.0
        weights |= {strongest: 0.4 * trust, "unigram": -0.3 * trust, "length": 0.5 * trust}
    return weights | ({"echo": 0.5} if "echo" in features else {})


def echo(lists: Hypotheses, shares: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Return how much likelier the other utterances of its document make each hypothesis.

    Their hypotheses, counted by their `shares`, fill caches that are set against the n-gram
    model's `probabilities` of the tokens. So it knows names that the model does not.
    """
    tokens, hypothesis = lists.tokens, owners(lists.token_bounds)
    utterance = lists.owners[hypothesis]
    weights = shares[hypothesis] * (tokens != START)
    places, codes = np.arange(len(tokens)), tokens.view(np.uint32)

    def counts(keys: np.ndarray) -> np.ndarray:
        ids = KeyTable().add(keys)
        return np.bincount(ids, weights)[ids]

    def elsewhere(keys: np.ndarray) -> np.ndarray:
        return np.maximum(counts(keys + lists.documents[utterance]) - counts(keys + utterance), 0)

    gains = np.zeros(len(tokens))
    for order, weight in _ECHO_ORDERS.items():
        starts = np.maximum(places - order + 1, lists.token_bounds[hypothesis])
        grams, contexts = (elsewhere(hash_spans(codes, starts, places + end)) for end in (1, 0))
        cached = (grams + probabilities) / (contexts + 1)
        gains += weight * np.log1p(_ECHO_SHARE * (cached / probabilities - 1))
    return lists.total(gains * (tokens > END))


def _adapted(
    model: LanguageModel, lists: Hypotheses, tokens: np.ndarray, history: np.ndarray
) -> np.ndarray:
    """Return each token's probability, after the `history` hypothesis of each earlier utterance."""
    from wenmai.lm.mixture import History, require_sentences

    assert model.mixture is not None
    bounds, probabilities = lists.token_bounds, np.empty(len(tokens))
    require_sentences(bounds)
    progress.stage("Following each document", len(lists.utterances))
    current = None
    for utterance in np.argsort(lists.documents, kind="stable"):
        if lists.documents[utterance] != current:
            current, state = lists.documents[utterance], History(model.mixture)
        span = slice(*bounds[lists.bounds[utterance : utterance + 2]])
        state.prepare(tokens[span])
        probabilities[span] = state.score(tokens[span])
        state.read(tokens[bounds[history[utterance]] : bounds[history[utterance] + 1]])
        progress.advance()
    return np.where(tokens == START, 1, probabilities)


def _probabilities(model: NgramModel, tokens: np.ndarray) -> np.ndarray:
    scores = model.trie.token_scores(model.trie.match(tokens))
    return np.maximum(10 ** scores.astype(np.float64), _LEAST_PROBABILITY)


def is_chinese(lists: Hypotheses) -> bool:
    codes = to_codes("".join("".join(lists.texts[:: len(lists.texts) // 1000 + 1]).split()))
    return bool(2 * np.count_nonzero(tables().classes[codes] == HAN) > len(codes))


def _with_general(lists: Hypotheses, own: np.ndarray) -> np.ndarray:
    """Score by general Chinese, mixed token by token with the user's model if it can be."""
    general = general_chinese()
    if lists.vocabulary.unit != "character":
        return general.score_many(list(map(fold, lists.texts))) * np.log(10)
    tokens = general.vocabulary.find(list(map(fold, lists.vocabulary.words)))[lists.tokens]
    mixed = (1 - _EVEN_SHARE) * (own + _probabilities(general, tokens)) / 2
    return lists.total(np.log(mixed + _EVEN_SHARE / len(general.vocabulary)))


def features_of(model: LanguageModel, lists: Hypotheses, general: bool) -> Features:
    """Return the features, without reading references. `general` adds the shipped Chinese."""
    features = {"rank": -np.log1p(np.arange(len(lists.texts)) - lists.firsts[lists.owners])}
    for field in ("am", "lm"):
        given = [getattr(utterance, field) for utterance in lists.utterances]
        if any(given):
            features[field] = np.concatenate([scores or [0.0] for scores in given])
    ngrams = model.ngrams
    tokens = ngrams.vocabulary.find(lists.vocabulary.words)[lists.tokens]
    note_unknown(tokens)
    probabilities = _probabilities(ngrams, tokens)
    unigrams = np.maximum(ngrams.trie.scores[tokens] * np.log(10), np.log(_LEAST_PROBABILITY))
    features["ngram"] = lists.total(np.log(probabilities))
    features["unigram"] = lists.total(unigrams * (tokens != START))
    features["length"] = np.diff(lists.token_bounds) - 2.0
    features["oov"] = lists.total(tokens == UNKNOWN)
    if general:
        features["general"] = _with_general(lists, probabilities)
    # The document is known from a first, untuned round, so features do not depend on the weights.
    first_round = weigh(features, default_weights(lists, features))
    features["echo"] = echo(lists, lists.softmax(first_round), probabilities)
    if model.mixture is not None:
        adapted = _adapted(model, lists, tokens, lists.highest(first_round))
        features["mixture"] = lists.total(np.log(adapted))
    return features
