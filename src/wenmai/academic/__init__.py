"""Academic English: the moves of an introduction, suggestions, and a field's own expressions."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
