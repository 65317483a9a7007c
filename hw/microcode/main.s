# The shipped microcode. docs/records.md lists each program's inputs and outputs.

.include "binary/programs.s"
