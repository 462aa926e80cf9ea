from wenmai.crf import ColumnTagger
from wenmai.crf.columns import parse_columns

X = parse_columns("the B-NP\ncat I-NP\nsleeps O\n\ntea B-NP\ncools O\n")
y = None
NEW = parse_columns("the\ntea\n\nsleeps\n")
EMPTY = parse_columns("")


def make():
    return ColumnTagger(["U0:%x[0,0]", "B"])
