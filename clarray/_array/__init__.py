"""The array as users see it.

`classes` defines the types with their attributes. Whatever needs to compute is attached to them by
the modules imported here, and by the routines that are marked as methods.
"""

from . import indexing, operators, protocols

__all__ = ["indexing", "operators", "protocols"]
