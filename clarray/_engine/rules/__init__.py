"""The optimisations, one to a file. None changes a result, and a threshold switches each off."""
