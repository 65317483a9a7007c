"""The curvecard command."""
