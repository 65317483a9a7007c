// Samples each bit at its middle. A wrong stop bit is left to the frame's CRC.
module cc_uart_receiver #(
    parameter int CLOCK_KHZ = 0
) (
    input logic clk_i,
    input logic rst_i,
    input logic line_i,

    output logic       valid_o,
    output logic [7:0] data_o
);
  logic line, line_q, busy_q, tick;
  logic [3:0] bit_q;  // 0 is the start bit, and 9 the stop bit

  cc_synchronizer u_line (
      .clk_i,
      .level_i(line_i),
      .level_o(line)
  );

  cc_baud_timer #(
      .CLOCK_KHZ(CLOCK_KHZ)
  ) u_timer (
      .clk_i,
      .restart_i(!busy_q),
      .tick_o(tick)
  );

  always_ff @(posedge clk_i) begin
    line_q  <= line;
    valid_o <= 1'b0;

    if (!busy_q) begin
      busy_q <= line_q && !line;
      bit_q  <= '0;
    end else if (tick) begin
      bit_q <= bit_q + 1'b1;
      if (bit_q == 4'd9) {busy_q, valid_o} <= 2'b01;
      else if (bit_q == '0) busy_q <= !line;
      else data_o <= {line, data_o[7:1]};
    end

    if (rst_i) busy_q <= 1'b0;
  end
endmodule
