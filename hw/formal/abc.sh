#!/bin/bash
# Debian's ABC, for SymbiYosys. It lacks pdr's option -l, which flushes the log as stdbuf does.
exec stdbuf --output=L berkeley-abc "${@/ -v -l/ -v}"
