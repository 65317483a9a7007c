// What a context promises the rest of its engine.
module cc_offer_checks
  import cc_abi_pkg::*;
  import cc_checks_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
#(
    parameter int OWNER = 0
) (
    input logic       clk_i,
    input logic       rst_i,
    input logic       running,
    input logic       enable,
    input logic       offering_q,
    input logic       field_changes,
    input request_t   request_o,
    /* verilator lint_off UNUSEDSIGNAL */
    input operation_t operation_o,
    input action_t    action,
    input field_t     field,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic       issue_i,
    input logic       taken_q,
    input logic       commits_a_branch
);
  request_t waiting_q;
  logic stopped_q = 1'b0;
  logic suits_its_unit, is_plain, suits_the_prime_multiplier, field_is_valid;

  assign field_is_valid = $onehot({field.path, field.prime}) &&
      (!field.path[NAMED] || field.top_digit != '0) &&
      (!field.prime || int'(field.top_digit) >= PRIME_DIGITS_MIN - 1);
  assign is_plain = action.alu == ALU_NONE && !operation_o.scatters;
  assign suits_the_prime_multiplier = operation_o.limb.valid ?
      action.sink inside {TO_MULTIPLIER, TO_ACCUMULATOR} && !operation_o.short_product :
      action.sink == TO_MULTIPLIER && int'(field.top_digit) >= PRIME_DIGITS_MIN - 1 &&
      (!operation_o.short_product || field.named_prime != '0);

  always_comb begin
    if (request_o.alu)
      suits_its_unit = action.sink inside {TO_SLOT, TO_FIELD, TO_LOOP_COUNT, TO_KEY_BIT, TO_INDEX};
    else if (request_o.lane)
      suits_its_unit = is_plain && action.sink inside {TO_ADDER, TO_SUBTRACTER, TO_TABLE};
    else if (request_o.divider) suits_its_unit = is_plain && action.sink == TO_DIVIDER;
    else if (request_o.prime_multiplier) suits_its_unit = is_plain && suits_the_prime_multiplier;
    else
      suits_its_unit = is_plain && action.sink == TO_MULTIPLIER &&
          request_o.multiplier == field.path &&
          (!field.path[NAMED] || field.top_digit != '0);
  end

  always_ff @(posedge clk_i) begin
    waiting_q <= !rst_i && running && !issue_i ? request_o : '0;
    stopped_q <= !running;

    if (stopped_q) only_a_job_offers : assert (request_o == '0);
    if ((enable || offering_q) && !rst_i)
      field_is_settled : assert (field_is_valid && !field_changes);
    if (request_o != '0 && !rst_i)
      offer_suits_its_unit :
      assert (offering_q && $onehot(request_o) && suits_its_unit &&
              (is_register(action.write) || !is_slow(action.sink)) &&
              int'(operation_o.owner) == OWNER &&
              action.b_source inside {B_ZERO, B_READ, B_VALUE});
    if (waiting_q != '0 && !rst_i) offer_is_held : assert (request_o == waiting_q);
    // Of the flags, only a branch's own may change the timing.
    if (taken_q && !rst_i) only_a_branch_is_taken : assert (commits_a_branch);

    if (!rst_i) an_offer_waits : cover (waiting_q.prime_multiplier);
    if (!rst_i) a_branch_is_taken : cover (taken_q);
  end
endmodule

bind cc_context cc_offer_checks #(
    .OWNER(OWNER)
) u_offer_checks (
    .action(operation_o.action),
    .field(operation_o.field),
    .field_changes(reply_i.field_register[OWNER] && reply_i.field_word),
    .commits_a_branch(commit_q && head.decoded.flow == cc_control_pkg::FLOW_BRANCH),
    .*
);
