"""Speech-quality scores, and how far listeners agree with them."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so that `earbench --help` is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
