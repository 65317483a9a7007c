# The examples with the binary-field programs alone, for configs `binary` and `paper`.

.include "../../hw/microcode/binary/programs.s"
.include "decompress.s"
.include "elgamal.s"
