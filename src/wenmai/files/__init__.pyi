from . import conllu as conllu
from . import lists as lists
from . import output as output
from . import read as read
