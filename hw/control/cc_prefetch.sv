// Fetches ahead of one context. It assumes that no branch is taken and that a loop goes round
// again, so a loop's rounds cost no cycles.
module cc_prefetch
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
(
    input logic clk_i,

    input logic          flush_i,   // and go on from `resume_i`
    input code_address_t resume_i,
    input loop_t         loop_i,    // changes only with a flush

    output logic     request_o,
    output fetch_t   fetch_o,
    input  logic     grant_i,
    input  logic     fetched_valid_i,
    input  fetched_t fetched_i,

    output logic     head_valid_o,
    output fetched_t head_o,
    input  logic     pop_i
);
  localparam int DEPTH_BITS = 3;

  // One spare bit tells a full queue from an empty one.
  typedef logic [DEPTH_BITS:0] pointer_t;

  fetched_t queue[1 << DEPTH_BITS], oldest;
  pointer_t requested_q, written_q, read_q, outstanding;
  code_address_t address_q;
  logic room_q, load_head;

  assign outstanding = requested_q - read_q;
  assign request_o = room_q;
  assign fetch_o = '{address: address_q, closes_loop: loop_i.active && address_q == loop_i.last};
  assign oldest = queue[read_q[DEPTH_BITS-1:0]];
  assign load_head = pop_i || !head_valid_o;

  always_ff @(posedge clk_i) begin
    // `room_q` is a cycle late, so it keeps one place spare.
    room_q <= !flush_i && outstanding < pointer_t'((1 << DEPTH_BITS) - 1);
    if (grant_i) begin
      address_q   <= fetch_o.closes_loop ? loop_i.first : address_q + 1'b1;
      requested_q <= requested_q + 1'b1;
    end

    if (fetched_valid_i) begin
      queue[written_q[DEPTH_BITS-1:0]] <= fetched_i;
      written_q <= written_q + 1'b1;
    end

    if (load_head) begin
      head_o <= oldest;
      head_valid_o <= read_q != written_q;
      if (read_q != written_q) read_q <= read_q + 1'b1;
    end

    if (flush_i) begin
      address_q <= resume_i;
      {requested_q, written_q, read_q} <= '0;
      head_valid_o <= 1'b0;
    end
  end
endmodule
