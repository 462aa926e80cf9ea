"""Tags for words, in any language and tag set, and names, dates and numbers in Chinese text."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
