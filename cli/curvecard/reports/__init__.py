"""The forms of `curvecard status`."""
