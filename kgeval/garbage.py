"""Python's cycle collector, in the processes that are kgeval's own. A caller's process is left as it is."""

import atexit
import gc


def collect_seldom() -> None:
    """Grading makes millions of small objects and few cycles. At Python's own pace, collecting takes a tenth."""
    gc.set_threshold(100_000, 20, 100)
    # Nor is there any point in a last collection, which would walk every module that was imported.
    atexit.register(gc.freeze)
