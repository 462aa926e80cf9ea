from . import english as english
from . import tagging as tagging
from .segmenter import Segmenter as Segmenter
from .segmenter import train_segmenter as train_segmenter
