from .expressions.documents import find_expressions as find_expressions
from .moves.documents import label_moves as label_moves
from .moves.mining import mine_patterns as mine_patterns
from .moves.tagger import MoveTagger as MoveTagger
from .papers import read_papers as read_papers
from .review import review_draft as review_draft
from .review import review_text as review_text
from .suggestions.suggester import Suggester as Suggester
