// Grants the request that was served least recently, so that none starves.
module cc_arbiter #(
    parameter int N = 1
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic [N-1:0] request_i,
    output logic [N-1:0] grant_o,
    input  logic [N-1:0] served_i
);
  // Bit j of row i: j goes before i.
  logic [N-1:0][N-1:0] yields;

  for (genvar i = 0; i < N; i++) begin : g_row
    assign yields[i][i] = 1'b0;
    assign grant_o[i] = request_i[i] && !(|(request_i & yields[i]));

    for (genvar j = 0; j < i; j++) begin : g_pair
      logic lower_first_q;

      always_ff @(posedge clk_i) begin
        lower_first_q <= rst_i || served_i[i] || (lower_first_q && !served_i[j]);
      end
      assign yields[i][j] = lower_first_q;
      assign yields[j][i] = !lower_first_q;
    end
  end

  if (N == 1) begin : g_alone
    logic unused;
    assign unused = ^{clk_i, rst_i, served_i};
  end
endmodule
