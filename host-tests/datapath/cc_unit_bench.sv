// The three units side by side, with plain ports for cocotb. One model builds faster than three.
module cc_unit_bench
  import cc_abi_pkg::*;
  import cc_datapath_pkg::*;
(
    input  logic     clk_i,
    input  logic     rst_i,
    input  value_t   field_word_i,
    output status_t  field_status_o,
    input  context_t owner_i,
    input  slot_t    slot_i,
    input  word_t    a_i,
    input  word_t    b_i,

    input  logic  alu_add_i,
    input  logic  alu_and_i,
    input  logic  alu_shift_i,
    input  logic  alu_square_i,
    output word_t alu_result_o,

    input  paths_t   mul_wanted_i,
    output paths_t   mul_ready_o,
    input  logic     mul_start_i,
    input  logic     mul_load_fold_i,
    input  logic     mul_load_quotient_i,
    input  context_t mul_constant_owner_i,
    output logic     mul_due_o,
    output logic     mul_claim_o,
    output logic     mul_retire_o,
    output context_t mul_owner_o,
    output slot_t    mul_slot_o,
    output word_t    mul_result_o,
    output logic     mul_working_o,

    output logic     div_ready_o,
    input  logic     div_start_i,
    output logic     div_wants_modulus_o,
    output logic     div_wants_write_o,
    output context_t div_owner_o,
    output slot_t    div_slot_o,
    input  logic     div_served_i,
    input  logic     div_load_operands_i,
    input  logic     div_load_modulus_i,
    input  logic     div_quotient_taken_i,
    output word_t    div_quotient_o
);
  field_t field;
  /* verilator lint_off UNUSEDSIGNAL */
  service_t service;
  /* verilator lint_on UNUSEDSIGNAL */

  cc_field_decoder u_field (
      .word_i  (field_word_i),
      .field_o (field),
      .status_o(field_status_o)
  );

  cc_alu u_alu (
      .clk_i,
      .function_i(alu_add_i ? ALU_ADD : alu_and_i ? ALU_AND : alu_shift_i ? ALU_SHIFT :
                  alu_square_i ? ALU_SQUARE : ALU_NONE),
      .named_i(field.named),
      .a_i,
      .b_i,
      .result_o(alu_result_o)
  );

  cc_multiplier u_multiplier (
      .clk_i,
      .rst_i,
      .wanted_i(mul_wanted_i),
      .ready_o(mul_ready_o),
      .start_i(mul_start_i),
      .pause_i(1'b0),
      .field_i(field),
      .destination_i({owner_i, slot_i}),
      .a_i,
      .b_i,
      .load_fold_i(mul_load_fold_i),
      .load_quotient_i(mul_load_quotient_i),
      .constant_owner_i(mul_constant_owner_i),
      .due_o(mul_due_o),
      .claim_o(mul_claim_o),
      .retire_o({mul_retire_o, mul_owner_o, mul_slot_o}),
      .result_o(mul_result_o),
      .working_o(mul_working_o)
  );

  cc_divider u_divider (
      .clk_i,
      .rst_i,
      .ready_o(div_ready_o),
      .start_i(div_start_i),
      .field_i(field),
      .destination_i({owner_i, slot_i}),
      .service_o(service),
      .served_i(div_served_i),
      .quotient_o(div_quotient_o),
      .quotient_taken_i(div_quotient_taken_i),
      .load_operands_i(div_load_operands_i),
      .load_modulus_i(div_load_modulus_i),
      .a_i,
      .b_i
  );

  assign div_wants_modulus_o = service.valid && service.operation.action.sink == TO_MODULUS;
  assign div_wants_write_o = service.valid && service.operation.action.sink == TO_SLOT;
  assign div_owner_o = service.operation.owner;
  assign div_slot_o = service.operation.action.write;
endmodule
