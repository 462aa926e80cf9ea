import numpy as np

from wenmai.speech.scorer import ProsodyScorer

IS_SHIPPED = True
NAMES = ProsodyScorer().stored().settings["text"]["features"]
VALUES = np.random.default_rng(0).normal(size=(24, len(NAMES)))
X = [dict(zip(NAMES, row, strict=True)) for row in VALUES]
y = 5 + VALUES[:, 0]
NEW = [X[0], {name: value for name, value in X[1].items() if not name.startswith("reading_")}]
make = ProsodyScorer
