"""Mixture weights that make held-out text likeliest: constant, or dependent on the context."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from wenmai.learn.matrices import softmax

_PENALTY = 2.0
_STEPS = 60


class Gate(NamedTuple):
    """The weights are a softmax of features that say how much each model has to go on."""

    slopes: np.ndarray  # Features × models.
    offsets: np.ndarray

    def weights(self, features: np.ndarray) -> np.ndarray:
        return softmax(features @ self.slopes + self.offsets)

    def mix(self, probabilities: np.ndarray, features: np.ndarray) -> np.ndarray:
        return (self.weights(features) * probabilities).sum(axis=1)

    @classmethod
    def fit(cls, probabilities: np.ndarray, features: np.ndarray) -> "Gate":
        """Fit on a row of each for every token. Without any features, the weights are constant."""
        means, spreads = features.mean(axis=0), features.std(axis=0) + 0.05
        inputs = np.vstack([((features - means) / spreads).T, np.ones(len(features))]).astype("f4")
        odds = np.ascontiguousarray((probabilities / probabilities.max(axis=1)[:, None]).T, "f4")
        shape = len(odds), len(inputs)

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            logits = flat.reshape(shape).astype(np.float32) @ inputs
            weights = np.exp(np.maximum(logits - logits.max(axis=0), -40))
            weights /= weights.sum(axis=0)
            credit = weights * odds
            mixed = credit.sum(axis=0)
            gradient = ((weights - credit / mixed) @ inputs.T).ravel() + _PENALTY * flat
            return _PENALTY / 2 * flat @ flat - np.log(mixed).sum(dtype=np.float64), gradient

        start, options = np.zeros(shape).ravel(), {"maxiter": _STEPS}
        flat = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
        fitted = flat.reshape(shape)
        slopes = fitted[:, :-1] / spreads
        return cls(np.ascontiguousarray(slopes.T), fitted[:, -1] - slopes @ means)


def constant_weights(probabilities: np.ndarray) -> np.ndarray:
    nothing = probabilities[:, :0]
    return Gate.fit(probabilities, nothing).weights(nothing[:1])[0]
