"""Counts the toggles of each operation in the gates of one engine."""
