// Merges streams of records into one, a whole record at a time.
module cc_collect
  import cc_control_pkg::*;
#(
    parameter int N = 1
) (
    input logic clk_i,
    input logic rst_i,

    input  logic  [N-1:0] valid_i,
    output logic  [N-1:0] ready_o,
    input  beat_t         data_i [N],
    input  logic  [N-1:0] last_i,

    output logic  valid_o,
    input  logic  ready_i,
    output beat_t data_o,
    output logic  last_o,

    output logic [N-1:0] header_o  // pulses when `data_o` first holds a header from that source
);
  logic [N-1:0] chosen, source_q;
  logic first_q, accept;
  beat_t data;

  cc_arbiter #(
      .N(N)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .request_i(valid_i),
      .grant_o  (chosen),
      .served_i (source_q)
  );

  // A beat every second cycle is plenty, and keeps `ready_i` away from the engines.
  assign ready_o = valid_o ? '0 : source_q;
  assign accept  = |(valid_i & ready_o);

  always_comb begin
    data = '0;
    for (int i = 0; i < N; i++) data |= source_q[i] ? data_i[i] : '0;
  end

  always_ff @(posedge clk_i) begin
    valid_o  <= valid_o ? !ready_i : accept;
    header_o <= accept && first_q ? source_q : '0;
    if (!valid_o) {data_o, last_o} <= {data, |(last_i & source_q)};

    if (source_q == '0) {source_q, first_q} <= {chosen, 1'b1};
    else if (accept) {source_q, first_q} <= {source_q & ~last_i, 1'b0};

    if (rst_i) {valid_o, source_q} <= '0;
  end
endmodule
