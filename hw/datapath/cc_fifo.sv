// A short queue in distributed RAM. What is pushed is at the head a cycle later at the soonest.
module cc_fifo #(
    parameter int BITS  = 1,
    parameter int DEPTH = 2
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic            push_i,
    input  logic [BITS-1:0] data_i,
    input  logic            pop_i,
    output logic            valid_o,
    output logic [BITS-1:0] head_o
);
  localparam int ADDRESS_BITS = $clog2(DEPTH);

  (* ram_style = "distributed" *) logic [BITS-1:0] memory[1 << ADDRESS_BITS];

  // One spare bit tells a full queue from an empty one.
  logic [ADDRESS_BITS:0] written_q, read_q;

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      memory[written_q[ADDRESS_BITS-1:0]] <= data_i;
      written_q <= written_q + 1'b1;
    end
    if (pop_i) read_q <= read_q + 1'b1;
    if (rst_i) {written_q, read_q} <= '0;
  end

  assign valid_o = written_q != read_q;
  assign head_o  = memory[read_q[ADDRESS_BITS-1:0]];
endmodule
