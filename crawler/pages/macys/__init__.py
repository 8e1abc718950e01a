"""Macy's, in every layout since 2014."""
