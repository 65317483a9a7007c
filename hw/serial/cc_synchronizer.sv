// Brings a level into a clock domain. It is low from power-up until the clock runs.
module cc_synchronizer (
    input  logic clk_i,
    input  logic level_i,
    output logic level_o
);
  logic [2:0] stages_q = '0;

  always_ff @(posedge clk_i) stages_q <= {stages_q[1:0], level_i};
  assign level_o = stages_q[2];
endmodule
