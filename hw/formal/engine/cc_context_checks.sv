// A context's storage belongs to its job, and is wiped before the next one is loaded.
module cc_context_checks
  import cc_checks_pkg::*;
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input contexts_t free,
    input contexts_t done,
    input contexts_t dirty,
    input contexts_t opens,
    input contexts_t closes,

    // At issue.
    input contexts_t issue,
    input logic      loads,
    input logic      divides,
    input logic      sends,
    input logic      wipe_served,
    input context_t  owner,

    // Stage 3.
    input retire_t write,
    input word_t   result
);
  logic [(1<<$bits(context_t))-1:0][SLOTS-1:0] used_q;
  contexts_t loading_q, running_q, running, owners;
  // From issue to stage 3, where all writes land in order.
  logic [3:0] wiping_q;
  contexts_t [3:0] opening_q;
  logic left_over, reused_q;

  assign running = ~(free | done | dirty | loading_q);
  assign owners = contexts_t'(1) << owner;

  always_comb begin
    left_over = 1'b0;
`ifdef WATCHED_SLOT
    left_over = opening_q[3][0] && used_q[0][`WATCHED_SLOT];
`else
    for (int i = 0; i < CONTEXTS; i++) if (opening_q[3][i]) left_over |= used_q[i] != '0;
`endif
  end

  always_ff @(posedge clk_i) begin
    loading_q <= rst_i ? '0 : (loading_q | opens) & ~closes;
    running_q <= running;
    reused_q  <= !rst_i && (reused_q || issue[0]);
    wiping_q  <= {wiping_q[2:0], wipe_served};
    opening_q <= rst_i ? '0 : {opening_q[2:0], opens};
    if (write.valid) used_q[write.location.owner][write.location.slot] <= !wiping_q[3];
    if (rst_i) used_q <= '1;

    if (!rst_i) begin
      one_operation_is_issued : assert ($onehot0({issue, loads, divides, sends, wipe_served}));
      // The watchdog may end a job as it offers an operation that has no result.
      if (issue != '0)
        contexts_touch_only_their_own : assert (owners == issue && |(owners & running_q));
      if (loads) intake_touches_only_a_new_job : assert (|(owners & loading_q));
      if (sends) output_touches_only_an_ended_job : assert (|(owners & done));
      if (wipe_served) wiper_touches_no_job : assert (|(owners & dirty));
      only_a_free_context_is_loaded : assert ((opens & ~free) == '0);
      context_is_wiped_before_it_is_loaded : assert (!left_over);
      if (wiping_q[3]) wipe_writes_zeros : assert (write.valid && result == '0);

      a_job_runs_beside_a_wipe : cover (issue != '0 && dirty != '0 && wiping_q[0]);
      a_used_context_is_loaded_again : cover (opens[0] && reused_q);
      outputs_are_read : cover (sends);
    end
  end
endmodule

bind cc_engine cc_context_checks u_context_checks (
    .opens(admission.open),
    .closes(admission.close),
    .loads(served[INTAKE]),
    .divides(served[DIVIDER]),
    .sends(served[OUTPUT]),
    .owner(operation.owner),
    .write(u_datapath.write_q[3]),
    .result(u_datapath.result_q),
    .*
);
