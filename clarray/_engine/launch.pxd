from .access cimport readable, writable
from .storage cimport View
