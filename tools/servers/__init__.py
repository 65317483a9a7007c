"""Runs the system's TLS servers on loopback, for the demo, the benchmark and the tests."""
