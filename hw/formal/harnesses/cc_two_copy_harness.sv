// Two copies of the logic that feeds the declassified registers, with the same public inputs and
// different secret ones. docs/design/constant-time.md has the whole argument.
module cc_two_copy_harness
  import cc_abi_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // The stream of records.
    input logic  valid_i,
    input logic  last_i,
    input beat_t header_i,
    input beat_t secret_beat_i[2],

    // What the netlist's check has shown to be public.
    input logic [1:0] free_i,
    input logic       group_ready_i,
    input logic       responder_ready_i,
    input contexts_t  free_contexts_i,
    input logic       served_i,
    input logic       operand_taken_i,
    input report_t    report_i,

    input value_t secret_value_i[2]
);
  logic first_q, group_first_q;

  // The dispatcher has two targets: an engine's intake, and the buffer before a group of engines.
  /* verilator lint_off PINCONNECTEMPTY */
  for (genvar copy = 0; copy < 2; copy++) begin : g_copy
    /* verilator lint_off UNUSEDSIGNAL */
    logic [2:0] offers;
    /* verilator lint_on UNUSEDSIGNAL */
    logic [1:0] takes;
    logic ready, last, group_valid, group_last;
    beat_t beat, group_beat;
    job_header_t header;
    report_t report;
    reply_t reply;

    cc_dispatch #(
        .N(2)
    ) u_dispatch (
        .clk_i,
        .rst_i,
        .valid_i,
        .ready_o(ready),
        .data_i (valid_i && first_q ? header_i : secret_beat_i[copy]),
        .last_i,
        .free_i,
        .valid_o(offers),
        .ready_i({responder_ready_i, takes}),
        .data_o (beat),
        .last_o (last),
        .idle_o ()
    );

`ifdef GROUP
    assign {takes[0], header} = {served_i, job_header_t'(0)};

    cc_skid_buffer u_buffer (
        .clk_i,
        .rst_i,
        .valid_i(offers[1]),
        .ready_o(takes[1]),
        .data_i (beat),
        .last_i (last),
        .valid_o(group_valid),
        .ready_i(group_ready_i),
        .data_o (group_beat),
        .last_o (group_last)
    );
`else
    assign {takes[1], group_valid, group_last, group_beat} = {group_ready_i, 2'b00, beat_t'(0)};

    cc_intake u_intake (
        .clk_i,
        .rst_i,
        .valid_i(offers[0]),
        .ready_o(takes[0]),
        .data_i(beat),
        .last_i(last),
        .free_i(free_contexts_i),
        .admission_o(),
        .header_o(header),
        .service_o(),
        .served_i,
        .operand_o(),
        .operand_taken_i
    );
`endif

    always_comb begin
      report = report_i;
      if (!report.loop_count && !report.field_word) report.value = secret_value_i[copy];
    end

    cc_reply u_reply (
        .clk_i,
        .report_i(report),
        .reply_o (reply)
    );
  end
  /* verilator lint_on PINCONNECTEMPTY */

  localparam reply_t INDEX = '{index_value: '1, default: '0};
  logic dispatchers_agree, group_has_a_header;

  assign dispatchers_agree = g_copy[0].ready == g_copy[1].ready &&
      g_copy[0].u_dispatch.identify_q == g_copy[1].u_dispatch.identify_q;
  assign group_has_a_header = g_copy[0].group_valid && group_first_q;

  always_ff @(posedge clk_i) begin
    if (valid_i && g_copy[0].ready) first_q <= last_i;
    if (g_copy[0].group_valid && group_ready_i) group_first_q <= g_copy[0].group_last;
    if (rst_i) {first_q, group_first_q} <= '1;

    if (!rst_i) begin
      headers_hold_no_operand : assert (dispatchers_agree && g_copy[0].header == g_copy[1].header);
      replies_hold_only_counts_and_fields :
      assert ((g_copy[0].reply | INDEX) == (g_copy[1].reply | INDEX));
      // So a group's own dispatcher gets a stream like the cluster's.
      groups_get_the_same_headers :
      assert (dispatchers_agree && g_copy[0].group_valid == g_copy[1].group_valid &&
              (!g_copy[0].group_valid || g_copy[0].group_last == g_copy[1].group_last) &&
              (!group_has_a_header || g_copy[0].group_beat == g_copy[1].group_beat));

      operands_differ_at_the_intake :
      cover (g_copy[0].offers[0] && g_copy[0].beat != g_copy[1].beat);
      operands_differ_in_a_group :
      cover (g_copy[0].group_valid && g_copy[0].group_beat != g_copy[1].group_beat);
    end
  end
endmodule
