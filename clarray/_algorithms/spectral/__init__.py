"""The device algorithms behind QR, eigh and SVD."""
