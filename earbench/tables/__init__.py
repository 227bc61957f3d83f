"""Tables as people save them: one reader for manifests and imports, and the writers of exports."""

import lazy_loader

# The names are in __init__.pyi. A client that only pairs folders or prints a table needs none.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
