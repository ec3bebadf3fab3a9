from ...._array.costs import SOFTMAX

# The ufuncs are placed as any other, when NumPy's protocol hands them one of our arrays.
COSTS = dict.fromkeys(["softmax", "log_softmax", "logsumexp"], SOFTMAX)
