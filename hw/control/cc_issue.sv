// Gives out the one issue slot of each cycle. In falling priority: the multiplier's work, the
// services, the contexts' other work, and wiping, which so never delays a job that is running.
module cc_issue
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
#(
    parameter int SERVICES = 1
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
    input  paths_t     multiplier_ready_i,
    input  logic       result_claimed_i,
    input  logic       divider_ready_i,
    output logic       multiply_o,
    output operation_t product_o,           // `operation_o` if it multiplies, but sooner
    output logic       divide_o,
    output operation_t operation_o
);
  contexts_t products, others, divisions, product_grant, other_grant;
  logic taken;

  always_comb begin
    multiplier_wanted_o = '0;
    for (int i = 0; i < CONTEXTS; i++) begin
      multiplier_wanted_o |= request_i[i].multiplier;
      products[i] = |(request_i[i].multiplier & multiplier_ready_i);
      divisions[i] = request_i[i].divider;
      others[i] = request_i[i].alu || (request_i[i].divider && divider_ready_i);
    end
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

  assign multiply_o = |products;
  assign divide_o   = |(issue_o & divisions);

  always_comb begin
    taken = multiply_o || result_claimed_i;
    for (int i = 0; i < SERVICES; i++) begin
      served_o[i] = service_i[i].valid && !taken;
      taken |= service_i[i].valid;
    end
    issue_o = product_grant | (taken ? '0 : other_grant);
    wipe_served_o = wipe_i.valid && !taken && others == '0;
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
