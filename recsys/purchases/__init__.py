"""Item-to-item collaborative filtering from a shop's own orders.

"The article" is Smith and Linden, "Two Decades of Recommender Systems at Amazon.com", IEEE
Internet Computing, 2017. It gives the chi-square score. The default scores, and the formulas
of the extensions that it names, are our own.
"""
