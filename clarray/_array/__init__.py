"""The array as users see it, the rule that places its operations, and what routines build on."""
