from . import handout as handout
from . import methods as methods
from . import stance as stance
