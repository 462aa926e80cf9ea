from .analysis import analyze as analyze
from .analysis import analyze_words as analyze_words
from .dependencies import from_conllu as from_conllu
from .lemmas import lemmatize as lemmatize
from .tagging import tag_tokens as tag_tokens
from .tags import UPOS as UPOS
