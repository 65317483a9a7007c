// Sums the passes of a sweep, moving down a digit each time. The digit that drops out is exact.
// A named prime with Montgomery's reduction folds it back in; the others keep it elsewhere.
module cc_prime_accumulator
  import cc_abi_pkg::*;
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input prime_pass_t early_pass_i,  // stage 4
    input prime_pass_t summed_pass_i,  // stage 6
    /* verilator lint_on UNUSEDSIGNAL */
    input slice_t      product_i[DIGITS+1],  // stage 5

    // Stage 6. The sum is low_digit + (carry + high) * 2^64.
    output digit_t low_digit_o,
    output guard_t carry_o,
    output slice_t high_o[DIGITS],
    output word_t  fold_o
);
  word_t folds[NAMED_PRIME_COUNT];
  slice_t low_q;
  logic continues_q;

  assign {carry_o, low_digit_o} = low_q;

  for (genvar prime = 0; prime < NAMED_PRIME_COUNT; prime++) begin : g_named
    if (has_named_field(NAMED_PRIME_BIT[prime]) && NAMED_PRIME_MONTGOMERY[prime]) begin : g_fold
      cc_montgomery_fold #(
          .PRIME(prime)
      ) u_fold (
          .digit_i (low_digit_o),
          .folded_o(folds[prime])
      );
    end else begin : g_none
      assign folds[prime] = '0;
    end
  end

  always_comb begin
    fold_o = '0;
    for (int i = 0; i < NAMED_PRIME_COUNT; i++) if (summed_pass_i.named[i]) fold_o |= folds[i];
  end

  // The fold and the carry come late, so they are added last.
  for (genvar slice = 0; slice < DIGITS; slice++) begin : g_slice
    slice_t shifted, folded, sum;

    assign shifted = (continues_q ? high_o[slice] : '0) + product_i[slice];
    assign folded = slice_t'(fold_o[DIGIT_BITS*slice+:DIGIT_BITS]) +
        (slice == 0 ? slice_t'(carry_o) : '0);
    assign sum = shifted + (continues_q ? folded : '0);

    if (slice == 0) begin : g_low
      always_ff @(posedge clk_i) low_q <= sum;
    end else begin : g_high
      always_ff @(posedge clk_i) high_o[slice-1] <= sum;
    end
  end

  always_ff @(posedge clk_i) begin
    continues_q <= !early_pass_i.first;
    high_o[DIGITS-1] <= slice_t'(digit_t'(product_i[DIGITS]));
  end
endmodule
