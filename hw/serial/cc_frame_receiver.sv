// Finds requests among the received bytes. A frame's beats go into the ring's free room as they
// come, and the head moves over them only once the CRC is right. Bytes are 8 cycles apart or more.
module cc_frame_receiver
  import cc_abi_pkg::*;
  import cc_control_pkg::*;
  import cc_frame_pkg::*;
  import cc_link_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic       valid_i,
    input logic [7:0] data_i,

    output logic      write_o,
    output position_t write_position_o,
    output beat_t     write_data_o,
    input  position_t limit_i,
    output position_t head_o,

    // A right frame pulses `asked_o`, and the others change in the same cycle.
    output logic            asked_o,
    output logic            resend_o,
    output logic            restart_o,
    output session_t        session_o,
    output request_number_t number_o,
    output position_t       result_tail_o
);
  localparam logic [15:0] MAGIC = 16'(REQUEST_MAGIC);
  localparam crc_t CRC_AFTER_MAGIC = crc_step(crc_step(CRC_START, MAGIC[7:0]), MAGIC[15:8]);

  typedef enum logic [1:0] {HUNT, HEADER, BEATS, CRC} state_e;

  state_e state_q;
  beat_t bytes_q;  // the latest is on top
  /* verilator lint_off UNUSEDSIGNAL */
  link_request_t request, request_q;
  /* verilator lint_on UNUSEDSIGNAL */
  crc_t crc_q;
  logic [$clog2(BEAT_BYTES)-1:0] count_q;
  frame_beats_t beats_left_q;
  logic [1:0] arrived_q;
  logic magic_q, beat_ends_q, crc_ends_q, crc_right_q, ours_q, next_q, room_q, restarts_q;
  logic header_q, obeying_q, storing_q, answer_q, obey_q;

  assign request = bytes_q;
  assign write_data_o = bytes_q;

  // The first cycle takes a byte in, the second compares, and the third decides.
  always_ff @(posedge clk_i) begin
    arrived_q <= {arrived_q[0], valid_i};
    if (valid_i) begin
      bytes_q <= {data_i, bytes_q[$bits(bytes_q)-1:8]};
      crc_q <= crc_step(crc_q, data_i);
      count_q <= count_q + 1'b1;
    end
    if (state_q == HUNT) {crc_q, count_q} <= {CRC_AFTER_MAGIC, $bits(count_q)'($bits(MAGIC) / 8)};

    magic_q <= bytes_q[$bits(bytes_q)-1-:$bits(MAGIC)] == MAGIC;
    beat_ends_q <= count_q == '0;
    crc_ends_q <= count_q == $bits(count_q)'(CRC_BYTES);
    crc_right_q <= crc_q == CRC_RESIDUE;
    ours_q <= request.session == session_o;
    next_q <= request.position == head_o;
    room_q <= write_position_o != limit_i;
    restarts_q <= request_q.next_session != '0;
  end

  always_ff @(posedge clk_i) begin
    {header_q, write_o, answer_q, obey_q} <= '0;
    if (header_q) {request_q, write_position_o} <= {request, head_o};
    if (write_o) write_position_o <= write_position_o + 1'b1;

    if (arrived_q[1]) begin
      case (state_q)
        HUNT: if (magic_q) state_q <= HEADER;
        HEADER:
        if (beat_ends_q) begin
          {header_q, obeying_q, storing_q} <= {1'b1, ours_q, ours_q && next_q};
          beats_left_q <= frame_beats_t'(request.beats);
          if (request.beats > 8'(FRAME_BEATS)) state_q <= HUNT;
          else state_q <= frame_beats_t'(request.beats) == '0 ? CRC : BEATS;
        end
        BEATS:
        if (beat_ends_q) begin
          {write_o, storing_q} <= {2{storing_q && room_q}};
          beats_left_q <= beats_left_q - 1'b1;
          if (beats_left_q == frame_beats_t'(1)) state_q <= CRC;
        end
        default:
        if (crc_ends_q) begin
          {answer_q, obey_q} <= {crc_right_q, crc_right_q && obeying_q};
          state_q <= HUNT;
        end
      endcase
    end

    if (rst_i) state_q <= HUNT;
  end

  always_ff @(posedge clk_i) begin
    asked_o   <= answer_q;
    resend_o  <= obey_q && request_q.number[$bits(number_o)];
    restart_o <= obey_q && restarts_q;

    if (obey_q) begin
      number_o <= request_number_t'(request_q.number);
      result_tail_o <= request_q.result_tail;
      if (storing_q) head_o <= write_position_o;
      if (restarts_q) session_o <= request_q.next_session;
    end

    if (rst_i || (obey_q && restarts_q)) {number_o, result_tail_o, head_o} <= '0;
    if (rst_i) session_o <= '0;
  end
endmodule
