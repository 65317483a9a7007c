"""A simulator for netlists of the ECP5's cells, from Yosys or from an image."""
