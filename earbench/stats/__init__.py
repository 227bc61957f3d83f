"""Statistics of listening tests and of measures, as plain functions on arrays."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so that a light module loads no SciPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
