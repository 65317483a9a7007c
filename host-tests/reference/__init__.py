"""Textbook field and curve arithmetic on Python ints. It shares nothing with the product."""
