"""A script that runs one kernel on the device named by its arguments, and fails if that fails."""

import random
import sys

import numpy
import pyopencl


def main(platform_version: str, device_name: str) -> None:
    platforms = [p for p in pyopencl.get_platforms() if p.version == platform_version]
    device = next(d for p in platforms for d in p.get_devices() if d.name == device_name)
    context = pyopencl.Context([device])
    queue = pyopencl.CommandQueue(context)
    # A fresh constant keeps the driver from answering out of its own cache.
    expected = random.randrange(1, 2**31)
    source = f"kernel void probe(global int *out) {{ *out = {expected}; }}"
    result = numpy.zeros(1, numpy.int32)
    buffer = pyopencl.Buffer(context, pyopencl.mem_flags.COPY_HOST_PTR, hostbuf=result)
    pyopencl.Program(context, source).build().probe(queue, (1,), (1,), buffer)
    pyopencl.enqueue_copy(queue, result, buffer)
    if result[0] != expected:
        sys.exit("the kernel was skipped")


if __name__ == "__main__":
    main(*sys.argv[1:])
