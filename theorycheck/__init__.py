"""Check the mathematics of lectures and papers. Write each theorem as a `Claim`."""

import lazy_loader

# The public names are listed in __init__.pyi. They load on first use, so that `--help` and the
# pytest plugin don't pay for SymPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
