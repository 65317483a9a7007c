// Prints what an engine does with a lone job, for `curvecard trace`. It only reads, and only the
// tracing model has it. cli/curvecard/commands/trace/execution.py reads these lines:
//   CYCLE state NAME REGISTERS FLAGS      the context's state from now on, and what blocks it
//   CYCLE commit ADDRESS UNIT HOLDS SLOT  an instruction; SLOT is -1 if it writes none
//   CYCLE result KIND VALUE               a slot's new value, a bit or a loop count
//   CYCLE units MASK                      the units that work from now on
module cc_probe
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // The first context, which an idle engine gives its job.
    input logic       opened_i,
    input logic       running_i,
    input logic       done_i,
    input logic       enable_i,
    input logic       flush_i,
    input logic       head_valid_i,
    input fetched_t   head_i,
    input resources_t busy_i,
    input logic       holds_i,
    input logic       commit_i,
    input logic       offering_i,
    input slot_t      offered_slot_i,
    input logic       accumulator_busy_i,
    input request_t   request_i,
    input logic       issue_i,

    // The datapath.
    input operation_t  operands_ready_i,
    input retire_t     write_i,
    input word_t       result_i,
    input bit_report_t bit_report_i,
    input report_t     report_i,
    input units_t      ready_i,
    input logic        multiplier_working_i,
    input logic        lane_working_i
);
  import "DPI-C" function void cc_probe_job_opened();

  typedef enum logic [3:0] {
    IDLE,
    LOAD,
    ISSUE,
    INTERLOCK,
    MULTIPLIER,
    DIVIDER,
    LANE,
    RESULT_BUS,
    ISSUE_SLOT,
    FETCH,
    HELD,
    DONE
  } state_e;

  int cycle_q;  // the header's is 0
  state_e state, state_q;
  resources_t blockers, blockers_q;
  logic [4:0] units, units_q;
  logic started, writes, multiplies;

  assign started = opened_i || cycle_q != 0;
  assign units = {
    write_i.valid,
    !ready_i.divider,
    lane_working_i,
    operands_ready_i.action.alu != ALU_NONE,
    multiplier_working_i
  };
  assign writes = offering_i &&
      !(head_i.decoded.action.sink inside {TO_LOOP_COUNT, TO_KEY_BIT, TO_ACCUMULATOR, TO_INDEX});
  assign multiplies = request_i.multiplier != '0 || request_i.prime_multiplier;

  always_comb begin
    blockers = '0;
    if (done_i || state_q == DONE) state = DONE;
    else if (!running_i) state = LOAD;
    else if (offering_i && !issue_i) begin
      if (multiplies) state = MULTIPLIER;
      else if (request_i.divider && !ready_i.divider) state = DIVIDER;
      else if (request_i.lane) state = ready_i.lane ? ISSUE_SLOT : LANE;
      else state = ready_i.alu ? ISSUE_SLOT : RESULT_BUS;
    end else if (commit_i || offering_i) state = ISSUE;
    else if (!enable_i && !flush_i) state = HELD;
    else if (flush_i || !head_valid_i) state = FETCH;
    else begin
      blockers = head_i.decoded.needs & busy_i;
      state = blockers != '0 ? INTERLOCK : accumulator_busy_i ? MULTIPLIER : ISSUE;
    end
  end

  function automatic string unit();
    if (multiplies) return "multiplier";
    return request_i.divider ? "divider" : "other";
  endfunction

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {cycle_q, blockers_q, units_q} <= '0;
      state_q <= IDLE;
    end else if (started) begin
      {state_q, blockers_q, units_q} <= {state, blockers, units};
      cycle_q <= cycle_q + 1;

      if (opened_i) cc_probe_job_opened();
      if (state != state_q || blockers != blockers_q)
        $display("%0d state %s %0h %b", cycle_q, state.name(), blockers.registers,
                 {blockers.bits, blockers.flags, blockers.memory});
      if (commit_i)
        $display("%0d commit %0d %s %0d %0d", cycle_q, code_address_t'(head_i.next_address - 1'b1),
                 unit(), holds_i, writes ? int'(offered_slot_i) : -1);
      if (write_i.valid) $display("%0d result %0d %0h", cycle_q, write_i.location.slot, result_i);
      if (bit_report_i.key) $display("%0d result KB %0h", cycle_q, bit_report_i.value);
      if (bit_report_i.shifted) $display("%0d result MZ %0h", cycle_q, bit_report_i.value);
      if (report_i.loop_count) $display("%0d result rounds %0h", cycle_q, report_i.value);
      if (report_i.index) $display("%0d result X %0h", cycle_q, index_t'(report_i.value));
      if (units != units_q) $display("%0d units %0h", cycle_q, units);
    end
  end
endmodule

bind cc_engine cc_probe u_probe (
    .clk_i,
    .rst_i,
    .opened_i(admission.open[0]),
    .running_i(g_context[0].u_context.running),
    .done_i(g_context[0].u_context.done_o),
    .enable_i(g_context[0].u_context.enable),
    .flush_i(g_context[0].u_context.flush_o),
    .head_valid_i(g_context[0].u_context.head_valid),
    .head_i(g_context[0].u_context.head),
    .busy_i(g_context[0].u_context.busy),
    .holds_i(g_context[0].u_context.holds_q),
    .commit_i(g_context[0].u_context.commit_q),
    .offering_i(g_context[0].u_context.offering_q),
    .offered_slot_i(offered[0].scatters ? offered[0].action.read_b : offered[0].action.write),
    .accumulator_busy_i(g_context[0].u_context.accumulator_busy),
    .request_i(g_context[0].u_context.request_o),
    .issue_i(g_context[0].u_context.issue_i),
    .operands_ready_i(u_datapath.stage_q[2]),
    .write_i(u_datapath.write_q[3]),
    .result_i(u_datapath.result_q),
    .bit_report_i(u_datapath.bit_report_o),
    .report_i(u_datapath.report_o),
    .ready_i(ready),
    .multiplier_working_i(u_datapath.multiplier_working_o),
    .lane_working_i(u_datapath.lane_retire.valid)
);
