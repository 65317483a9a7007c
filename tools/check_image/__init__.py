"""Runs known-answer jobs through the pins of an image, as its bits configure the chip."""
