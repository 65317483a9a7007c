// The receiver takes each TLP once and in order, and acknowledges no other.
module cc_pcie_acknowledger_checks
  import cc_pcie_packet_pkg::*;
(
    input logic      clk_i,
    input logic      rst_i,
    input logic      good_i,
    input sequence_t sequence_i,
    input logic      overflow_i,
    input logic      accept_o,
    input logic      dllp_valid_o,
    input logic      dllp_ready_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input dword_t    dllp_o
    /* verilator lint_on UNUSEDSIGNAL */
);
  sequence_t accepted_q;
  logic owed_q;

  always_ff @(posedge clk_i) begin
    accepted_q <= rst_i ? '0 : accepted_q + sequence_t'(accept_o);
    owed_q <= !rst_i && (accept_o || owed_q && !dllp_ready_i);

    if (!rst_i) begin
      accepts_just_the_next_tlp :
      assert (accept_o == (good_i && !overflow_i && sequence_i == accepted_q));
      acknowledges_what_it_accepted : assert (sequence_t'(dllp_o) == accepted_q - 1'b1);
      if (owed_q) each_tlp_is_acknowledged : assert (dllp_valid_o);

      a_duplicate_is_dropped : cover (good_i && sequence_i == '0 && accepted_q == 2);
    end
  end
endmodule

bind cc_pcie_acknowledger cc_pcie_acknowledger_checks u_checks (.*);
