from .._meta.error_state cimport trapped_errors
