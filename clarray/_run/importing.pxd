# Compiled, it puts no frame between a module and its importer, at whom warnings point.
