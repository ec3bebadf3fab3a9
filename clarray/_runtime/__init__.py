"""Devices, programs, memory and the queue. Only this package imports pyopencl, on first use."""
