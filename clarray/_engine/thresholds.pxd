cimport cython


@cython.final
cdef class Thresholds:
    cdef public long long small, graph_nodes, kernel_operands, pending_values, pending_list
    cdef public long long search_debt, plans, structures, light_weight, named_cuts, patch_size
    cdef public long long promises, promised_row, row_kernel_steps, selections, selection_weight
    cdef public long long cpu_selection_weight, selection_row, hot_launches, early_structures
    cdef public long long early_weight, cold_launches, unread_times, pushed_nodes, sliced_axis
    cdef public long long cpu_block, hasty_selections
    cdef public double repeated_divisions, extra_output_size, joined_size, remembered_size
    cdef public double prompt_update_size
    cdef public double uncopied_size, rolled_size, stencil_size, watched_size, sliced_size
