// What both directions of the serial link share.
package cc_frame_pkg;
  import cc_link_pkg::*;

  typedef logic [15:0] position_t;
  typedef logic [31:0] session_t;
  typedef logic [6:0] request_number_t;
  typedef logic [$clog2(FRAME_BEATS+1)-1:0] frame_beats_t;

  // The CRC-32 of Ethernet and zlib. It is sent inverted, lowest byte first.
  typedef logic [31:0] crc_t;
  localparam int CRC_BYTES = $bits(crc_t) / 8;
  localparam crc_t CRC_START = '1;
  localparam crc_t CRC_RESIDUE = 32'hdebb20e3;  // after a frame and its own CRC

  function automatic crc_t crc_step(crc_t crc, logic [7:0] data);
    crc_t next = crc ^ crc_t'(data);
    for (int i = 0; i < 8; i++) next = (next >> 1) ^ (32'hedb88320 & {32{next[0]}});
    return next;
  endfunction
endpackage
