"""Dtypes, layouts and the operation table: what is known about arrays without a device."""
