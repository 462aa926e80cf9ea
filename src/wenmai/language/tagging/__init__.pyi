from .documents import find_names as find_names
from .names import Name as Name
from .names import NameFinder as NameFinder
from .tagged import read_tagged as read_tagged
from .tagger import Tagger as Tagger
