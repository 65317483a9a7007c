// The card's synchronous resets, each straight from a register.
module cc_resets (
    input logic oscillator_i,
    input logic clk_i,
    input logic run_i,         // asynchronous
    input logic restart_i,     // a new session begins

    output logic oscillator_rst_o,
    output logic rst_o,
    output logic session_rst_o,     // with either cause, for 16 cycles or more
    output logic cluster_rst_o      // the same, after two more registers to cross the chip
);
  logic oscillator_runs, runs, travelling_q;
  logic [4:0] power_up_q, session_q;

  cc_synchronizer u_oscillator (
      .clk_i  (oscillator_i),
      .level_i(run_i),
      .level_o(oscillator_runs)
  );

  cc_synchronizer u_engines (
      .clk_i,
      .level_i(run_i),
      .level_o(runs)
  );

  always_ff @(posedge oscillator_i) oscillator_rst_o <= !oscillator_runs;

  always_ff @(posedge clk_i) begin
    power_up_q <= runs ? power_up_q + 5'(!power_up_q[4]) : '0;
    session_q <= rst_o || restart_i ? '0 : session_q + 5'(!session_q[4]);
    {rst_o, session_rst_o} <= ~{power_up_q[4], session_q[4]};
    {cluster_rst_o, travelling_q} <= {travelling_q, session_rst_o};
  end
endmodule
