// Two results on the bus at once would mix two jobs' secrets.
module cc_result_bus_checks
  import cc_datapath_pkg::*;
(
    input logic  clk_i,
    input logic  rst_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input action_t action,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic  product_retires,
    input logic  lane_retires,
    input word_t alu_result,
    input word_t product,
    input word_t lane_result
);
  logic alu_retires;
  logic [2:0] turns;
  logic [1:0][2:0] turns_q;

  assign alu_retires = action.alu != ALU_NONE || action.sink inside {TO_SLOT, TO_FIELD};
  assign turns = {alu_retires, product_retires, lane_retires};

  always_ff @(posedge clk_i) begin
    turns_q <= {turns_q[0], turns};

    if (!rst_i) begin
      one_result_takes_the_bus : assert ($onehot0(turns));
      others_drive_zeros : assert (({|alu_result, |product, |lane_result} & ~turns_q[1]) == '0);

      the_alu_follows_a_unit : cover (alu_retires && turns_q[0][1:0] != '0);
    end
  end
endmodule

bind cc_datapath cc_result_bus_checks u_result_bus_checks (
    .action(stage_q[0].action),
    .product_retires(product_retire.valid),
    .lane_retires(lane_retire.valid),
    .*
);
