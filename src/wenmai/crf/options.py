"""The training options that `CRF` and `ColumnTagger` share."""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

from wenmai.errors import WenmaiError, require_choice

# CRFsuite's four online trainers all stand for ours.
ALGORITHMS = ("online", "lbfgs", "l2sgd", "ap", "pa", "arow")
_COUNTS = ("max_iterations", "num_memories", "period", "max_linesearch", "n_iter_no_change")
_LEAST_COUNTS = dict.fromkeys(_COUNTS, 1) | {"random_state": 0}
_SHARES = ("dropout", "validation_fraction")
_AMOUNTS = ("c1", "c2", "min_freq", "epsilon", "delta", "rate", "margin", "max_memory")
_DEFAULTS: dict[str, dict[str, Any]] = {
    "online": {"c2": 0.0, "max_iterations": 50, "delta": 0.02, "n_iter_no_change": 3},
    "lbfgs": {"c2": 1.0, "max_iterations": 10_000, "delta": 1e-5, "n_iter_no_change": 15},
}
_BY_ALGORITHM: Any = None


@dataclass(eq=False, repr=False, kw_only=True)
class Options:
    """The hyperparameters, by sklearn-crfsuite's and scikit-learn's names. None is the default."""

    algorithm: str | None = None
    c1: float = 0.0
    c2: float = _BY_ALGORITHM
    max_iterations: int = _BY_ALGORITHM
    min_freq: float = 0
    delta: float = _BY_ALGORITHM
    all_possible_states: bool = False
    all_possible_transitions: bool = False
    num_memories: int = 6
    epsilon: float = 1e-5
    period: int = 10
    max_linesearch: int = 20
    rate: float = 0.2
    dropout: float = 0.05
    margin: float = 1.5
    early_stopping: bool = False
    validation_fraction: float = 0.1
    n_iter_no_change: int = _BY_ALGORITHM
    warm_start: bool = False
    random_state: int = 0
    max_memory: float | None = None
    verbose: bool = False
    transitions = True  # A template file may turn these off.

    def checked(self) -> "Options":
        """Return a copy whose values are checked, with the algorithm's default for each None."""
        name = str(self.algorithm or "online").lower()
        require_choice("algorithm", name, ALGORITHMS)
        name = name if name == "lbfgs" else "online"
        values = {option.name: getattr(self, option.name) for option in fields(Options)}
        given = {option: _checked(option, v) for option, v in values.items() if v is not None}
        given["algorithm"] = name
        return Options(**_DEFAULTS[name] | given)


def _checked(name: str, value: Any) -> Any:
    if name in _LEAST_COUNTS:
        if isinstance(value, Integral) and int(value) >= _LEAST_COUNTS[name]:
            return int(value)
        wanted = f"a whole number from {_LEAST_COUNTS[name]} up"
    elif name in _SHARES or name in _AMOUNTS:
        if isinstance(value, Real) and 0 <= float(value) < (1 if name in _SHARES else math.inf):
            return float(value)
        wanted = "at least 0 and less than 1" if name in _SHARES else "a number from 0 up"
    else:
        return value
    raise WenmaiError(f"`{name}=` must be {wanted}, not {value!r}.")
