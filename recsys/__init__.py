"""Recommenders, matching and range comparison, on catalogues in memory.

"The paper" is Chickering and Irvine, "A Technique for Inter-Retailer Recommendations",
Stanford, 2014. Equation and figure numbers are its own.
"""
