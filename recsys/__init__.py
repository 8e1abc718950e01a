"""Partition, recommend and evaluate, on catalogues in memory.

"The report" is Chickering and Irvine, "A Technique for Inter-Retailer Recommendations",
Stanford, 2014. Equation and figure numbers are its own.
"""
