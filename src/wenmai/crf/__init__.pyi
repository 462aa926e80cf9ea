from .columns import read_columns as read_columns
from .estimator import CRF as CRF
from .tagger import ColumnTagger as ColumnTagger
from .tagging import tagged_rows as tagged_rows
