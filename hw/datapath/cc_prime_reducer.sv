// Brings a product below twice its prime, with one addition of two halves:
//
//                   left                    right
//   Montgomery      high                    the folds
//   2^b - c         high * c * 2^k          the low digits   (2^(b+k) is a whole number of digits)
//   the same, short its top slice likewise  the other slices
//   limbs           nothing                 the low digits
//   generic         high of m * p           high of X * Y
//
// For 2^b - c, what the sum has from bit b up then goes to the bottom, times c.
module cc_prime_reducer
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // A pass that is being summed, and a cycle later what the accumulator has.
    /* verilator lint_off UNUSEDSIGNAL */
    input prime_pass_t pass_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input slice_t      sum_i  [DIGITS+1],
    input slice_t      folds_i[DIGITS],

    output unreduced_t product_o  // three cycles after a product's last pass, until the next one's
);
  // The prime 2^b - c. A second one would need a choice among their constants.
  function automatic int mersenne_like();
    for (int i = 0; i < NAMED_PRIME_COUNT; i++) if (!NAMED_PRIME_MONTGOMERY[i]) return i;
    return 0;
  endfunction

  localparam int MERSENNE = mersenne_like();
  localparam int B = NAMED_PRIME_DEGREE[MERSENNE] + 1;
  localparam int TOP = (B - 1) / DIGIT_BITS;
  localparam int TOP_BITS = B - DIGIT_BITS * TOP;
  localparam prime_terms_t C = NAMED_PRIME_MINUS[MERSENNE];
  localparam prime_terms_t SCALE = C << (DIGIT_BITS - TOP_BITS);
  localparam int SCALE_BITS = $clog2(SCALE + 1);
  localparam int EXCESS_BITS = SCALE_BITS + 1 + DIGIT_BITS - TOP_BITS;
  localparam int CARRY_BITS = GUARD_BITS + SCALE_BITS;

  if ($countones(NAMED_PRIME_MONTGOMERY) != NAMED_PRIME_COUNT - 1) begin : g_check
    $error("exactly one named prime must do without Montgomery's reduction");
  end

  typedef logic [CARRY_BITS-1:0] carry_t;
  typedef logic [CARRY_BITS+DIGIT_BITS-1:0] wide_slice_t;
  typedef logic [SHORT_BITS+SCALE_BITS-1:0] short_top_t;

  typedef struct packed {
    slice_t [DIGITS-1:0] slices;
    guard_t              carry;
  } half_t;

  // Each of these goes with `sum_i`.
  logic first_q, limb_q, scales_q, short_q, keeps_q, takes_q, finishes_q;

  always_ff @(posedge clk_i) begin
    first_q <= pass_i.first;
    limb_q <= pass_i.limb.valid;
    scales_q <= pass_i.named[MERSENNE] && !pass_i.short_product && !pass_i.limb.valid;
    short_q <= pass_i.short_product;
    keeps_q <= pass_i.last && pass_i.named == '0 && pass_i.sweep == SWEEP_FACTORS && !rst_i;
    takes_q <= pass_i.finishes && pass_i.named == '0;
    finishes_q <= pass_i.finishes;
  end

  // Generic products end in the order that they began, so their high halves wait in a queue. It is
  // two registers in a row, and so takes no logic.
  half_t high, newer_q, older_q;
  logic newer_valid_q, older_valid_q;

  always_ff @(posedge clk_i) begin
    if (keeps_q) newer_q <= high;
    if (!older_valid_q) older_q <= newer_q;
    newer_valid_q <= keeps_q || (newer_valid_q && older_valid_q);
    older_valid_q <= older_valid_q ? !takes_q : newer_valid_q;
    if (rst_i) {newer_valid_q, older_valid_q} <= '0;
  end

  // Each of these goes with the halves.
  logic mersenne_q, generic_q, finished_q, inexact_q;
  logic [GUARD_BITS:0] carry_q;

  assign high.carry = sum_i[0][DIGIT_BITS+:GUARD_BITS];

  always_ff @(posedge clk_i) begin
    mersenne_q <= scales_q || short_q;
    generic_q <= takes_q;
    finished_q <= finishes_q;
    carry_q <= limb_q ? '0 : {1'b0, high.carry} + (takes_q ? {1'b0, older_q.carry} : '0);

    // The low halves of X * Y and m * p add up to R, unless both are zero.
    inexact_q <= (inexact_q && !first_q) || digit_t'(sum_i[0]) != '0;
  end

  for (genvar slice = 0; slice < DIGITS; slice++) begin : g_slice
    wide_slice_t scaled, short_left, left_q, sum;
    slice_t right, right_q;
    digit_t digit_q;
    /* verilator lint_off UNUSEDSIGNAL */
    carry_t overflow_q;
    /* verilator lint_on UNUSEDSIGNAL */

    assign high.slices[slice] = sum_i[slice+1];

    if (slice <= TOP) begin : g_scaled
      cc_sparse_product #(
          .IN_BITS($bits(slice_t)),
          .OUT_BITS($bits(wide_slice_t)),
          .PLUS(SCALE)
      ) u_high (
          .factor_i (sum_i[slice+1]),
          .product_o(scaled)
      );
    end else begin : g_above
      assign scaled = '0;
    end

    assign short_left = slice == 0 ? wide_slice_t'(short_top_t'(g_slice[TOP].scaled)) : '0;

    always_comb begin
      right = folds_i[slice] | (takes_q ? older_q.slices[slice] : '0);
      if (slice <= TOP && short_q) right |= sum_i[slice];

      // The low digits' carry goes on top of them.
      if (slice == TOP && scales_q) right[DIGIT_BITS+:GUARD_BITS] = high.carry;
    end

    assign sum = left_q + wide_slice_t'(right_q);

    always_ff @(posedge clk_i) begin
      left_q  <= short_q ? short_left : scales_q ? scaled : wide_slice_t'(sum_i[slice+1]);
      right_q <= right;
      if (limb_q) left_q <= '0;

      if (finished_q) begin
        {overflow_q, digit_q} <= slice == TOP && mersenne_q ?
            wide_slice_t'(sum[TOP_BITS-1:0]) : sum;
      end
    end

    assign product_o.digits[DIGIT_BITS*slice+:DIGIT_BITS] = digit_q;
    if (slice < DIGITS - 1) begin : g_inner
      assign product_o.carries[DIGIT_BITS*(slice+1)+:DIGIT_BITS] = digit_t'(overflow_q);
    end else begin : g_top
      assign product_o.digits[WIDTH] = overflow_q[0];
    end
  end

  carry_t scaled_excess, excess_q, low_carry_q;

  cc_sparse_product #(
      .IN_BITS(EXCESS_BITS),
      .OUT_BITS(CARRY_BITS),
      .PLUS(C)
  ) u_excess (
      .factor_i (g_slice[TOP].sum[TOP_BITS+:EXCESS_BITS]),
      .product_o(scaled_excess)
  );

  // The excess comes late, so it has a register of its own, with no multiplexer before it.
  always_ff @(posedge clk_i) begin
    if (finished_q) begin
      excess_q <= mersenne_q ? scaled_excess : '0;
      low_carry_q <= mersenne_q ? '0 : carry_t'(carry_q) + carry_t'(generic_q && inexact_q);
    end
  end

  assign product_o.carries[0+:DIGIT_BITS] = digit_t'({excess_q | low_carry_q});
endmodule
