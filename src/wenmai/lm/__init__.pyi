from .model import LanguageModel as LanguageModel
from .nbest import Utterance as Utterance
from .nbest import read_nbest as read_nbest
from .rescoring import rescore as rescore
from .text import Documents as Documents
from .text import read_text as read_text
