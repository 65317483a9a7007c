// Hands each record whole to a target with a free context, the targets taking turns, or to the
// identity responder.
module cc_dispatch
  import cc_abi_pkg::*;
  import cc_control_pkg::*;
#(
    parameter int N = 1
) (
    input logic clk_i,
    input logic rst_i,

    input  logic  valid_i,
    output logic  ready_o,
    input  beat_t data_i,
    input  logic  last_i,

    // The targets, then the responder.
    input  logic  [N-1:0] free_i,
    output logic  [  N:0] valid_o,
    input  logic  [  N:0] ready_i,
    output beat_t         data_o,
    output logic          last_o,

    output logic idle_o
);
  /* verilator lint_off UNUSEDSIGNAL */
  job_header_t header;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [N-1:0] chosen;
  logic [N:0] target_q;
  logic valid_q, first_q, identify_q, leaving, choosing;

  assign header = data_i;
  assign valid_o = valid_q ? target_q : '0;
  assign leaving = |(valid_o & ready_i);
  assign ready_o = !valid_q || leaving;
  assign choosing = valid_q && target_q == '0;
  assign idle_o = !valid_q && first_q;

  cc_arbiter #(
      .N(N)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .request_i(free_i),
      .grant_o  (chosen),
      .served_i (target_q[N-1:0])
  );

  always_ff @(posedge clk_i) begin
    if (ready_o) begin
      valid_q <= valid_i;
      data_o <= data_i;
      last_o <= last_i;
      if (valid_i) first_q <= last_i;
      // Anything else under this program number goes to an engine, which says what is wrong.
      identify_q <= valid_i && first_q && last_i && int'(header.abi) == ABI_VERSION &&
          header.reserved == '0 && int'(header.program_id) == PROGRAM_IDENTIFY &&
          header.operand_count == '0;
    end

    if (choosing) target_q <= identify_q ? {1'b1, N'(0)} : {1'b0, chosen};
    else if (leaving && last_o) target_q <= '0;

    if (rst_i) {valid_q, first_q, target_q} <= {2'b01, (N + 1)'(0)};
  end
endmodule
