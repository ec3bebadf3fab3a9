from .._engine.defer cimport defer
from .._engine.graph cimport node_of
