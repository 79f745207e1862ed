"""Keep memory and its upkeep small, in the processes that are kgeval's own. A caller's process is left as it is."""

import atexit
import gc
import sys

_MOST_CACHED = 8192


def collect_seldom() -> None:
    """Grading makes millions of small objects and few cycles. At Python's own pace, collecting takes a tenth."""
    gc.set_threshold(100_000, 20, 100)
    # Nor is there any point in a last collection, which would walk every module that was imported.
    atexit.register(gc.freeze)


def trim_caches() -> None:
    """Empty the function caches that have grown large, between one batch of documents and the next.

    They are sized for one very long document. Over many short ones they only fill with names that won't come again.
    """
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("kgeval.")]
    for module in modules:
        for value in list(vars(module).values()):
            if hasattr(type(value), "cache_clear") and value.cache_info().currsize > _MOST_CACHED:
                value.cache_clear()
