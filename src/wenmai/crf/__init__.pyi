from .columns import parse_columns as parse_columns
from .columns import read_columns as read_columns
from .estimator import CRF as CRF
from .model import TemplateCRF as TemplateCRF
from .online import Training as Training
from .tagger import ColumnTagger as ColumnTagger
from .tagging import tagged_rows as tagged_rows
from .tagging import tagged_text as tagged_text
