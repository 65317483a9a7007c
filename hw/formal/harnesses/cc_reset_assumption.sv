// A proof starts in reset, with anything in its registers, and may be reset again at any time.
module cc_reset_assumption #(
    parameter int CYCLES = 1
) (
    input logic clk_i,
    input logic rst_i
);
  logic [CYCLES-1:0] owed_q = '1;
  logic resetting_q = 1'b1;

  always_ff @(posedge clk_i) begin
    resetting_q <= rst_i;
    owed_q <= (rst_i && !resetting_q ? '1 : owed_q) >> 1;
  end

  always_comb if (owed_q[0]) assume (rst_i);
endmodule
