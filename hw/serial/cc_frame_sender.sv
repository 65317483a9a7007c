// Sends a reply when asked, after a reset, when results wait, and when the commands' ring has
// gained a quarter of its room.
module cc_frame_sender
  import cc_abi_pkg::*;
  import cc_control_pkg::*;
  import cc_frame_pkg::*;
  import cc_link_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic                   asked_i,
    input logic                   resend_i,
    input session_t               session_i,
    input request_number_t        number_i,
    input position_t              command_head_i,
    input position_t              command_limit_i,
    input logic            [15:0] clock_i,

    input  position_t result_head_i,
    input  position_t result_tail_i,
    output position_t position_o,
    input  beat_t     data_i,

    input  logic       can_send_i,
    output logic       send_o,
    output logic [7:0] send_data_o
);
  typedef enum logic [2:0] {LOOK, SUBTRACT, LIMIT, DECIDE, LOAD, WAIT, SEND} state_e;

  state_e state_q;
  link_reply_t header;
  beat_t bytes_q;
  crc_t crc_q;
  position_t unsent_q;
  frame_beats_t beats_q;
  request_number_t number_q;
  logic [$clog2(BEAT_BYTES)-1:0] bytes_left_q;
  logic [2:0] quarter, told_quarter_q;
  logic asked_q, resend_q, due_q, shift_q, load_header_q, load_beat_q, in_crc_q;

  assign quarter = command_limit_i[$clog2(RING_BEATS)-:3];

  assign header = '{
          magic: 16'(REPLY_MAGIC),
          beats: 8'(beats_q),
          number: 8'(number_q),
          session: session_i,
          position: position_o,
          command_head: command_head_i,
          command_limit: command_limit_i,
          clock: clock_i
      };

  always_ff @(posedge clk_i) begin
    if (shift_q) bytes_q <= load_header_q ? header : load_beat_q ? data_i : bytes_q >> 8;
    send_data_o <= in_crc_q ? ~crc_q[7:0] : bytes_q[7:0];

    // Fed its own lowest byte, a CRC shifts.
    if (send_o) crc_q <= crc_step(crc_q, send_data_o ^ {8{in_crc_q}});
    if (load_header_q) {crc_q, told_quarter_q} <= {CRC_START, quarter};
  end

  always_ff @(posedge clk_i) begin
    {send_o, shift_q, load_header_q, load_beat_q} <= '0;
    unsent_q <= result_head_i - position_o;
    if (load_beat_q) position_o <= position_o + 1'b1;
    asked_q  <= asked_i || (asked_q && state_q != LOOK);
    resend_q <= resend_i || (resend_q && state_q != LOOK);

    case (state_q)
      // A reply that has a request's number shows all that the request did.
      LOOK: begin
        if (!asked_i) number_q <= number_i;
        if (resend_q) position_o <= result_tail_i;
        due_q <= asked_q || quarter != told_quarter_q;
        {in_crc_q, bytes_left_q} <= {1'b0, $bits(bytes_left_q)'(BEAT_BYTES - 1)};
        state_q <= SUBTRACT;
      end
      SUBTRACT: state_q <= LIMIT;
      LIMIT: begin
        beats_q <= unsent_q >> $bits(beats_q) != '0 ? '1 : frame_beats_t'(unsent_q);
        state_q <= DECIDE;
      end
      DECIDE:
      if (due_q || beats_q != '0) {state_q, shift_q, load_header_q} <= {LOAD, 2'b11};
      else state_q <= LOOK;
      LOAD: state_q <= WAIT;
      WAIT: if (can_send_i) {state_q, send_o} <= {SEND, 1'b1};
      default: begin
        {state_q, shift_q} <= {LOAD, 1'b1};
        bytes_left_q <= bytes_left_q - 1'b1;
        if (bytes_left_q == '0) begin
          if (in_crc_q) state_q <= LOOK;
          else if (beats_q != '0) {load_beat_q, beats_q} <= {1'b1, beats_q - 1'b1};
          else {in_crc_q, bytes_left_q} <= {1'b1, $bits(bytes_left_q)'(CRC_BYTES - 1)};
        end
      end
    endcase

    if (rst_i) {state_q, asked_q} <= {LOOK, 1'b1};
    if (rst_i) {resend_q, number_q, position_o} <= '0;
  end

  if (FRAME_BEATS != 2 ** $bits(beats_q) - 1) begin : g_check
    $error("a frame's most beats must be one less than a power of two");
  end
endmodule
