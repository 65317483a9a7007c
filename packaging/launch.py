#!/usr/bin/python3 -Es
"""/usr/bin/curvecard. It lies beside the Python packages, so that it alone imports them."""

from curvecard.main import main

main(prog_name="curvecard")
