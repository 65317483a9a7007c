module cc_arbiter_checks #(
    parameter int N = 1
) (
    input logic         clk_i,
    input logic         rst_i,
    input logic [N-1:0] request_i,
    input logic [N-1:0] grant_o,
    input logic [N-1:0] served_i
);
  // Those that have been served since `N - 1` last was. That one starts with the lowest priority.
  logic [N-1:0] passed_q;

  always_ff @(posedge clk_i) begin
    passed_q <= rst_i || served_i[N-1] ? '0 : passed_q | served_i;

    if (!rst_i) begin
      serves_one_at_a_time : assert ($onehot0(served_i));
      grants_one_request :
      assert ($onehot0(grant_o) && (grant_o & ~request_i) == '0 && |grant_o == |request_i);
      nobody_overtakes_twice : assert (!request_i[N-1] || (grant_o & passed_q) == '0);

      the_last_in_line_wins : cover (grant_o[N-1] && &request_i);
    end
  end
endmodule

bind cc_arbiter cc_arbiter_checks #(.N(N)) u_checks (.*);
