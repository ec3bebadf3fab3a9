"""Functions that call the user's."""
