"""The methods of a ufunc. Each takes the `DeviceUfunc` first."""
