// Turns each prime product into its passes, and says when the next product can start.
module cc_prime_schedule
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_i,
    output logic        ready_o,      // at issue
    input  logic        start_i,      // likewise
    /* verilator lint_off UNUSEDSIGNAL */
    input  operation_t  operation_i,  // stage 0
    /* verilator lint_on UNUSEDSIGNAL */
    output prime_pass_t pass_o        // stage 1
);
  logic starting_q, final_sweep, one_left, two_left;

  assign final_sweep = pass_o.named != '0 || pass_o.sweep == SWEEP_MODULUS;
  assign one_left = pass_o.busy && pass_o.digit == pass_o.top_digit - digit_index_t'(1);
  assign two_left = pass_o.busy && pass_o.digit == pass_o.top_digit - digit_index_t'(2);

  always_ff @(posedge clk_i) begin
    starting_q <= start_i;
    ready_o <= ready_o ? !start_i : final_sweep && two_left;

    pass_o.busy <= pass_o.busy && !pass_o.finishes;
    pass_o.digit <= pass_o.last ? '0 : pass_o.digit + 1'b1;
    pass_o.first <= pass_o.last && !pass_o.finishes;
    pass_o.last <= one_left;
    pass_o.finishes <= final_sweep && one_left;
    if (pass_o.last) pass_o.sweep <= pass_o.sweep == SWEEP_FACTORS ? SWEEP_QUOTIENT : SWEEP_MODULUS;

    if (starting_q) begin
      pass_o <= '{
          busy: 1'b1,
          sweep: SWEEP_FACTORS,
          digit: '0,
          first: 1'b1,
          last: 1'b0,
          finishes: 1'b0,
          top_digit: operation_i.field.top_digit,
          named: operation_i.field.named_prime,
          destination: '{owner: operation_i.owner, slot: operation_i.action.write}
      };
    end

    if (rst_i) begin
      ready_o <= 1'b1;
      {starting_q, pass_o.busy, pass_o.first, pass_o.last, pass_o.finishes} <= '0;
    end
  end

`ifndef SYNTHESIS
  assert property (@(posedge clk_i) disable iff (rst_i) start_i |-> ready_o);
`endif
endmodule
