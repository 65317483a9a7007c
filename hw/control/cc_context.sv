// One job's place in an engine. It takes its instructions in order, one every second cycle at
// most. In the first cycle it tests the interlocks. In the second it commits to the instruction
// and asks for an issue slot; nothing here but the request depends on when that is granted.
module cc_context
  import cc_abi_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
#(
    parameter int OWNER = 0
) (
    input logic clk_i,
    input logic rst_i,

    output logic       free_o,
    input  admission_t admission_i,
    output logic       done_o,
    output outcome_t   outcome_o,
    input  logic       sent_i,
    output logic       dirty_o,
    output logic       scatters_o,   // it stores to a word that an index chooses
    input  logic       wiped_i,

    output logic     fetch_request_o,
    output fetch_t   fetch_o,
    input  logic     fetch_grant_i,
    output logic     flush_o,
    input  logic     fetched_valid_i,
    input  fetched_t fetched_i,

    output request_t   request_o,
    output operation_t operation_o,
    input  logic       issue_i,

    input retire_t     retire_i,
    input bit_report_t bit_report_i,
    input report_t     report_i,
    input reply_t      reply_i
);
  logic running, enable, entering, stop, head_valid, ready, multiplies, takes_lane;
  logic holds, holds_q, taken_q, commit_q, execute_q, offering_q, reads_constant, short_q;
  logic multiplies_limbs, accumulator_busy, accumulated, indexed, stores, scatters_q;
  limb_t limb, limb_q;
  index_t index;
  status_t flow_status;
  field_t field;
  fetched_t head;
  action_t offer_q;
  runner_e runner;
  resources_t busy;
  code_address_t resume;
  loop_t loop;
  value_t round;
  logic [COND_COUNT-1:0] conditions;
  logic [(1<<COND_BITS)-1:0] all_conditions;

  cc_job_state #(
      .OWNER(OWNER)
  ) u_state (
      .clk_i,
      .rst_i,
      .admission_i,
      .reply_i,
      .stop_i(stop),
      .status_i(flow_status),
      .settled_i(busy == '0),
      .sent_i,
      .wiped_i,
      .dirty_o,
      .free_o,
      .running_o(running),
      .done_o,
      .field_o(field),
      .status_o(outcome_o.status),
      .cycles_o(outcome_o.cycles)
  );

  cc_prefetch u_prefetch (
      .clk_i,
      .flush_i(flush_o),
      .resume_i(resume),
      .loop_i(loop),
      .request_o(fetch_request_o),
      .fetch_o,
      .grant_i(fetch_grant_i),
      .fetched_valid_i,
      .fetched_i,
      .head_valid_o(head_valid),
      .head_o(head),
      .pop_i(commit_q)
  );

  cc_flow #(
      .OWNER(OWNER)
  ) u_flow (
      .clk_i,
      .running_i(running),
      .admission_i,
      .reply_i,
      .head_i(head),
      .holds_i(holds_q),
      .taken_i(taken_q),
      .commit_i(commit_q),
      .execute_i(execute_q),
      .long_job_i(accumulated),
      .enable_o(enable),
      .entering_o(entering),
      .flush_o,
      .resume_o(resume),
      .loop_o(loop),
      .round_o(round),
      .stop_o(stop),
      .status_o(flow_status),
      .output_count_o(outcome_o.output_count),
      .first_output_o(outcome_o.first_output)
  );

  cc_scoreboard #(
      .OWNER(OWNER)
  ) u_scoreboard (
      .clk_i,
      .clear_i(dirty_o),
      .commit_i(commit_q && !execute_q),
      .decoded_i(head.decoded),
      .retire_i,
      .bit_report_i,
      .report_i,
      .busy_o(busy),
      .conditions_o(conditions),
      .constant_o(reads_constant)
  );

  if (HAS_PRIME) begin : g_limbs
    cc_limb_state #(
        .OWNER(OWNER)
    ) u_state (
        .clk_i,
        .running_i(running),
        .head_i(head.decoded.limb),
        .commit_i(commit_q && !execute_q),
        .issue_i,
        .reply_i,
        .limb_o(limb),
        .waits_o(accumulator_busy),
        .accumulated_o(accumulated),
        .index_o(index)
    );
  end else begin : g_no_limbs
    assign {limb, accumulator_busy, accumulated, index} = '0;
  end

  always_comb begin
    all_conditions = $bits(all_conditions)'(conditions);
    all_conditions[COND_NOT_MZ] = !all_conditions[COND_MZ];
    all_conditions[COND_NAMED] = field.path[NAMED] || field.named_prime != '0;
    all_conditions[COND_ALWAYS] = 1'b1;
  end

  assign runner = entering ? BY_CONTEXT : head.decoded.runner;
  assign multiplies = runner == BY_MULTIPLIER || (runner == BY_SQUARER && !field.path[NAMED]);
  assign takes_lane = HAS_PRIME && (runner == BY_LANE || (runner == BY_ADDER && field.prime));
  assign multiplies_limbs = HAS_PRIME && runner == BY_LIMB_MULTIPLIER;
  assign indexed = HAS_PRIME && head.decoded.limb == LIMB_INDEXED;
  assign stores = head.decoded.action.a_source == A_READ;
  assign holds = all_conditions[head.decoded.cond];
  assign ready = enable && head_valid && (head.decoded.needs & busy) == '0 && !commit_q &&
      !offering_q && !accumulator_busy;

  always_ff @(posedge clk_i) begin
    holds_q   <= holds;
    commit_q  <= ready;
    // A register of its own, since only this use of a flag may change the timing.
    taken_q   <= ready && head.decoded.flow == FLOW_BRANCH && holds;
    scatters_o <= commit_q && indexed && stores;
    execute_q <= ready && runner == BY_CONTEXT;

    if (issue_i || !running) begin
      {offering_q, request_o} <= '0;
    end else if (!offering_q) begin
      offering_q <= ready && runner != BY_CONTEXT;
      request_o <= '{
          multiplier: ready && multiplies ? field.path : '0,
          prime_multiplier: ready && ((multiplies && field.prime) || multiplies_limbs),
          alu: ready && runner inside {BY_ALU, BY_SQUARER, BY_ADDER} && !multiplies && !takes_lane,
          lane: ready && takes_lane,
          divider: ready && runner == BY_DIVIDER
      };
    end

    if (!offering_q) begin
      offer_q <= head.decoded.action;
      short_q <= HAS_PRIME && head.decoded.runner == BY_MULTIPLIER && reads_constant &&
          (field.named_prime & ~NAMED_PRIME_MONTGOMERY) != '0;
      limb_q <= limb;
      scatters_q <= indexed && stores;
      if (indexed) offer_q.read_b <= head.decoded.action.read_b + slot_t'(index);
      if (head.decoded.selects && holds) offer_q.read_b <= head.decoded.action.read_a;
      if (head.decoded.selects && !holds) offer_q.read_a <= head.decoded.action.read_b;
      if (head.decoded.action.sink == TO_KEY_BIT) offer_q.value <= round;
      if (multiplies) {offer_q.alu, offer_q.sink} <= {ALU_NONE, TO_MULTIPLIER};
      if (takes_lane) offer_q.alu <= ALU_NONE;
      else if (HAS_PRIME && runner == BY_ADDER) offer_q.sink <= TO_SLOT;
    end
  end

  assign operation_o = '{
          owner: context_t'(OWNER),
          field: field,
          short_product: short_q,
          scatters: scatters_q,
          limb: limb_q,
          action: offer_q
      };
endmodule
