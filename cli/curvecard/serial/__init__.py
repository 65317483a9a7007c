"""A card on a serial line. docs/bring-up.md describes it."""
