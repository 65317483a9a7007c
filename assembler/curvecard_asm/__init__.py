"""The curvecard microcode assembler."""
