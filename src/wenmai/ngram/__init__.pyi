from .arpa import read_arpa as read_arpa
from .arpa import write_arpa as write_arpa
from .model import NgramModel as NgramModel
from .vocabulary import NgramVocabulary as NgramVocabulary
