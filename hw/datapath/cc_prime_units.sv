// The prime multiplier, and the lane that the adder and the table share. The lane is two stages
// longer than the ALU, so each of its operations takes the result bus from an ALU operation that
// would issue two cycles after it. A finished product in turn takes the lane from an addition.
module cc_prime_units
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
#(
    parameter int TILE_BITS = cc_config_pkg::DSP_BITS,
    parameter int STAGES = cc_config_pkg::MULTIPLIER_STAGES
) (
    input logic        clk_i,
    input logic        rst_i,
    input code_write_t code_i,

    // At issue.
    output logic multiplier_ready_o,
    input  logic multiply_i,
    input  logic short_i,
    input  logic pause_i,             // take no product in the next cycle
    input  logic binary_due_i,        // a binary product has the lane's turn on the result bus
    output logic lane_claimed_o,

    input operation_t operation_i,  // stage 0

    // Stage 2.
    input word_t    a_i,
    input word_t    b_i,
    input logic     load_modulus_i,
    input logic     load_quotient_i,
    input context_t constant_owner_i,

    // A result takes the place of an ALU operation: at its issue, stage 0 and stage 2.
    output logic    claim_o,
    output retire_t retire_o,
    output word_t   result_o,

    output logic working_o
);
  typedef struct packed {
    logic      valid;
    logic      subtracts;
    logic      finishes_product;
    logic      is_limb;
    logic      takes_carry;
    logic      reads_table;
    row_t      row;
    location_t destination;
  } lane_t;

  lane_t lane_q[1:2];
  retire_t notice;
  location_t product_destination_q;
  unreduced_t product;
  word_t sum, row;
  logic due, delayed_q, finishing_q, is_limb, is_limb_q;

  cc_prime_multiplier #(
      .TILE_BITS(TILE_BITS),
      .STAGES(STAGES)
  ) u_multiplier (
      .clk_i,
      .rst_i,
      .ready_o(multiplier_ready_o),
      .start_i(multiply_i),
      .short_i,
      .pause_i,
      .operation_i,
      .a_i,
      .b_i,
      .load_modulus_i,
      .load_quotient_i,
      .constant_owner_i,
      .notice_o(notice),
      .limb_o(is_limb),
      .product_o(product),
      .working_o
  );

  // Binary products never end in consecutive cycles, so a prime one gives way for one at most.
  assign due = notice.valid || delayed_q;
  assign lane_claimed_o = due || binary_due_i;

  always_ff @(posedge clk_i) begin
    delayed_q   <= due && binary_due_i;
    finishing_q <= due && !binary_due_i;
    if (notice.valid) {product_destination_q, is_limb_q} <= {notice.location, is_limb};

    lane_q[1] <= '{
        valid: finishing_q || operation_i.action.sink inside {TO_ADDER, TO_SUBTRACTER, TO_TABLE},
        subtracts: operation_i.action.sink == TO_SUBTRACTER,
        finishes_product: finishing_q,
        is_limb: finishing_q ? is_limb_q : operation_i.limb.valid,
        takes_carry: !finishing_q && operation_i.limb.reads,
        reads_table: operation_i.action.sink == TO_TABLE,
        row: row_t'(operation_i.action.value),
        destination: finishing_q ? product_destination_q :
            {operation_i.owner, operation_i.action.write}
    };
    lane_q[2] <= lane_q[1];

    if (rst_i) {delayed_q, finishing_q, lane_q[1].valid} <= '0;
  end

  cc_prime_adder u_adder (
      .clk_i,
      .valid_i(lane_q[1].valid && !lane_q[1].reads_table),
      .subtracts_i(lane_q[1].subtracts),
      .finishes_product_i(lane_q[1].finishes_product),
      .owner_i(lane_q[1].destination.owner),
      .is_limb_i(lane_q[1].valid && lane_q[1].is_limb),
      .takes_carry_i(lane_q[1].takes_carry),
      .a_i,
      .b_i,
      .product_i(product),
      .load_modulus_i,
      .constant_owner_i,
      .result_o(sum)
  );

  cc_table u_table (
      .clk_i,
      .code_i,
      .valid_i (lane_q[2].reads_table),
      .first_i (lane_q[2].row),
      .index_i (row_t'(a_i)),
      .result_o(row)
  );

  assign claim_o  = lane_q[1].valid;
  assign retire_o = '{valid: lane_q[2].valid, location: lane_q[2].destination};
  assign result_o = sum | row;
endmodule
