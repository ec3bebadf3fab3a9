"""Sharing arrays with other libraries. The protocols that they call are members of the array."""
