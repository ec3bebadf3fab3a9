"""`clarray run --profile`: where a program's wall time goes, line by line.

Every moment of the profiled thread counts once. `clock` times the calls of NumPy, the waits for a
device, the transfers and the builds. `sampler` watches the time between those, and tells from the
stack whose it is. `lines` joins both with the device's counters, `report` lays them out, and
`notes` says what to change.
"""
