module cc_pcie_framer_checks (
    input logic clk_i,
    input logic rst_i,
    input logic in_a_tlp,
    input logic tlp_valid_i
);
  always_ff @(posedge clk_i) begin
    if (!rst_i && in_a_tlp) tlp_has_no_gaps : assert (tlp_valid_i);
    if (!rst_i) a_tlp_is_framed : cover (in_a_tlp);
  end
endmodule

bind cc_pcie_framer cc_pcie_framer_checks u_checks (.in_a_tlp(state_q == TLP_BODY), .*);
