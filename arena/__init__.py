"""Arena: exact tournaments for Bulls and Cows and Mastermind strategies.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that a bot's
process loads neither polars nor numba unless it needs them.
"""

import warnings

import lazy_loader

from arena.support.errors import OLD_PROCESSOR
from arena.support.version import VERSION as __version__

# Without AVX2, polars gives this warning and then crashes. As an error, it stops the import.
warnings.filterwarnings("error", OLD_PROCESSOR, RuntimeWarning, "polars")

__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [*(name for name in __all__ if name not in ("gym", "toolkit")), "__version__"]


def __dir__() -> list[str]:
    """Leave `gym` out, or `help(arena)` would fail where its extra is not installed."""
    return __all__
