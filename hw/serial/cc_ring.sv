// Holds a stretch of a stream. A slot is wiped before it counts as room again, and a reset leaves
// no room, so it wipes them all.
module cc_ring
  import cc_control_pkg::*;
  import cc_frame_pkg::*;
  import cc_link_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic      write_i,
    input  position_t write_position_i,
    input  beat_t     write_data_i,
    output position_t limit_o,           // the first position that must not be written

    /* verilator lint_off UNUSEDSIGNAL */
    input  position_t read_position_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output beat_t     read_data_o,      // two cycles later
    input  position_t tail_i            // the first position that is still needed
);
  typedef logic [$clog2(RING_BEATS)-1:0] slot_t;

  position_t goal_q;
  slot_t slot_q;
  beat_t data_q, read_data;
  logic wipe_q, write_q;

  always_ff @(posedge clk_i) begin
    goal_q <= tail_i + position_t'(RING_BEATS);
    wipe_q <= !wipe_q && limit_o != goal_q;
    if (wipe_q && !write_i) limit_o <= limit_o + 1'b1;
    if (rst_i) {wipe_q, limit_o} <= '0;

    write_q <= write_i || wipe_q;
    slot_q <= slot_t'(write_i ? write_position_i : limit_o);
    data_q <= write_i ? write_data_i : '0;
    read_data_o <= read_data;
  end

  cc_ram #(
      .BITS($bits(beat_t)),
      .ADDRESS_BITS($bits(slot_t))
  ) u_ram (
      .clk_i,
      .write_i(write_q),
      .write_address_i(slot_q),
      .write_data_i(data_q),
      .read_i(1'b1),
      .read_address_i(slot_t'(read_position_i)),
      .read_data_o(read_data)
  );
endmodule
