"""The workbench in a browser. It shows what the library works out, and holds no analysis."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
