// Ticks at exactly the baud rate on average, and never more than a cycle off.
module cc_baud_timer
  import cc_link_pkg::*;
#(
    parameter int CLOCK_KHZ = 0
) (
    input  logic clk_i,
    input  logic restart_i,  // the next tick comes half a bit after this was last high
    output logic tick_o
);
  // A cycle is STEP / PERIOD of a bit.
  localparam int STEP = BAUD / 1_000_000, PERIOD = CLOCK_KHZ / 1000;

  if (STEP * 1_000_000 != BAUD || PERIOD * 1000 != CLOCK_KHZ || PERIOD < 8 * STEP) begin : g_check
    $error("the rates must be whole MHz, with at least 8 cycles to a bit");
  end

  typedef logic [$clog2(PERIOD):0] phase_t;
  phase_t phase_q;  // counts down, and is negative for one cycle of each bit

  assign tick_o = phase_q[$bits(phase_q)-1];

  always_ff @(posedge clk_i) begin
    if (restart_i) phase_q <= phase_t'(PERIOD / 2 - 2 * STEP);
    else phase_q <= phase_q + (tick_o ? phase_t'(PERIOD - STEP) : phase_t'(-STEP));
  end
endmodule
