// Measures the engines' clock against the oscillator, so that no logic needs to be told it.
module cc_clock_meter
  import cc_link_pkg::*;
#(
    parameter int OSCILLATOR_KHZ = 0
) (
    input logic oscillator_i,
    input logic oscillator_rst_i,

    input  logic        clk_i,
    input  logic        rst_i,
    output logic [15:0] clock_o  // in CLOCK_UNIT_KHZ, and 0 until a whole window has passed
);
  localparam int WINDOW = OSCILLATOR_KHZ / CLOCK_UNIT_KHZ;

  logic [$clog2(WINDOW):0] left_q;
  logic [15:0] cycles_q;
  logic ending, toggle_q, toggle, seen_q, ended_q, whole_q;

  assign ending = left_q[$clog2(WINDOW)];

  always_ff @(posedge oscillator_i) begin
    left_q <= ending || oscillator_rst_i ? $bits(left_q)'(WINDOW - 2) : left_q - 1'b1;
    if (ending && !oscillator_rst_i) toggle_q <= !toggle_q;
  end

  cc_synchronizer u_toggle (
      .clk_i,
      .level_i(toggle_q),
      .level_o(toggle)
  );

  always_ff @(posedge clk_i) begin
    {seen_q, ended_q} <= {toggle, toggle != seen_q};
    cycles_q <= ended_q ? 16'd1 : cycles_q + 1'b1;
    if (ended_q) whole_q <= 1'b1;
    if (ended_q && whole_q) clock_o <= cycles_q;
    if (rst_i) {whole_q, clock_o} <= '0;
  end
endmodule
