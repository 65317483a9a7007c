// Sums the passes of a sweep, moving down a digit each time. The digit that drops out is exact.
//
// A named prime folds that digit back in. The folds have a sum of their own, which joins the other
// only in its lowest slice, so that no path passes both a fold's adders and the product's.
// 2^b - c only collects its low digits there: they enter at the top, and the sweep ends as the
// first one reaches the bottom.
module cc_prime_accumulator
  import cc_abi_pkg::*;
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input prime_pass_t pass_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input slice_t      product_i[DIGITS+1],
    input digit_t      addend_i,            // only in a limb's product, which has no fold

    // A cycle later. The lowest slice's guard bits belong to the next one.
    output slice_t sum_o  [DIGITS+1],
    output slice_t folds_o[DIGITS]     // with that of the lowest digit of `sum_o`
);
  word_t prime_folds[NAMED_PRIME_COUNT], fold;
  slice_t sum[DIGITS+1];
  guard_t carry_q;
  logic continues, continues_q;

  // What the next pass adds to. These are cleared between sweeps, which takes no logic.
  slice_t high_q[DIGITS], folds_q[DIGITS];

  for (genvar prime = 0; prime < NAMED_PRIME_COUNT; prime++) begin : g_named
    if (has_named_field(NAMED_PRIME_BIT[prime]) || COLLECTING[prime]) begin : g_fold
      digit_t digit_q;

      always_ff @(posedge clk_i) begin
        digit_q <= pass_i.named[prime] && !pass_i.short_product ? digit_t'(sum[0]) : '0;
      end

      if (NAMED_PRIME_MONTGOMERY[prime]) begin : g_montgomery
        cc_montgomery_fold #(
            .PRIME(prime)
        ) u_fold (
            .digit_i (digit_q),
            .folded_o(prime_folds[prime])
        );
      end else begin : g_collect
        localparam int TOP = NAMED_PRIME_DEGREE[prime] / DIGIT_BITS;

        assign prime_folds[prime] = word_t'(digit_q) << DIGIT_BITS * TOP;
      end
    end else begin : g_none
      assign prime_folds[prime] = '0;
    end
  end

  always_comb begin
    fold = '0;
    for (int i = 0; i < NAMED_PRIME_COUNT; i++) fold |= prime_folds[i];
  end

  // Three terms become two.
  function automatic slice_t [1:0] carry_saved(slice_t [1:0] pair, slice_t third);
    return {pair[0] ^ pair[1] ^ third, ((pair[0] & pair[1]) | (third & (pair[0] | pair[1]))) << 1};
  endfunction

  // The lowest slice has four terms and feeds itself, so it must pass only one carry chain.
  slice_t [1:0] lowest;

  assign lowest = carry_saved(carry_saved({high_q[0], product_i[0]}, slice_t'(carry_q)),
                              (continues_q ? folds_o[0] : '0) | slice_t'(addend_i));
  assign continues = pass_i.busy && !pass_i.last;
  assign sum[0] = lowest[0] + lowest[1];
  assign sum[DIGITS] = slice_t'(digit_t'(product_i[DIGITS]));
  assign folds_q[DIGITS-1] = '0;

  for (genvar slice = 0; slice < DIGITS; slice++) begin : g_slice
    assign folds_o[slice] = folds_q[slice] + slice_t'(fold[DIGIT_BITS*slice+:DIGIT_BITS]);

    always_ff @(posedge clk_i) high_q[slice] <= continues ? sum[slice+1] : '0;

    if (slice > 0) begin : g_upper
      slice_t moved_q;

      always_ff @(posedge clk_i) moved_q <= continues_q ? folds_o[slice] : '0;

      assign folds_q[slice-1] = moved_q;
      assign sum[slice] = high_q[slice] + product_i[slice];
    end
  end

  always_ff @(posedge clk_i) begin
    continues_q <= continues;
    carry_q <= continues ? sum[0][DIGIT_BITS+:GUARD_BITS] : '0;
    sum_o <= sum;
  end
endmodule
