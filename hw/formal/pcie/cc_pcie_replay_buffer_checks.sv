// The sender gives each TLP its own number, and keeps it until that is acknowledged.
module cc_pcie_replay_buffer_checks
  import cc_pcie_packet_pkg::*;
#(
    parameter int SLOT_BITS = 1
) (
    input logic               clk_i,
    input logic               rst_i,
    input logic               room_o,
    input logic               write_i,
    input logic               write_last_i,
    input logic               moves,
    input logic               settled_q,
    input logic               is_sending,
    input logic               rewinds,
    input sequence_t          sequence_o,
    input sequence_t          oldest_q,
    input logic [SLOT_BITS:0] written_q,
    input logic [SLOT_BITS:0] sent_q
);
  localparam sequence_t SLOTS = sequence_t'(1 << SLOT_BITS);

  // The buffer's own counts have only their low bits.
  sequence_t all_written_q, held, unsent, never_sent;
  logic writing_q, wrote_q, may_write_q;

  assign held = all_written_q - oldest_q;
  assign unsent = all_written_q - sequence_o;
  assign never_sent = sequence_t'($bits(sent_q)'(written_q - sent_q));

  always_ff @(posedge clk_i) begin
    wrote_q <= !rst_i && write_i && write_last_i;
    if (write_i) writing_q <= !write_last_i;
    if (write_i && write_last_i) all_written_q <= all_written_q + 1'b1;
    may_write_q <= !(write_i && write_last_i) && (may_write_q || room_o && !wrote_q);
    if (rst_i) {all_written_q, writing_q, may_write_q} <= '0;

    if (!rst_i) begin
      if (write_i) tlp_waits_for_room : assert (may_write_q);
      counts_are_in_order :
      assert (written_q == $bits(written_q)'(all_written_q) && held <= SLOTS && unsent <= SLOTS &&
              never_sent <= held && never_sent <= unsent);
      if (may_write_q || room_o && !wrote_q)
        keeps_what_it_may_have_to_send : assert (held < SLOTS && unsent < SLOTS);
      if (moves || settled_q || is_sending) sends_only_what_is_written : assert (unsent != '0);

      a_tlp_is_replayed_during_a_write : cover (rewinds && writing_q && never_sent < held);
    end
  end
endmodule

bind cc_pcie_replay_buffer cc_pcie_replay_buffer_checks #(
    .SLOT_BITS(SLOT_BITS)
) u_checks (
    .is_sending(read_index_q != '0),
    .*
);
