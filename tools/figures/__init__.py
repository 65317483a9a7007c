"""Measures and writes the figures of docs/performance.md."""
