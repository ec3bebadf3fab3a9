"""Whole programs, generated from a seed and run on NumPy and on clarray.

A test that reads each result at once never leaves work pending, and finds no fault of the engine.
These programs read at the end, or now and then. `python -m tests.engine.programs` is the long mode.

| Module          | Job                                                                   |
|-----------------|-----------------------------------------------------------------------|
| `extents`       | numbers that differ between the sizes at which one text runs          |
| `terms`         | an expression's text and type, and the guards that keep it exact      |
| `expressions`   | random expressions of a given shape                                   |
| `scope`         | the variables of a program that is being written                      |
| `writes`        | random statements that change an array in place                       |
| `hand_offs`     | random reads, exports, fallbacks and errors                           |
| `statements`    | the other statements, and a whole text                                |
| `configuration` | the engine's settings and thresholds for a run                        |
| `families`      | from a seed to programs that share a structure, and so their kernels  |
| `vocabulary`    | the names that a program can use: its data, exports and the gateway   |
| `comparison`    | running a program on both libraries                                   |
| `workers`       | doing so in processes that may crash, and shrinking a failure         |
"""
