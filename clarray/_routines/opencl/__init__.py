"""What `clarray.opencl` offers to those who write OpenCL themselves."""
