// Brings a product below twice its prime, with one addition of two halves:
//
//                 left            right
//   Montgomery    high            the last fold
//   2^b - c       high * c * 2^k  the low digits        where 2^(b+k) is a whole number of digits
//   generic       high of m * p   high of X * Y
//
// For 2^b - c, what the sum has from bit b up then goes to the bottom, times c.
module cc_prime_reducer
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,

    // Stage 6.
    /* verilator lint_off UNUSEDSIGNAL */
    input prime_pass_t pass_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input digit_t      low_digit_i,
    input guard_t      carry_i,
    input slice_t      high_i     [DIGITS],
    input word_t       fold_i,

    output unreduced_t product_o  // from stage 8 of a product's last pass, until the next one's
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
  localparam int EXCESS_BITS = SCALE_BITS + DIGIT_BITS - TOP_BITS;
  localparam int CARRY_BITS = GUARD_BITS + SCALE_BITS;

  if ($countones(NAMED_PRIME_MONTGOMERY) != NAMED_PRIME_COUNT - 1) begin : g_check
    $error("exactly one named prime must do without Montgomery's reduction");
  end

  typedef logic [CARRY_BITS-1:0] carry_t;
  typedef logic [CARRY_BITS+DIGIT_BITS-1:0] wide_slice_t;

  logic mersenne, generic, keeps_high, mersenne_q, finished_q, inexact_q;
  carry_t scaled_carry, carry_q, scaled_excess;

  assign mersenne = pass_i.named[MERSENNE];
  assign generic = pass_i.named == '0;
  assign keeps_high = pass_i.last && pass_i.sweep == SWEEP_FACTORS;

  cc_sparse_product #(
      .IN_BITS(GUARD_BITS),
      .OUT_BITS(CARRY_BITS),
      .PLUS(SCALE)
  ) u_carry (
      .factor_i (carry_i),
      .product_o(scaled_carry)
  );

  always_ff @(posedge clk_i) begin
    mersenne_q <= mersenne;
    finished_q <= pass_i.finishes;

    // The low halves of X * Y and m * p add up to R, unless both are zero.
    if (pass_i.sweep == SWEEP_FACTORS)
      inexact_q <= (inexact_q && !pass_i.first) || low_digit_i != '0;

    if (keeps_high) carry_q <= mersenne ? scaled_carry : carry_t'(carry_i);
    else if (pass_i.finishes) carry_q <= carry_q + carry_t'(carry_i) + carry_t'(inexact_q);
  end

  for (genvar slice = 0; slice < DIGITS; slice++) begin : g_slice
    wide_slice_t scaled, left_q, sum;
    slice_t right_q;
    digit_t digit_q;
    /* verilator lint_off UNUSEDSIGNAL */
    carry_t overflow_q;
    /* verilator lint_on UNUSEDSIGNAL */

    if (slice <= TOP) begin : g_scaled
      cc_sparse_product #(
          .IN_BITS($bits(slice_t)),
          .OUT_BITS($bits(wide_slice_t)),
          .PLUS(SCALE)
      ) u_high (
          .factor_i (high_i[slice]),
          .product_o(scaled)
      );
    end else begin : g_above
      assign scaled = '0;
    end

    assign sum = left_q + (wide_slice_t'(right_q) + (slice == 0 ? wide_slice_t'(carry_q) : '0));

    always_ff @(posedge clk_i) begin
      left_q <= mersenne ? scaled : wide_slice_t'(high_i[slice]);

      if (mersenne ? pass_i.busy && (slice > TOP || int'(pass_i.digit) == slice) : keeps_high) begin
        right_q <= slice_t'(fold_i[DIGIT_BITS*slice+:DIGIT_BITS]) | (generic ? high_i[slice] : '0) |
            (mersenne && slice <= TOP ? slice_t'(low_digit_i) : '0);
      end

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

  cc_sparse_product #(
      .IN_BITS(EXCESS_BITS),
      .OUT_BITS(CARRY_BITS),
      .PLUS(C)
  ) u_excess (
      .factor_i (g_slice[TOP].sum[TOP_BITS+:EXCESS_BITS]),
      .product_o(scaled_excess)
  );

  carry_t excess_q;

  always_ff @(posedge clk_i) if (finished_q) excess_q <= mersenne_q ? scaled_excess : '0;

  assign product_o.carries[0+:DIGIT_BITS] = digit_t'(excess_q);
endmodule
