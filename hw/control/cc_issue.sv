// Gives out the one issue slot of each cycle. In falling priority: the multipliers' work, the
// services, the contexts' other work, and wiping, which so never delays a job that is running.
module cc_issue
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
#(
    parameter int SERVICES = 1,
    // How long the units may keep the ALU, the services or the lane waiting, as a power of two.
    parameter int PATIENCE_BITS = 4
) (
    input logic clk_i,
    input logic rst_i,

    input  request_t   request_i  [CONTEXTS],
    input  operation_t operation_i[CONTEXTS],
    output contexts_t  issue_o,

    input  service_t                service_i[SERVICES],  // the first goes first
    output logic     [SERVICES-1:0] served_o,
    input  service_t                wipe_i,
    output logic                    wipe_served_o,

    output paths_t     multiplier_wanted_o,
    output logic       starved_o,           // the multipliers must leave a gap
    input  units_t     ready_i,
    output logic       multiply_o,
    output logic       multiply_prime_o,
    output operation_t product_o,           // `operation_o` if it multiplies, but sooner
    output logic       divide_o,
    output operation_t operation_o
);
  contexts_t binary_products, prime_products, products, others, divisions;
  contexts_t product_grant, other_grant;
  logic [PATIENCE_BITS:0] alu_waited_q, lane_waited_q;
  logic multiplies, taken, alu_starved, lane_starved, lane_ready;

  // Products go first and their results take slots too, so they could leave none for good.
  always_ff @(posedge clk_i) begin
    if (rst_i || (ready_i.alu && !multiplies)) alu_waited_q <= '0;
    else if (!alu_starved) alu_waited_q <= alu_waited_q + 1'b1;

    if (rst_i || (lane_ready && !multiplies)) lane_waited_q <= '0;
    else if (!lane_starved) lane_waited_q <= lane_waited_q + 1'b1;
  end

  assign alu_starved = alu_waited_q[PATIENCE_BITS];
  assign lane_starved = HAS_PRIME && lane_waited_q[PATIENCE_BITS];
  assign lane_ready = ready_i.lane && !alu_starved;
  assign starved_o = alu_starved || lane_starved;

  always_comb begin
    multiplier_wanted_o = '0;
    for (int i = 0; i < CONTEXTS; i++) begin
      multiplier_wanted_o |= request_i[i].multiplier;
      binary_products[i] = |(request_i[i].multiplier & ready_i.multiplier);
      prime_products[i] = request_i[i].prime_multiplier && ready_i.prime_multiplier;
      divisions[i] = request_i[i].divider;
      others[i] = (ready_i.alu && (request_i[i].alu || (divisions[i] && ready_i.divider))) ||
          (request_i[i].lane && lane_ready);
    end
    products = binary_products | prime_products;
  end

  // Two arbiters side by side are faster than one behind a choice; they keep the same order.
  cc_arbiter #(
      .N(CONTEXTS)
  ) u_products (
      .clk_i,
      .rst_i,
      .request_i(products),
      .grant_o  (product_grant),
      .served_i (issue_o)
  );

  cc_arbiter #(
      .N(CONTEXTS)
  ) u_others (
      .clk_i,
      .rst_i,
      .request_i(others),
      .grant_o  (other_grant),
      .served_i (issue_o)
  );

  assign multiplies = |products;
  assign multiply_o = HAS_PRIME ? |(product_grant & binary_products) : multiplies;
  assign multiply_prime_o = |(product_grant & prime_products);
  assign divide_o = |(issue_o & divisions);

  always_comb begin
    taken = multiplies;
    for (int i = 0; i < SERVICES; i++) begin
      served_o[i] = service_i[i].valid && ready_i.alu && !taken;
      taken |= service_i[i].valid && ready_i.alu;
    end
    issue_o = product_grant | (taken ? '0 : other_grant);
    wipe_served_o = wipe_i.valid && ready_i.alu && !taken && others == '0;
  end

  always_comb begin
    operation_o = wipe_served_o ? wipe_i.operation : '0;
    for (int i = 0; i < SERVICES; i++) operation_o |= served_o[i] ? service_i[i].operation : '0;
    product_o = '0;
    for (int i = 0; i < CONTEXTS; i++) begin
      operation_o |= issue_o[i] ? operation_i[i] : '0;
      product_o |= product_grant[i] ? operation_i[i] : '0;
    end
  end
endmodule
