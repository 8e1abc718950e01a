"""The `Recommender` contract, and the text and linear algebra that every method shares."""
