// Least-significant-digit-first multiplier for GF(p): one digit a cycle, with no gap between
// products of any fields. It leaves the last subtraction of p to the adder.
module cc_prime_multiplier
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // At issue.
    output logic ready_o,
    input  logic start_i,

    input operation_t operation_i,  // stage 0

    // Stage 2: the factors, or a field constant on bus B.
    input word_t    a_i,
    input word_t    b_i,
    input logic     load_modulus_i,
    input logic     load_quotient_i,
    input context_t constant_owner_i,

    // The product follows its notice by three cycles, and stays for PRIME_DIGITS_MIN or more.
    output retire_t    notice_o,
    output unreduced_t product_o,

    output logic working_o
);
  localparam int STAGES = 6;

  prime_pass_t scheduled;
  prime_pass_t pass_q[2:STAGES];
  digit_t digit, low_digit;
  word_t word, fold;
  guard_t carry;
  slice_t product[DIGITS+1], high[DIGITS];

  cc_prime_schedule u_schedule (
      .clk_i,
      .rst_i,
      .ready_o,
      .start_i,
      .operation_i,
      .pass_o(scheduled)
  );

  // A reset lasts long enough to empty these.
  always_ff @(posedge clk_i) begin
    pass_q[2] <= scheduled;
    for (int stage = 3; stage <= STAGES; stage++) pass_q[stage] <= pass_q[stage-1];
  end

  cc_prime_operands u_operands (
      .clk_i,
      .early_pass_i(scheduled),
      .returning_pass_i(pass_q[5]),
      .a_i,
      .b_i,
      .load_modulus_i,
      .load_quotient_i,
      .constant_owner_i,
      .low_digit_i(low_digit),
      .digit_o(digit),
      .word_o(word)
  );

  cc_integer_product u_product (
      .clk_i,
      .digit_i(digit),
      .word_i(word),
      .product_o(product)
  );

  cc_prime_accumulator u_accumulator (
      .clk_i,
      .early_pass_i(pass_q[4]),
      .summed_pass_i(pass_q[6]),
      .product_i(product),
      .low_digit_o(low_digit),
      .carry_o(carry),
      .high_o(high),
      .fold_o(fold)
  );

  cc_prime_reducer u_reducer (
      .clk_i,
      .pass_i(pass_q[6]),
      .low_digit_i(low_digit),
      .carry_i(carry),
      .high_i(high),
      .fold_i(fold),
      .product_o
  );

  assign notice_o  = '{valid: pass_q[5].finishes, location: pass_q[5].destination};
  assign working_o = scheduled.busy;
endmodule
