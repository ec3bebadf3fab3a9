"""Runs the Array API checks of scikit-learn and SciPy on clarray."""
