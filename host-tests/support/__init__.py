"""Helpers that reach the card without the library."""
