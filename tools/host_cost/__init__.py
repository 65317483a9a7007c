"""What an operation costs the host, in instructions."""
