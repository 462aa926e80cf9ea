from . import cluster as cluster
from . import mine as mine
from . import speech as speech
