"""Proofs of the assertions in this folder, and of constant time in the gates."""
