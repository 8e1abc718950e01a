"""Item-to-item filtering from a shop's own orders.

"The article" is Smith and Linden, "Two Decades of Recommender Systems at Amazon.com",
IEEE Internet Computing, 2017. It gives the chi-square score; for its extensions it gives no
formulas, so those here are our own.
"""
