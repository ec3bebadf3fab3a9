# No C types are needed: the presence of this file has the module compiled.
