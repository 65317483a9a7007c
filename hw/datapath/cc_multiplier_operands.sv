// Keeps the multiplier's operands and each context's field constants, and picks the digit and
// the word of each pass. A product's first pass takes both straight from the buses.
module cc_multiplier_operands
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_multiplier_pkg::*;
(
    input  logic     clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  pass_t    early_pass_i,      // stage 0
    input  pass_t    next_pass_i,       // stage 1
    input  pass_t    pass_i,            // stage 2, as is the rest
    /* verilator lint_on UNUSEDSIGNAL */
    input  word_t    a_i,
    input  word_t    b_i,
    input  logic     load_fold_i,
    input  logic     load_quotient_i,
    input  context_t constant_owner_i,
    input  digit_t   overflow_i,        // of the pass that is four cycles ahead
    output digit_t   digit_o,
    output logic     load_word_o,
    output word_t    word_o
);
  localparam int INDEX_BITS = $bits(context_t) > $bits(lane_t) ? $bits(context_t) : $bits(lane_t);

  // A word is filed under the kind of pass that reads it.
  typedef struct packed {
    pass_e kind;
    logic [INDEX_BITS-1:0] index;
  } address_t;

  function automatic address_t address(pass_e kind, lane_t lane, context_t owner);
    return '{kind: kind, index: kind == PASS_PRODUCT ? INDEX_BITS'(lane) : INDEX_BITS'(owner)};
  endfunction

  pass_e written_kind;
  word_t stored, stored_q;
  digit_t overflow_q;
  digit_t [DIGITS-1:0] a_digits;
  digit_t [DIGITS-2:0] later_digits, later_digits_q[LANES];

  assign written_kind = load_fold_i ? PASS_FOLD : load_quotient_i ? PASS_QUOTIENT : PASS_PRODUCT;

  cc_ram #(
      .BITS(WIDTH),
      .ADDRESS_BITS($bits(address_t))
  ) u_words (
      .clk_i,
      .write_i(pass_i.first || load_fold_i || load_quotient_i),
      .write_address_i(address(written_kind, pass_i.product.lane, constant_owner_i)),
      .write_data_i(b_i),
      .read_i(1'b1),
      .read_address_i(address(
          early_pass_i.kind, early_pass_i.product.lane, early_pass_i.product.destination.owner
      )),
      .read_data_o(stored)
  );

  assign a_digits = a_i;

  always_ff @(posedge clk_i) begin
    stored_q   <= stored;
    overflow_q <= overflow_i;
    if (pass_i.first) later_digits_q[pass_i.product.lane] <= a_digits[DIGITS-2:0];
  end

  // Each of these steers a whole digit or word, so they are decoded a cycle ahead.
  logic [DIGITS-1:0] from_bus_q;
  logic [DIGITS-2:0] from_store_q;
  logic from_overflow_q, from_delayed_q;

  always_ff @(posedge clk_i) begin
    from_bus_q <= next_pass_i.first ? DIGITS'(1) << next_pass_i.product.digit : '0;
    // An idle multiplier gets zero digits, and so stops switching.
    from_store_q <= next_pass_i.kind == PASS_PRODUCT && !next_pass_i.first &&
        next_pass_i.product.busy ? (DIGITS - 1)'(1) << next_pass_i.product.digit : '0;
    from_overflow_q <= next_pass_i.kind != PASS_PRODUCT && next_pass_i.product.field.path[DENSE];
    from_delayed_q <= next_pass_i.kind != PASS_PRODUCT && !next_pass_i.product.field.path[DENSE];
    // A named product needs its word again before the RAM could return it.
    load_word_o <= next_pass_i.first || !next_pass_i.product.field.path[NAMED];
  end

  assign later_digits = later_digits_q[pass_i.product.lane];

  always_comb begin
    digit_o = (from_overflow_q ? overflow_i : '0) | (from_delayed_q ? overflow_q : '0);
    for (int i = 0; i < DIGITS; i++) digit_o |= from_bus_q[i] ? a_digits[i] : '0;
    for (int i = 0; i < DIGITS - 1; i++) digit_o |= from_store_q[i] ? later_digits[i] : '0;
  end

  assign word_o = pass_i.first ? b_i : stored_q;
endmodule
