// A ring gives as room only slots that it has wiped, and wipes none that is still needed.
module cc_ring_checks
  import cc_frame_pkg::*;
  import cc_link_pkg::*;
(
    input logic                          clk_i,
    input logic                          rst_i,
    input position_t                     tail_i,
    input position_t                     limit_o,
    input position_t                     goal_q,
    input logic                          write_q,
    input logic [$clog2(RING_BEATS)-1:0] slot_q,
    input logic                          writes_zeros
);
  localparam position_t BEATS = position_t'(RING_BEATS);

  // The results' tail is the host's word. One that goes back, or too far, loses its own data.
  logic orderly_q;
  position_t limit_q, tail_q;

  always_ff @(posedge clk_i) begin
    {limit_q, tail_q} <= {rst_i ? '0 : limit_o, tail_i};
    orderly_q <= rst_i ? tail_i == '0 :
        orderly_q && position_t'(tail_i - tail_q) <= position_t'(limit_o - tail_q);

    if (!rst_i && limit_o != limit_q)
      room_is_wiped :
      assert (limit_o == limit_q + 1'b1 && write_q && writes_zeros &&
              slot_q == $bits(slot_q)'(limit_q));
    if (!rst_i && orderly_q)
      needed_beats_are_kept :
      assert (position_t'(limit_o - tail_q) <= BEATS && goal_q == tail_q + BEATS);

    if (!rst_i) room_follows_the_tail : cover (orderly_q && tail_q != '0 && limit_o != limit_q);
  end
endmodule

bind cc_ring cc_ring_checks u_checks (.writes_zeros(data_q == '0), .*);
