"""Keep memory and its upkeep small, in the processes that are kgeval's own. A caller's process is left as it is."""

import atexit
import gc
import sys
from functools import lru_cache
from typing import Any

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
    for function in _cached_functions(len(sys.modules)):
        if function.cache_info().currsize > _MOST_CACHED:
            function.cache_clear()


@lru_cache(maxsize=1)
def _cached_functions(_module_count: int) -> set[Any]:
    """The search is made again only when more modules have been imported."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("kgeval.")]
    return {value for module in modules for value in list(vars(module).values()) if hasattr(type(value), "cache_clear")}
