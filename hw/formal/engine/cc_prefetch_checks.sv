// Whatever is in the code memory, a context gets only instructions that name their hazards.
module cc_prefetch_checks
  import cc_checks_pkg::*;
  import cc_control_pkg::*;
#(
    parameter int DEPTH_BITS = 1
) (
    input logic                clk_i,
    input logic                rst_i,
    input logic                flush_i,
    input logic                fetched_valid_i,
    input logic                head_valid_o,
    input logic                pop_i,
    input logic [DEPTH_BITS:0] written_q,
    input logic [DEPTH_BITS:0] read_q,
    /* verilator lint_off UNUSEDSIGNAL */
    input fetched_t            fetched_i,
    input fetched_t            head_o
    /* verilator lint_on UNUSEDSIGNAL */
);
  logic [DEPTH_BITS:0] held;

  assign held = written_q - read_q;

  always_ff @(posedge clk_i) begin
    if (!rst_i && fetched_valid_i && !flush_i) queue_has_room : assert (!held[DEPTH_BITS]);
    if (!rst_i && pop_i) only_a_valid_head_leaves : assert (head_valid_o);
    if (!rst_i && pop_i) head_is_well_formed : assert (is_well_formed(head_o.decoded));

    if (!rst_i)
      queue_fills : cover (held[DEPTH_BITS] && pop_i && head_o.decoded.runner != BY_CONTEXT);
  end

`ifdef FORMAL
  // These make `head_is_well_formed` inductive. They would only slow a simulation.
  logic [(1<<DEPTH_BITS)-1:0] entry_is_right;
  logic flushed_q = 1'b0;

  for (genvar i = 0; i < 1 << DEPTH_BITS; i++) begin : g_entry
    logic [DEPTH_BITS-1:0] place;
    fetched_t entry;

    assign entry = u_prefetch.queue[i];
    assign place = DEPTH_BITS'(i) - read_q[DEPTH_BITS-1:0];
    assign entry_is_right[i] = {1'b0, place} >= held || is_well_formed(entry.decoded);
  end

  always_ff @(posedge clk_i) begin
    if (flush_i) flushed_q <= 1'b1;
    if (!rst_i) reset_flushes_the_queue : assert (flushed_q);
    if (flushed_q && held != '0)
      next_head_is_well_formed : assert (is_well_formed(u_prefetch.oldest.decoded));
    if (flushed_q) decoder_names_the_hazards : assert (is_well_formed(fetched_i.decoded));
    if (flushed_q)
      queue_is_well_formed :
      assert (&entry_is_right && (!head_valid_o || is_well_formed(head_o.decoded)));
  end

  // And these `queue_has_room`.
  logic [3:0] granted_q;
  logic [DEPTH_BITS:0] outstanding;

  assign outstanding = u_prefetch.requested_q - read_q;

  always_ff @(posedge clk_i) begin
    granted_q <= flush_i ? '0 : {granted_q[2:0], u_prefetch.grant_i};
    if (flushed_q)
      fetches_are_counted :
      assert (int'(outstanding) == int'(held) + $countones(granted_q) &&
              int'(outstanding) + int'(u_prefetch.room_q) <= 1 << DEPTH_BITS &&
              fetched_valid_i == granted_q[3]);
  end
`endif
endmodule

bind cc_context cc_prefetch_checks #(
    .DEPTH_BITS(3)
) u_prefetch_checks (
    .flush_i(flush_o),
    .head_valid_o(head_valid),
    .head_o(head),
    .pop_i(commit_q),
    .written_q(u_prefetch.written_q),
    .read_q(u_prefetch.read_q),
    .*
);
