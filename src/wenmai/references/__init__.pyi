from .crossref import Crossref as Crossref
from .export import write as write
from .extraction import extract as extract
from .parser import ReferenceParser as ReferenceParser
from .tei import annotate_tei as annotate_tei
