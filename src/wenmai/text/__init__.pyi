from . import codes as codes
from . import sentences as sentences
