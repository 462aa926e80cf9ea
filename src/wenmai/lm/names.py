"""The names by which users choose models. The command line reads them without loading any."""

from collections.abc import Sequence

from wenmai.errors import require_choice

MODELS = (
    "cache",
    "recent-cache",
    "bigram-cache",
    "trigram-cache",
    "trigger",
    "plsa",
    "lda",
    "wclm",
    "cclm",
    "cclm-proximity",
    "classes",
)
# `best` leaves out the models that add much time and next to nothing else.
SETS = {"best": (*MODELS[:4], "plsa", "classes"), "all": MODELS}
MIXINGS = ("gated", "linear")
BOUNDARIES = ("auto", "column", "blank")


def model_names(mix: str | Sequence[str]) -> tuple[str, ...]:
    """Return the names in a list or a comma-separated string, in the order of MODELS."""
    chosen: set[str] = set()
    for name in mix.lower().replace(",", " ").split() if isinstance(mix, str) else mix:
        require_choice("model", name, [*MODELS, *SETS])
        chosen.update(SETS.get(name, [name]))
    return tuple(name for name in MODELS if name in chosen)
