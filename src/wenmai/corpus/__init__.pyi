from .corpus import Corpus as Corpus
from .hits import find as find
from .writer import Writer as Writer
