// No operation reads a slot, or writes it, before the result that the slot awaits.
module cc_hazard_checks
  import cc_checks_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input operation_t    operation,  // stage 0
    input retire_t       retire_o,
    /* verilator lint_on UNUSEDSIGNAL */
    input retire_t [3:1] write_q,
    input logic          unit_retires,
    input logic          divides,
    input location_t     quotient_to
);
  logic [(1<<$bits(context_t))-1:0][REGISTERS-1:0] awaited_q;
  location_t a, b, destination;
  logic reads_a, reads_b, slow, finishes;

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic is_awaited(location_t location);
    return is_register(location.slot) && is_watched(location) &&
        awaited_q[location.owner][location.slot[$clog2(REGISTERS)-1:0]];
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  // A write that is in stage 3 is forwarded.
  function automatic logic is_stale(location_t location);
    return is_awaited(location) ||
        (is_watched(location) &&
            (write_q[1] == {1'b1, location} || write_q[2] == {1'b1, location}));
  endfunction

  assign a = {operation.owner, operation.action.read_a};
  assign b = {operation.owner, operation.action.read_b};
  assign destination = {operation.owner, operation.action.write};
  assign reads_a = operation.action.a_source == A_READ;
  assign reads_b = operation.action.b_source == B_READ;
  assign slow = is_slow(operation.action.sink);
  assign finishes = unit_retires || operation.action.b_source == B_QUOTIENT;

  always_ff @(posedge clk_i) begin
    if (finishes && is_watched(retire_o.location))
      awaited_q[retire_o.location.owner][retire_o.location.slot[$clog2(REGISTERS)-1:0]] <= 1'b0;
    if (slow && is_watched(destination))
      awaited_q[destination.owner][destination.slot[$clog2(REGISTERS)-1:0]] <= 1'b1;
    if (rst_i) awaited_q <= '0;

    if (!rst_i) begin
      operands_are_fresh : assert (!(reads_a && is_stale(a)) && !(reads_b && is_stale(b)));
      if (slow || (operation.action.sink == TO_SLOT && operation.action.b_source != B_QUOTIENT))
        destination_is_free : assert (!is_awaited(destination));
      if (finishes && is_watched(retire_o.location))
        result_is_awaited : assert (is_awaited(retire_o.location));
      if (divides && is_watched(quotient_to))
        quotient_is_awaited : assert (is_awaited(quotient_to));
      if (finishes) units_write_only_registers : assert (is_register(retire_o.location.slot));

      a_unit_returns_a_result : cover (unit_retires && is_awaited(retire_o.location));
      a_slot_is_read_as_soon_as_it_can_be :
      cover (reads_b && is_watched(b) && write_q[3] == {1'b1, b});
      a_quotient_returns : cover (finishes && !unit_retires && is_awaited(retire_o.location));
    end
  end
endmodule

bind cc_datapath cc_hazard_checks u_hazard_checks (
    .operation(stage_q[0]),
    .divides(u_divider.state_q != '0),
    .quotient_to(u_divider.destination_q),
    .unit_retires(product_retire.valid || lane_retire.valid),
    .*
);
