// Whatever the others do, a context that waits gets a chance within a bounded time. It loses that
// only to a context that is ahead of it in line, and then falls behind it, or to a service, of
// which a job needs only so many. The count stops while it waits for a division. For a product it
// also stops while the multipliers pause, and each pause ends.
module cc_issue_checks
  import cc_datapath_pkg::*;
#(
    parameter int PATIENCE_BITS = 0
) (
    input logic   clk_i,
    input logic   rst_i,
    input units_t request,
    input logic   has_a_chance,
    input logic   divider_is_busy,
    input logic   starved_o
);
`ifdef PATIENCE
  localparam int PATH_PATIENCE = `PATIENCE;
`else
  localparam int PATH_PATIENCE = 128;
`endif

  // The products that are under way must end first.
  localparam int SLOT_CYCLES = (1 << PATIENCE_BITS) + 6 * DIGITS + 8;
  localparam int PRIME_CYCLES = 6 * DIGITS + 8;
  localparam int PATH_CYCLES = PATH_PATIENCE + 9 * DIGITS + 8;

  logic [$clog2(PATH_CYCLES+1)-1:0] waited_q, paused_q;
  logic multiplies;

  assign multiplies = request.prime_multiplier || request.multiplier != '0;

  always_ff @(posedge clk_i) begin
    paused_q <= !rst_i && starved_o ? paused_q + 1'b1 : '0;

    if (rst_i || request == '0 || has_a_chance) waited_q <= '0;
    else if (request.divider && divider_is_busy) waited_q <= '0;
    else if (!multiplies || paused_q == '0) waited_q <= waited_q + 1'b1;

    if (!rst_i) begin
      if (request.alu || request.lane || request.divider)
        no_context_starves_of_slots : assert (int'(waited_q) < SLOT_CYCLES);
      if (request.prime_multiplier)
        no_context_starves_of_prime_products : assert (int'(waited_q) < PRIME_CYCLES);
      if (request.multiplier != '0)
        no_context_starves_of_binary_products : assert (int'(waited_q) < PATH_CYCLES);
      each_pause_ends : assert (int'(paused_q) < SLOT_CYCLES);

      products_pause_for_the_lane : cover (request.lane && starved_o && has_a_chance);
      a_prime_product_waits : cover (request.prime_multiplier && int'(waited_q) > 2);
      a_product_waits_for_its_path :
      cover (request.multiplier != '0 && int'(waited_q) > PATH_PATIENCE);
    end
  end
endmodule

bind cc_issue cc_issue_checks #(
    .PATIENCE_BITS(PATIENCE_BITS)
) u_checks (
    .request(request_i[0]),
    .has_a_chance(products[0] || (others[0] && !multiplies)),
    .divider_is_busy(!ready_i.divider),
    .*
);
