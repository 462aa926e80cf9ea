from . import english as english
from . import tagging as tagging
from .gold import read_segmented as read_segmented
from .segmenter import Segmenter as Segmenter
from .training import train_segmenter as train_segmenter
