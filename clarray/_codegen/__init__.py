"""From a description of a kernel to its source text. Pure: nothing here needs a device."""
