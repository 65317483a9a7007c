// Decodes a loop count, an index or a field word, once for all the contexts.
module cc_reply
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
(
    input  logic    clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  report_t report_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output reply_t  reply_o
);
  contexts_t owner;
  field_t field;
  status_t field_status;

  assign owner = contexts_t'(1) << report_i.owner;

  cc_field_decoder u_field (
      .word_i  (report_i.value),
      .field_o (field),
      .status_o(field_status)
  );

  // These decide the timing, so they take only the values that a program keeps public.
  field_t field_q;
  status_t field_status_q;
  value_t last_round_q;
  logic no_rounds_q;

  always_ff @(posedge clk_i) begin
    if (report_i.field_word) field_q <= field;
    field_status_q <= report_i.field_word ? field_status : STATUS_OK;
    if (report_i.loop_count)
      {no_rounds_q, last_round_q} <= {report_i.value == '0, report_i.value - 1'b1};
  end

  contexts_t loop_count_q, index_q, field_register_q;
  index_t index_value_q;
  logic field_word_q;

  always_ff @(posedge clk_i) begin
    loop_count_q <= report_i.loop_count ? owner : '0;
    index_q <= report_i.index ? owner : '0;
    index_value_q <= index_t'(report_i.value);
    field_register_q <= report_i.field_register ? owner : '0;
    field_word_q <= report_i.field_word;
  end

  assign reply_o = '{
          loop_count: loop_count_q,
          index: index_q,
          index_value: index_value_q,
          field_register: field_register_q,
          field_word: field_word_q,
          field: field_q,
          field_status: field_status_q,
          no_rounds: no_rounds_q,
          last_round: last_round_q
      };
endmodule
