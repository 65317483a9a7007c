"""Runs one job on the RTL, and shows where its cycles go. docs/trace.md is the manual."""
