# Compiled, Ctrl-C can arrive only inside the `try` of an export.
