// Most-significant-digit-first multiplier for GF(2^m): one digit a cycle, and only the digits
// that the field has. docs/design/architecture.md derives the three reduction paths.
module cc_multiplier
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_multiplier_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // At issue. A product may start if its path is ready.
    input  paths_t    wanted_i,
    output paths_t    ready_o,
    input  logic      start_i,
    input  logic      pause_i,        // take no product in the next cycle
    input  field_t    field_i,
    input  location_t destination_i,

    // Stage 2: the factors, or a field constant on bus B.
    input word_t    a_i,
    input word_t    b_i,
    input logic     load_fold_i,
    input logic     load_quotient_i,
    input context_t constant_owner_i,

    // A result takes the place of an ALU operation: at its issue, stage 0 and stage 2.
    output logic    due_o,     // two cycles before the claim
    output logic    claim_o,
    output retire_t retire_o,
    output word_t   result_o,

    output logic working_o
);
  localparam int STAGES = 5;

  pass_t scheduled;
  pass_t pass_q[1:STAGES];
  digit_t digit, overflow;
  logic load_word;
  word_t word;
  logic [WIDTH+DIGIT_BITS-1:0] product;

  cc_multiplier_schedule u_schedule (
      .clk_i,
      .rst_i,
      .wanted_i,
      .ready_o,
      .start_i,
      .pause_i,
      .field_i,
      .destination_i,
      .pass_o(scheduled)
  );

  always_ff @(posedge clk_i) begin
    pass_q[1] <= scheduled;
    for (int stage = 2; stage <= STAGES; stage++) pass_q[stage] <= pass_q[stage-1];
    if (rst_i) for (int stage = 1; stage <= STAGES; stage++) pass_q[stage].last <= 1'b0;
  end

  cc_multiplier_operands u_operands (
      .clk_i,
      .early_pass_i(scheduled),
      .next_pass_i(pass_q[1]),
      .pass_i(pass_q[2]),
      .a_i,
      .b_i,
      .load_fold_i,
      .load_quotient_i,
      .constant_owner_i,
      .overflow_i(overflow),
      .digit_o(digit),
      .load_word_o(load_word),
      .word_o(word)
  );

  cc_digit_product u_product (
      .clk_i,
      .digit_i(digit),
      .load_word_i(load_word),
      .word_i(word),
      .product_o(product)
  );

  cc_multiplier_accumulator u_accumulator (
      .clk_i,
      .early_pass_i(pass_q[4]),
      .pass_i(pass_q[5]),
      .product_i(product),
      .overflow_o(overflow),
      .result_o
  );

  assign due_o     = pass_q[1].last;
  assign claim_o   = pass_q[3].last;
  assign retire_o  = '{valid: pass_q[4].last, location: pass_q[4].product.destination};
  assign working_o = pass_q[1].product.busy;
endmodule
