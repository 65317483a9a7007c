// The product of a digit and a word, two cycles later, in slices. Each tile is one DSP block.
module cc_integer_product
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input  logic   clk_i,
    input  digit_t digit_i,
    input  word_t  word_i,
    output slice_t product_o[DIGITS+1]
);
  localparam int PIECES = 4;
  localparam int PIECE_BITS = DIGIT_BITS / PIECES;
  localparam int TILE_BITS = 18;
  localparam int TILES = (WIDTH + TILE_BITS - 1) / TILE_BITS;

  typedef logic [2*TILE_BITS-1:0] tile_product_t;

  logic [TILES-1:0][TILE_BITS-1:0] tiles;

  assign tiles = $bits(tiles)'(word_i);

  // The products of every second tile do not overlap, so side by side they make one number.
  for (genvar row = 0; row < 2 * PIECES; row++) begin : g_row
    localparam int PIECE = row / 2, PARITY = row % 2;
    localparam int COUNT = (TILES + 1 - PARITY) / 2;

    /* verilator lint_off UNUSEDSIGNAL */
    tile_product_t [COUNT-1:0] products_q;
    /* verilator lint_on UNUSEDSIGNAL */
    digit_t [DIGITS:0] digits;

    for (genvar i = 0; i < COUNT; i++) begin : g_tile
      always_ff @(posedge clk_i) begin
        products_q[i] <= digit_i[PIECE_BITS*PIECE+:PIECE_BITS] * tiles[2*i+PARITY];
      end
    end
    assign digits = $bits(digits)'(products_q) << (PIECE_BITS * PIECE + TILE_BITS * PARITY);
  end

  for (genvar slice = 0; slice <= DIGITS; slice++) begin : g_slice
    logic [DIGIT_BITS:0] pairs[PIECES];
    logic [DIGIT_BITS+1:0] low_half, high_half;

    for (genvar i = 0; i < PIECES; i++) begin : g_pair
      assign pairs[i] = g_row[2*i].digits[slice] + g_row[2*i+1].digits[slice];
    end
    assign low_half  = pairs[0] + pairs[1];
    assign high_half = pairs[2] + pairs[3];

    always_ff @(posedge clk_i) product_o[slice] <= slice_t'(low_half) + slice_t'(high_half);
  end
endmodule
