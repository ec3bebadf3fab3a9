"""What launches hand-written kernels, and the steps that several routines share.

These take arrays that are on the device and arguments that have been checked.
"""
