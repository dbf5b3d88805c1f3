"""Renaming a dataset, and putting it away. Both reach into campaigns and evaluations, so they live above them."""
