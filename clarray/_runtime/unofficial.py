"""pyopencl's private calls. Its public ones cost up to 10 µs more, add a cache that is slower than
ours and writes to the home folder, and turn build logs into warnings.
"""

from typing import Any

from pyopencl import _cl

read_buffer: Any = _cl._enqueue_read_buffer
write_buffer: Any = _cl._enqueue_write_buffer
set_bytes_argument: Any = _cl.Kernel._set_arg_buf  # type: ignore[attr-defined]
Program: Any = _cl._Program
build_program: Any = _cl._Program._build
