// Sends bytes with no gap between them.
module cc_uart_sender #(
    parameter int CLOCK_KHZ = 0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic       valid_i,
    input  logic [7:0] data_i,
    output logic       taken_o,

    output logic line_o
);
  logic tick;
  logic [8:0] bits_q;  // the data and the stop bit, with zeros behind them

  cc_baud_timer #(
      .CLOCK_KHZ(CLOCK_KHZ)
  ) u_timer (
      .clk_i,
      .restart_i(rst_i),
      .tick_o(tick)
  );

  assign taken_o = tick && valid_i && bits_q == '0;

  always_ff @(posedge clk_i) begin
    if (taken_o) {bits_q, line_o} <= {1'b1, data_i, 1'b0};
    else if (tick && bits_q != '0) {bits_q, line_o} <= {1'b0, bits_q};

    if (rst_i) {bits_q, line_o} <= 10'd1;
  end
endmodule
