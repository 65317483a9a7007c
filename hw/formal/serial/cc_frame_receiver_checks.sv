// A frame's beats join the commands all together and in their place, or not at all.
module cc_frame_receiver_checks
  import cc_frame_pkg::*;
  import cc_link_pkg::*;
(
    input logic          clk_i,
    input logic          rst_i,
    input logic          valid_i,
    input logic          write_o,
    input position_t     write_position_o,
    input position_t     head_o,
    input logic          restart_o,
    input logic          obey_q,
    input logic          storing_q,
    input logic          header_q,
    input logic          in_beats,
    input logic          in_crc,
    input frame_beats_t  beats_left_q,
    input crc_t          crc_q,
    /* verilator lint_off UNUSEDSIGNAL */
    input link_request_t request_q,
    /* verilator lint_on UNUSEDSIGNAL */
    input session_t      session_o
);
  logic [6:0] bytes_q;
  logic [1:0] residues_q;
  logic accepts_q, is_its_turn;
  position_t head_q, end_q;
  frame_beats_t written;

  assign written = frame_beats_t'(request_q.beats) - beats_left_q - frame_beats_t'(write_o);
  assign is_its_turn = request_q.position == head_o && request_q.session == session_o;

  always_ff @(posedge clk_i) begin
    bytes_q <= rst_i ? '0 : {bytes_q[5:0], valid_i};
    residues_q <= {residues_q[0], crc_q == CRC_RESIDUE};
    head_q <= rst_i ? '0 : head_o;
    accepts_q <= obey_q && is_its_turn && residues_q[1];
    end_q <= head_o + position_t'(request_q.beats);

    if (!rst_i) begin
      if (valid_i) bytes_are_apart : assert (bytes_q == '0);
      if (head_o != head_q && !restart_o)
        head_passes_only_a_whole_right_frame : assert (accepts_q && head_o == end_q);
      if (storing_q && !header_q && (in_beats || in_crc || obey_q))
        beats_are_written_in_order :
        assert (is_its_turn && int'(request_q.beats) <= FRAME_BEATS &&
                in_beats == (beats_left_q != '0) &&
                int'(beats_left_q) + int'(write_o) <= int'(request_q.beats) &&
                write_position_o == head_o + position_t'(written));

      a_frame_is_taken : cover (head_o != head_q && !restart_o);
    end
  end
endmodule

bind cc_frame_receiver cc_frame_receiver_checks u_checks (
    .in_beats(state_q == BEATS),
    .in_crc  (state_q == CRC),
    .*
);
