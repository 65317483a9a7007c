// Numbers TLPs, keeps each until it is acknowledged, and sends them again after a NAK or time-out.
// A TLP's slot is the low bits of its sequence number.
module cc_pcie_replay_buffer
  import cc_pcie_packet_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic in_l0_i,

    output logic   room_o,   // for a TLP; it is up to date two cycles after the last one
    output logic   empty_o,
    input  logic   write_i,
    input  dword_t write_dword_i,
    input  logic   write_last_i,

    output logic      valid_o,
    input  logic      ready_i,
    output dword_t    dword_o,
    output logic      last_o,
    output sequence_t sequence_o,

    input logic      ack_i,
    input logic      nak_i,
    input sequence_t ack_sequence_i,

    output logic retrain_o,
    output logic timeout_o,
    output logic rollover_o,
    output logic protocol_error_o
);
  localparam int SLOT_BITS = 4;
  localparam int INDEX_BITS = $clog2(4 + MAX_PAYLOAD_DWORDS);
  // 711 to 1,422 symbol times at the pins, for one lane and 128 bytes. The lanes take about 200.
  localparam int TIMEOUT_CYCLES = 1152 / 4;

  // Counts of TLPs, modulo twice the slots. `oldest_q` is ACKD_SEQ + 1.
  typedef logic [SLOT_BITS:0] count_t;
  sequence_t oldest_q;
  count_t written_q, sent_q, outstanding, held, unsent;
  logic [INDEX_BITS-1:0] write_index_q, read_index_q, read_index;

  sequence_t acknowledged;
  logic [$clog2(TIMEOUT_CYCLES)-1:0] timer_q;
  logic [1:0] replays_q;  // REPLAY_NUM
  logic timing_q, replay_due_q, settled_q, possible, progress, caught_up, rewinds, moves, ends;

  assign outstanding = sent_q - count_t'(oldest_q);
  assign held = written_q - count_t'(oldest_q);
  assign unsent = written_q - count_t'(sequence_o);
  assign empty_o = held == '0;

  assign acknowledged = ack_sequence_i + 1'b1 - oldest_q;
  assign possible = acknowledged <= sequence_t'(outstanding);
  assign progress = (ack_i || nak_i) && possible && acknowledged != '0;
  assign protocol_error_o = (ack_i || nak_i) && !possible;

  // A replay starts between two TLPs, and after the replay before it.
  assign caught_up = count_t'(sequence_o) == sent_q;
  assign rewinds = replay_due_q && caught_up && read_index_q == '0;
  assign rollover_o = rewinds && outstanding != '0 && replays_q == '1;
  assign timeout_o = timing_q && int'(timer_q) == TIMEOUT_CYCLES;

  assign valid_o = read_index_q != '0 || settled_q && !rewinds && !retrain_o;
  assign moves = valid_o && ready_i;
  assign ends = moves && last_o;
  assign read_index = ends ? '0 : read_index_q + INDEX_BITS'(moves);

  cc_ram #(
      .BITS($bits(dword_t) + 1),
      .ADDRESS_BITS(SLOT_BITS + INDEX_BITS)
  ) u_ram (
      .clk_i,
      .write_i,
      .write_address_i({written_q[SLOT_BITS-1:0], write_index_q}),
      .write_data_i({write_last_i, write_dword_i}),
      .read_i(1'b1),
      .read_address_i({sequence_o[SLOT_BITS-1:0], read_index}),
      .read_data_o({last_o, dword_o})
  );

  always_ff @(posedge clk_i) begin
    // A replay may still be reading a slot that an ACK has freed.
    room_o <= !held[SLOT_BITS] && !unsent[SLOT_BITS];
    if (write_i) write_index_q <= write_last_i ? '0 : write_index_q + 1'b1;
    if (write_i && write_last_i) written_q <= written_q + 1'b1;

    read_index_q <= read_index;
    settled_q <= unsent != '0 && !ends && !rewinds;
    if (ends) sequence_o <= sequence_o + 1'b1;
    if (ends && caught_up) sent_q <= sent_q + 1'b1;

    if (timing_q && in_l0_i) timer_q <= timer_q + 1'b1;
    if (outstanding == '0) timing_q <= 1'b0;
    if (ends && !replay_due_q) timing_q <= 1'b1;
    if (!timing_q || progress) timer_q <= '0;

    if (!in_l0_i) retrain_o <= 1'b0;
    if (rollover_o) retrain_o <= 1'b1;
    if (rewinds) begin
      sequence_o   <= oldest_q;
      replay_due_q <= 1'b0;
      if (outstanding != '0) replays_q <= replays_q + 1'b1;
    end
    if (progress) begin
      oldest_q  <= ack_sequence_i + 1'b1;
      replays_q <= '0;
    end
    if (timeout_o || nak_i && possible) {replay_due_q, timing_q} <= 2'b10;

    if (rst_i) begin
      {oldest_q, written_q, sent_q, sequence_o, write_index_q, read_index_q} <= '0;
      {replays_q, timing_q, replay_due_q, settled_q, retrain_o} <= '0;
    end
  end
endmodule
