"""When the process began, for the profile. It is imported before NumPy."""

import time

# Nothing portable tells. But Python's own start is short, and keeps this thread busy.
MOMENT = time.perf_counter() - time.thread_time()
