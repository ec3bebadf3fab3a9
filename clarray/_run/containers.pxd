cpdef items_of(container)
cpdef list entries_of(container)
cpdef put(container, key, item)
