// Each record gets exactly one result, with its tag. Only records with an odd tag are counted: a
// proof may give one to any record, and so single it out.
module cc_record_checks
  import cc_abi_pkg::*;
  import cc_control_pkg::*;
#(
    parameter int CAPACITY = 1,
    /* verilator lint_off UNUSEDPARAM */
    parameter bit IS_AT_THE_PORTS = 1'b0
    /* verilator lint_on UNUSEDPARAM */
) (
    input logic clk_i,
    input logic rst_i,
    input logic idle_o,

    /* verilator lint_off UNUSEDSIGNAL */
    input logic        job_valid_i,
    input logic        job_ready_o,
    input job_header_t job_data_i,
    input logic        job_last_i,

    input logic           result_valid_o,
    input logic           result_ready_i,
    input result_header_t result_data_o,
    input logic           result_last_o
    /* verilator lint_on UNUSEDSIGNAL */
);
  logic [$clog2(CAPACITY+2)-1:0] unanswered_q;
  logic job_first_q, result_first_q, stalled_q, odd_q, last_q, enters, leaves, answers;

  assign enters  = job_valid_i && job_ready_o && job_first_q && job_data_i.tag[0];
  assign answers = result_valid_o && result_first_q && result_data_o.tag[0];
  assign leaves  = answers && result_ready_i;

  always_ff @(posedge clk_i) begin
    if (job_valid_i && job_ready_o) job_first_q <= job_last_i;
    if (result_valid_o && result_ready_i) result_first_q <= result_last_o;
    unanswered_q <= unanswered_q + $bits(unanswered_q)'(enters) - $bits(unanswered_q)'(leaves);
    {stalled_q, odd_q, last_q} <= {result_valid_o && !result_ready_i, answers, result_last_o};
    if (rst_i) {job_first_q, result_first_q} <= '1;
    if (rst_i) {stalled_q, unanswered_q} <= '0;

    if (!rst_i) begin
      if (answers) no_result_lacks_a_record : assert (unanswered_q != '0);
      no_record_is_lost : assert (int'(unanswered_q) <= CAPACITY);
      if (idle_o)
        idle_means_all_answered : assert (unanswered_q == '0 && result_first_q && !result_valid_o);
      if (stalled_q)
        result_is_held : assert (result_valid_o && {answers, result_last_o} == {odd_q, last_q});

      one_of_two_records_is_answered : cover (leaves && int'(unanswered_q) > 1);
      a_record_is_answered : cover (leaves);
    end
  end

`ifdef ONE_ODD_RECORD
  // No tag steers anything, so it is enough to follow one record at a time among the others.
  always_comb if (IS_AT_THE_PORTS) assume (!enters || unanswered_q == '0);
`endif
endmodule

bind cc_engine cc_record_checks #(.CAPACITY(CONTEXTS)) u_engine_checks (.*);

// Each register of the dispatchers, collectors and skid buffers may hold a record too.
bind cc_engine_group cc_record_checks #(
    .CAPACITY(N * cc_config_pkg::CONTEXTS + 6),
    .IS_AT_THE_PORTS(1'b1)
) u_group_checks (.*);

bind cc_cluster cc_record_checks #(
    .CAPACITY(ENGINE_COUNT * cc_config_pkg::CONTEXTS + 3 + (HAS_GROUPS ? 6 * TARGETS : 0)),
    .IS_AT_THE_PORTS(1'b1)
) u_cluster_checks (.*);
