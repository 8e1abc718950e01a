"""Numba kernels. After editing one that another file calls, delete this folder's `__pycache__`."""
