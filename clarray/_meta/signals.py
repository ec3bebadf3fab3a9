"""How a routine hands its whole call to NumPy."""


class NeedsNumPy(Exception):
    """Raised by a routine, before it has changed anything, to hand its whole call to NumPy."""


class NoDevicePath(NeedsNumPy):
    """A gap in clarray: the call is a fallback, which warns or raises."""


class HostData(NeedsNumPy):
    """The data belongs on the host: text, objects, lent memory, a dtype that a device lacks."""


class Foreign(HostData):
    """An operand is another library's object, and NumPy's result is returned as it is."""
