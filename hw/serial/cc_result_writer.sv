// Puts results into their ring. A repeated job's results are folded into a signature instead, as
// the line could not carry them all.
module cc_result_writer
  import cc_abi_pkg::*;
  import cc_control_pkg::*;
  import cc_frame_pkg::*;
  import cc_link_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic  valid_i,
    output logic  ready_o,
    input  beat_t data_i,
    input  logic  last_i,

    input  logic repeating_i,
    input  logic sign_i,
    output logic signed_o,

    output logic      write_o,
    output position_t head_o,
    output beat_t     data_o,
    input  position_t limit_i
);
  localparam result_header_t CYCLES = '{cycles: '1, default: '0};

  beat_t signature_q;
  logic moving, header_next_q, header_q, fold_q, keep_q, sign_q;

  assign moving = ready_o && (valid_i || sign_q);

  always_ff @(posedge clk_i) begin
    {keep_q, sign_q} <= {repeating_i, sign_i};
    ready_o <= !moving && !write_o && head_o != limit_i;
    write_o <= moving && (sign_q || !keep_q);
    fold_q <= moving;
    signed_o <= moving && sign_q;
    data_o <= sign_q ? signature_q : data_i;
    if (write_o) head_o <= head_o + 1'b1;

    header_q <= header_next_q;
    if (valid_i && ready_o) header_next_q <= last_i;

    if (!keep_q) signature_q <= '0;
    else if (fold_q)
      signature_q <= (signature_q << 1) ^ (data_o & ~(header_q ? CYCLES : '0)) ^
          (signature_q[$bits(beat_t)-1] ? beat_t'(SIGNATURE_TAPS) : '0);

    if (rst_i) {ready_o, write_o, head_o} <= '0;
    if (rst_i) header_next_q <= 1'b1;
  end
endmodule
