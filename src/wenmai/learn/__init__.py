"""Learning on matrices. A row is an item and a column a feature; nothing here knows a language.

Matrices may be NumPy arrays or SciPy sparse ones. Models have `stored()` and `restored(stored)`,
for `files.models`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
