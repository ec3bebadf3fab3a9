"""The device algorithms behind QR, eigh and SVD.

Every function takes stacks with three axes and at least one element, in the dtype to compute in.
"""
