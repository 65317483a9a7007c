#!/bin/bash
# Debian's ABC, for SymbiYosys. Debian 12's lacks pdr's option -l, which flushes the log as stdbuf does.
abc=$(command -v berkeley-abc || command -v yosys-abc)
exec stdbuf --output=L "$abc" "${@/ -v -l/ -v}"
