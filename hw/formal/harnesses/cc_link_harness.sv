// Our sender and our receiver, on a link that may lose or damage any packet, and delay any ACK.
// Each of a TLP's two or three DWORDs holds the TLP's place in the stream.
module cc_link_harness
  import cc_pcie_packet_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic in_l0_i,
    input logic wants_to_write_i,
    input logic ends_i,
    input logic takes_dword_i,
    input logic loses_tlp_i,
    input logic damages_tlp_i,
    input logic overflows_i,
    input logic takes_dllp_i,
    input logic delivers_dllp_i
);
  localparam int PLACE_BITS = 2;

  typedef logic [PLACE_BITS-1:0] place_t;

  logic room, valid, last, write, write_last, accept, dllp_valid, moves;
  logic admitted_q, wrote_q, arrives_q, in_tlp_q, mixed_q, dllp_valid_q, missed_q;
  logic [1:0] index_q;
  place_t written_q, delivered_q, place_q;
  sequence_t number, number_q;
  /* verilator lint_off UNUSEDSIGNAL */
  dword_t dword, dllp, dllp_q;
  /* verilator lint_on UNUSEDSIGNAL */

  assign write = admitted_q && wants_to_write_i;
  assign write_last = index_q[1] || index_q[0] && ends_i;
  assign moves = valid && takes_dword_i;

  /* verilator lint_off PINCONNECTEMPTY */
  cc_pcie_replay_buffer u_sender (
      .clk_i,
      .rst_i,
      .in_l0_i,
      .room_o(room),
      .empty_o(),
      .write_i(write),
      .write_dword_i(dword_t'(written_q)),
      .write_last_i(write_last),
      .valid_o(valid),
      .ready_i(takes_dword_i),
      .dword_o(dword),
      .last_o(last),
      .sequence_o(number),
      .ack_i(dllp_valid_q && delivers_dllp_i && dllp_q[31:24] == DLLP_ACK),
      .nak_i(dllp_valid_q && delivers_dllp_i && dllp_q[31:24] == DLLP_NAK),
      .ack_sequence_i(sequence_t'(dllp_q)),
      .retrain_o(),
      .timeout_o(),
      .rollover_o(),
      .protocol_error_o()
  );

  cc_pcie_acknowledger u_receiver (
      .clk_i,
      .rst_i,
      .good_i(arrives_q && !damages_tlp_i),
      .bad_i(arrives_q && damages_tlp_i),
      .sequence_i(number_q),
      .overflow_i(overflows_i),
      .accept_o(accept),
      .bad_tlp_o(),
      .dllp_valid_o(dllp_valid),
      .dllp_ready_i(takes_dllp_i),
      .dllp_o(dllp),
      .nak_sent_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  always_ff @(posedge clk_i) begin
    wrote_q <= write && write_last;
    if (room && !wrote_q) admitted_q <= 1'b1;
    if (write) index_q <= write_last ? '0 : index_q + 1'b1;
    if (write && write_last) {admitted_q, written_q} <= {1'b0, written_q + 1'b1};

    arrives_q <= moves && last && !loses_tlp_i;
    if (moves) in_tlp_q <= !last;
    if (moves && !in_tlp_q) {number_q, place_q, mixed_q} <= {number, place_t'(dword), 1'b0};
    if (moves && in_tlp_q && place_t'(dword) != place_q) mixed_q <= 1'b1;
    if (accept) delivered_q <= delivered_q + 1'b1;
    if (arrives_q && damages_tlp_i) missed_q <= 1'b1;

    if (delivers_dllp_i) dllp_valid_q <= 1'b0;
    if (dllp_valid && takes_dllp_i) {dllp_valid_q, dllp_q} <= {1'b1, dllp};

    if (rst_i) {admitted_q, index_q, wrote_q, arrives_q, in_tlp_q, dllp_valid_q, missed_q} <= '0;
    if (rst_i) {written_q, delivered_q} <= '0;

    if (!rst_i && accept)
      tlps_arrive_whole_once_and_in_order : assert (place_q == delivered_q && !mixed_q);
    if (!rst_i) a_damaged_tlp_arrives_later : cover (accept && missed_q && delivered_q == 1);
  end
endmodule
