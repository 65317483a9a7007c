"""Writes the headers, packages and reference pages that follow from abi.toml and isa.toml."""
