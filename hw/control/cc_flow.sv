// One context's control flow: branches, calls, loops, the watchdog, and how the program ends.
module cc_flow
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
#(
    parameter int OWNER = 0
) (
    input logic clk_i,
    input logic running_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input admission_t admission_i,
    input reply_t     reply_i,
    input fetched_t   head_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic       holds_i,      // the head's condition
    input logic       taken_i,      // the head is a branch that is taken now
    input logic       commit_i,     // the head leaves
    input logic       execute_i,    // and needs no datapath
    input logic       long_job_i,   // it has used the accumulator

    output logic          enable_o,    // the head is the next instruction, and may go
    output logic          entering_o,  // the head must be an ENTRY
    output logic          flush_o,
    output code_address_t resume_o,
    output loop_t         loop_o,
    output value_t        round_o,

    output logic    stop_o,
    output status_t status_o,  // for one cycle
    output count_t  output_count_o,
    output slot_t   first_output_o
);
  // The work of one instruction. That of a long job's is one.
  localparam int WORK = HAS_PRIME ? LIMB_WATCHDOG_SHARE : 1;
  localparam int WORK_BITS = $clog2(WORK * WATCHDOG_INSTRUCTIONS);

  // A division takes hundreds of cycles, and keeps other jobs from the divider.
  localparam int DIVISION_WORK = WORK * WIDTH;

  logic waiting_q, final_round_q, expired, jumps;
  logic [WORK_BITS:0] work_q;
  count_t input_count_q;
  code_address_t target, returns_q[CALL_DEPTH];
  logic [CALL_DEPTH-1:0] calls_q;  // a one for each call that has not returned
  flow_e flow;

  // The loop that goes on after the running one.
  loop_t outer_q;
  value_t outer_round_q;
  logic nested_q, leaves;

  assign flow = head_i.decoded.flow;
  assign target = code_address_t'(head_i.decoded.action.value);
  assign expired = work_q[WORK_BITS];
  assign jumps = flow inside {FLOW_ENTRY, FLOW_CALL, FLOW_RETURN, FLOW_LOOP} || taken_i;

  assign leaves = (commit_i && head_i.closes_loop && !jumps && final_round_q) ||
      (reply_i.loop_count[OWNER] && reply_i.no_rounds);

  assign enable_o = running_i && !(flush_o || waiting_q || stop_o || expired);

  // Why the head, if it is executed, ends the job early.
  status_t trap;

  always_comb begin
    trap = STATUS_OK;
    if (entering_o) begin
      if (flow != FLOW_ENTRY) trap = STATUS_UNKNOWN_PROGRAM;
      else if (head_i.decoded.count != input_count_q) trap = STATUS_OPERAND_COUNT;
    end else if (flow inside {FLOW_ILLEGAL, FLOW_ENTRY} ||
                 (flow == FLOW_CALL && calls_q[CALL_DEPTH-1]) ||
                 (flow == FLOW_RETURN && !calls_q[0])) begin
      trap = STATUS_ILLEGAL_INSTRUCTION;
    end
  end

  always_ff @(posedge clk_i) begin
    flush_o <= 1'b0;
    status_o <= STATUS_OK;
    final_round_q <= round_o == '0;

    // Whichever way the head leaves, this is where a flush would resume.
    if (flow == FLOW_RETURN) resume_o <= returns_q[0];
    else resume_o <= jumps ? target : head_i.next_address;

    if (commit_i) begin
      work_q <= work_q + (WORK_BITS + 1)'(
          head_i.decoded.runner == BY_DIVIDER ? DIVISION_WORK : long_job_i ? 1 : WORK);
      waiting_q <= flow inside {FLOW_LOOP, FLOW_FIELD, FLOW_INDEX};
      flush_o <= jumps;
      if (head_i.closes_loop && !jumps) begin
        if (final_round_q) {flush_o, loop_o.active} <= 2'b10;
        else round_o <= round_o - 1'b1;
      end
      if (flow == FLOW_LOOP) begin
        {loop_o.first, loop_o.last} <= {head_i.next_address, target};
        {outer_q, outer_round_q, nested_q} <= {loop_o, round_o, head_i.decoded.limb == LIMB_NESTED};
      end
    end

    if (execute_i) begin
      entering_o <= 1'b0;
      status_o <= trap;
      stop_o <= trap != STATUS_OK || flow == FLOW_END;
      if (!entering_o && flow == FLOW_FAIL && holds_i)
        status_o <= status_t'(head_i.decoded.action.value[STATUS_LSB+:STATUS_BITS]);
      if (!entering_o && flow == FLOW_END) begin
        output_count_o <= head_i.decoded.count;
        first_output_o <= head_i.decoded.action.read_b;
      end
      if (flow == FLOW_CALL) begin
        calls_q <= {calls_q[CALL_DEPTH-2:0], 1'b1};
        returns_q[0] <= head_i.next_address;
        for (int i = 1; i < CALL_DEPTH; i++) returns_q[i] <= returns_q[i-1];
      end
      if (flow == FLOW_RETURN) begin
        calls_q <= calls_q >> 1;
        for (int i = 1; i < CALL_DEPTH; i++) returns_q[i-1] <= returns_q[i];
      end
    end

    if (reply_i.field_register[OWNER]) begin
      waiting_q <= 1'b0;
      stop_o <= reply_i.field_status != STATUS_OK;
    end
    if (reply_i.loop_count[OWNER]) begin
      waiting_q <= 1'b0;
      flush_o <= 1'b1;
      resume_o <= reply_i.no_rounds ? loop_o.last + 1'b1 : loop_o.first;
      loop_o.active <= !reply_i.no_rounds;
      round_o <= reply_i.last_round;
    end

    if (HAS_PRIME && leaves && nested_q) {loop_o, round_o, nested_q} <= {outer_q, outer_round_q, 1'b0};
    if (reply_i.index[OWNER]) waiting_q <= 1'b0;

    if (expired && !waiting_q && !stop_o) begin
      stop_o   <= 1'b1;
      status_o <= STATUS_WATCHDOG;
    end

    if (!running_i) begin
      {flush_o, entering_o} <= '1;
      {waiting_q, stop_o, nested_q, loop_o.active, round_o, calls_q, work_q, status_o} <= '0;
      resume_o <= code_address_t'(admission_i.program_id);
      input_count_q <= admission_i.input_count;
    end
    if (admission_i.open[OWNER]) output_count_o <= '0;
  end
endmodule
