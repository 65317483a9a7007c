"""Turns an ECP5's image back into a netlist, with nothing but Project Trellis's database."""
