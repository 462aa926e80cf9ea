from .model import LanguageModel as LanguageModel
from .rescoring import rescore as rescore
from .text import Documents as Documents
from .text import read_text as read_text
