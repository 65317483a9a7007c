// The register file, the three buses and the units on them. cc_datapath_pkg has the stages.
module cc_datapath
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
(
    input logic        clk_i,
    input logic        rst_i,
    input code_write_t code_i,

    // At issue.
    input  operation_t operation_i,
    input  logic       multiply_i,          // the operation's sink, known sooner
    input  logic       multiply_prime_i,    // likewise
    input  logic       divide_i,            // likewise
    /* verilator lint_off UNUSEDSIGNAL */
    input  operation_t product_i,           // the operation if it multiplies, known sooner
    /* verilator lint_on UNUSEDSIGNAL */
    input  paths_t     multiplier_wanted_i,
    input  logic       starved_i,           // the multipliers must leave a gap
    output units_t     ready_o,
    output service_t   divider_service_o,
    input  logic       divider_served_i,

    // Stage 0.
    input  word_t   operand_i,
    output logic    operand_taken_o,
    output retire_t retire_o,

    // Stage 2.
    output logic  output_valid_o,
    output word_t output_o,

    output bit_report_t bit_report_o,
    output report_t     report_o,
    output logic        writing_o,            // a result has yet to reach the register file
    output logic        multiplier_working_o
);
  /* verilator lint_off UNUSEDSIGNAL */
  operation_t [3:0] stage_q;
  /* verilator lint_on UNUSEDSIGNAL */
  retire_t [3:1] write_q;
  retire_t product_retire, lane_retire;
  location_t destination;
  word_t a, b, result_q, alu_result, product, lane_result, quotient;
  logic load_fold_q, load_quotient_q, load_prime_q, load_operands_q, load_modulus_q;
  logic product_due, product_claims, lane_claims, lane_claimed, binary_working, prime_working;

  assign destination = '{owner: stage_q[0].owner, slot: stage_q[0].action.write};

  assign retire_o = product_retire.valid ? product_retire : lane_retire.valid ? lane_retire : '{
          valid: stage_q[0].action.sink inside {TO_SLOT, TO_FIELD},
          location: destination
      };

  always_ff @(posedge clk_i) begin
    stage_q <= {stage_q[2:0], operation_i};
    write_q <= {write_q[2:1], retire_o};
    // The index may be a secret, so the scoreboard and the wiper never see it.
    if (stage_q[0].scatters) write_q[1].location.slot <= stage_q[0].action.read_b;
  end

  assign writing_o = retire_o.valid || write_q[1].valid || write_q[2].valid || write_q[3].valid;

  cc_buses u_buses (
      .clk_i,
      .operation_i(stage_q[0]),
      .operand_i,
      .quotient_i(quotient),
      .write_i(write_q[3]),
      .result_i(result_q),
      .a_o(a),
      .b_o(b)
  );

  function automatic logic loads(fd_t register);
    return stage_q[1].action.sink == TO_FIELD && stage_q[1].action.write == field_slot(register);
  endfunction

  always_ff @(posedge clk_i) begin
    load_fold_q <= loads(FD_RF);
    load_quotient_q <= loads(FD_RQ);
    load_prime_q <= loads(FD_RM);
    load_operands_q <= stage_q[1].action.sink == TO_DIVIDER;
    load_modulus_q <= stage_q[1].action.sink == TO_MODULUS;
    output_valid_o <= stage_q[1].action.sink == TO_OUTPUT;

    result_q <= alu_result | product | lane_result;
  end

  assign operand_taken_o = stage_q[0].action.b_source == B_OPERAND;
  assign output_o = b;
  assign ready_o.alu = !product_claims && !lane_claims;
  assign ready_o.lane = !lane_claimed;
  assign multiplier_working_o = binary_working || prime_working;

  cc_alu u_alu (
      .clk_i,
      .function_i(stage_q[1].action.alu),
      .named_i(stage_q[1].field.named),
      .a_i(a),
      .b_i(b),
      .result_o(alu_result)
  );

  if (HAS_BINARY) begin : g_binary
    cc_multiplier u_multiplier (
        .clk_i,
        .rst_i,
        .wanted_i(multiplier_wanted_i),
        .ready_o(ready_o.multiplier),
        .start_i(multiply_i),
        .pause_i(starved_i),
        .field_i(product_i.field),
        .destination_i({product_i.owner, product_i.action.write}),
        .a_i(a),
        .b_i(b),
        .load_fold_i(load_fold_q),
        .load_quotient_i(load_quotient_q),
        .constant_owner_i(stage_q[2].owner),
        .due_o(product_due),
        .claim_o(product_claims),
        .retire_o(product_retire),
        .result_o(product),
        .working_o(binary_working)
    );
  end else begin : g_no_binary
    logic unused;

    assign unused = ^{multiplier_wanted_i, multiply_i, load_fold_q};
    assign {ready_o.multiplier, product_due, product_claims, binary_working} = '0;
    assign {product_retire, product} = '0;
  end

  if (HAS_PRIME) begin : g_prime
    cc_prime_units u_units (
        .clk_i,
        .rst_i,
        .code_i,
        .multiplier_ready_o(ready_o.prime_multiplier),
        .multiply_i(multiply_prime_i),
        .short_i(product_i.short_product),
        .pause_i(starved_i),
        .binary_due_i(product_due),
        .lane_claimed_o(lane_claimed),
        .operation_i(stage_q[0]),
        .a_i(a),
        .b_i(b),
        .load_modulus_i(load_prime_q),
        .load_quotient_i(load_quotient_q),
        .constant_owner_i(stage_q[2].owner),
        .claim_o(lane_claims),
        .retire_o(lane_retire),
        .result_o(lane_result),
        .working_o(prime_working)
    );
  end else begin : g_no_prime
    logic unused;

    assign unused = ^{code_i, multiply_prime_i, product_due, load_prime_q};
    assign {ready_o.prime_multiplier, lane_claimed, lane_claims, prime_working} = '0;
    assign {lane_retire, lane_result} = '0;
  end

  cc_divider u_divider (
      .clk_i,
      .rst_i,
      .ready_o(ready_o.divider),
      .start_i(divide_i),
      .field_i(stage_q[0].field),
      .destination_i(destination),
      .service_o(divider_service_o),
      .served_i(divider_served_i),
      .quotient_o(quotient),
      .quotient_taken_i(stage_q[0].action.b_source == B_QUOTIENT),
      .load_operands_i(load_operands_q),
      .load_modulus_i(load_modulus_q),
      .a_i(a),
      .b_i(b)
  );

  cc_reports u_reports (
      .clk_i,
      .early_operation_i(stage_q[2]),
      .a_i(a),
      .operation_i(stage_q[3]),
      .result_i(result_q),
      .bit_report_o,
      .report_o
  );
endmodule
