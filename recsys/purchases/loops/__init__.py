"""The loops that no library has, compiled by Numba."""
