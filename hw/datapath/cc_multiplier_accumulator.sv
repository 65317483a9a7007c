// Sums digit products by Horner's rule, and reduces the named fields in the same cycle.
//
// What has been folded is never cleared: it only moves up, away from the bits that count, and
// the mask on the result removes it. A first pass starts from zero, so nothing of one product
// reaches the next.
module cc_multiplier_accumulator
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_multiplier_pkg::*;
(
    input  logic                          clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  pass_t                         early_pass_i,  // stage 4
    input  pass_t                         pass_i,        // stage 5
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic   [WIDTH+DIGIT_BITS-1:0] product_i,     // stage 5
    output digit_t                        overflow_o,    // stage 6
    output word_t                         result_o       // stage 6; zero but for a last pass
);
  typedef digit_t [DIGITS:0] wide_t;

  wide_t accumulator_q;
  logic [WIDTH+DIGIT_BITS-1:0] sum;
  word_t folds[NAMED_COUNT];
  word_t fold, mask, mask_q;
  logic shift_q, park_q;
  digit_index_t overflow_index_q;

  // While a lane's overflow digit goes round the pipeline, its accumulator waits in line here.
  word_t parked_q[2];
  word_t resumed_q;

  assign sum = product_i ^ {DIGIT_BITS'(0), resumed_q} ^
      (shift_q ? {accumulator_q[DIGITS-1:0], DIGIT_BITS'(0)} : '0);

  for (genvar field = 0; field < NAMED_COUNT; field++) begin : g_named
    cc_named_fold #(
        .FIELD(field),
        .IN_BITS(DIGIT_BITS),
        .OUT_BITS(WIDTH)
    ) u_fold (
        .high_i  (pass_i.product.field.named[field] ? sum[NAMED_DEGREE[field]+:DIGIT_BITS] : '0),
        .folded_o(folds[field])
    );
  end

  always_comb begin
    fold = '0;
    mask = '0;
    for (int field = 0; field < NAMED_COUNT; field++) begin
      fold ^= folds[field];
      if (pass_i.product.field.named[field]) mask |= low_ones(NAMED_DEGREE[field]);
    end
    for (int digit = 0; digit < DIGITS; digit++) begin
      if (pass_i.kind == PASS_FOLD && int'(pass_i.product.field.top_digit) >= digit)
        mask[DIGIT_BITS*digit+:DIGIT_BITS] = '1;
    end
  end

  always_ff @(posedge clk_i) begin
    shift_q <= early_pass_i.kind == PASS_PRODUCT && !early_pass_i.first;
    resumed_q <= early_pass_i.kind == PASS_FOLD ? parked_q[1] : '0;

    accumulator_q <= sum ^ {DIGIT_BITS'(0), fold};
    mask_q <= pass_i.last ? mask : '0;
    park_q <= pass_i.kind == PASS_PRODUCT;
    overflow_index_q <= pass_i.kind == PASS_QUOTIENT ? '0 : pass_i.product.field.top_digit;

    if (park_q) begin
      parked_q[0] <= accumulator_q[DIGITS-1:0];
      parked_q[1] <= parked_q[0];
    end
  end

  digit_t [DIGITS-1:0] upper_digits;

  assign upper_digits = accumulator_q[DIGITS:1];
  assign overflow_o = upper_digits[overflow_index_q];
  assign result_o = accumulator_q[DIGITS-1:0] & mask_q;
endmodule
