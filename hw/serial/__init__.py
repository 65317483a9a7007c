"""The card on a serial line, and its build for the ECPIX-5."""
