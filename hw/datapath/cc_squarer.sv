// Squares in one named field. Squaring is linear in GF(2^m): bit i moves to bit 2i.
module cc_squarer
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
#(
    parameter  int FIELD = 0,
    localparam int M     = NAMED_DEGREE[FIELD]
) (
    input  logic [M-1:0] a_i,
    output logic [M-1:0] square_o
);
  localparam int CHUNKS = (M + 31) / 32;

  // Only wiring. Masks and shifts simulate many times faster than a loop over bits.
  function automatic logic [63:0] spread(logic [31:0] chunk);
    logic [63:0] bits = 64'(chunk);
    bits = (bits | bits << 16) & {2{32'h0000ffff}};
    bits = (bits | bits << 8) & {4{16'h00ff}};
    bits = (bits | bits << 4) & {8{8'h0f}};
    bits = (bits | bits << 2) & {16{4'h3}};
    return (bits | bits << 1) & {32{2'h1}};
  endfunction

  logic [CHUNKS-1:0][31:0] chunks;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [CHUNKS-1:0][63:0] spread_chunks;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [2*M-1:0] unreduced, first_fold;
  logic [M-1:0] second_fold;

  assign chunks = (32 * CHUNKS)'(a_i);
  always_comb for (int i = 0; i < CHUNKS; i++) spread_chunks[i] = spread(chunks[i]);
  assign unreduced = (2 * M)'(spread_chunks);

  cc_named_fold #(
      .FIELD(FIELD),
      .IN_BITS(M),
      .OUT_BITS(2 * M)
  ) u_first (
      .high_i  (unreduced[M+:M]),
      .folded_o(first_fold)
  );

  cc_named_fold #(
      .FIELD(FIELD),
      .IN_BITS(M),
      .OUT_BITS(M)
  ) u_second (
      .high_i  (first_fold[M+:M]),
      .folded_o(second_fold)
  );

  assign square_o = unreduced[0+:M] ^ first_fold[0+:M] ^ second_fold;
endmodule
