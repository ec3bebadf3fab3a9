"""What is particular to one driver. These modules take a device's handle, and load no driver."""
