// Adds or subtracts modulo p: it forms the sum, and the sum corrected by p, and takes the one that
// is in range. Each carry chain is cut in two, and the upper part runs a cycle behind.
module cc_prime_adder
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,

    // Stage 2.
    input logic       valid_i,
    input logic       subtracts_i,
    input logic       finishes_product_i,  // else it takes the buses
    input context_t   owner_i,
    input word_t      a_i,
    input word_t      b_i,
    input unreduced_t product_i,
    input logic       load_modulus_i,      // from bus B
    input context_t   constant_owner_i,

    output word_t result_o  // stage 4; zero but for a valid operation
);
  // The lower part has a multiplexer and two chains in a row, which cost some 96 bits of carry.
  localparam int LOW = (WIDTH - 96) / 2;
  localparam int HIGH = WIDTH + 1 - LOW;

  typedef struct packed {
    logic [HIGH-1:0] high;
    logic [LOW-1:0]  low;
  } parts_t;

  (* ram_style = "distributed" *) word_t moduli[1 << $bits(context_t)];

  always_ff @(posedge clk_i) if (load_modulus_i) moduli[constant_owner_i] <= b_i;

  // Stage 2. A subtraction adds the complement and one.
  parts_t x, y, correction;
  logic [LOW:0] sum_low, sum_low_q, corrected_low_q;
  logic [HIGH-1:0] x_high_q, y_high_q, parities_q, majorities_q;
  logic valid_q, subtracts_q;

  assign x = finishes_product_i ? product_i.digits : {1'b0, a_i};
  assign y = finishes_product_i ? {1'b0, product_i.carries} :
      subtracts_i ? ~{1'b0, b_i} : {1'b0, b_i};
  assign correction = subtracts_i ? {1'b0, moduli[owner_i]} : ~{1'b0, moduli[owner_i]};

  cc_carry_chain #(
      .BITS(LOW)
  ) u_sum_low (
      .x_i(x.low),
      .y_i(y.low),
      .carry_i(subtracts_i),
      .sum_o(sum_low)
  );

  logic [LOW:0] corrected_low;

  cc_carry_chain #(
      .BITS(LOW)
  ) u_corrected_low (
      .x_i(sum_low[LOW-1:0]),
      .y_i(correction.low),
      .carry_i(!subtracts_i),
      .sum_o(corrected_low)
  );

  always_ff @(posedge clk_i) begin
    {sum_low_q, corrected_low_q} <= {sum_low, corrected_low};
    {x_high_q, y_high_q} <= {x.high, y.high};
    {valid_q, subtracts_q} <= {valid_i, subtracts_i};

    // Three terms become two, so that the upper part's chains run side by side.
    parities_q <= x.high ^ y.high ^ correction.high;
    majorities_q <= (x.high & y.high) | (correction.high & (x.high | y.high));
  end

  // Stage 3.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [HIGH:0] sum_high;
  logic [HIGH+1:0] corrected_high;
  /* verilator lint_on UNUSEDSIGNAL */
  word_t sum_q, corrected_q;
  logic corrects, take_sum_q, take_corrected_q;

  cc_carry_chain #(
      .BITS(HIGH)
  ) u_sum_high (
      .x_i(x_high_q),
      .y_i(y_high_q),
      .carry_i(sum_low_q[LOW]),
      .sum_o(sum_high)
  );

  cc_carry_chain #(
      .BITS(HIGH + 1)
  ) u_corrected_high (
      .x_i({1'b0, parities_q}),
      .y_i({majorities_q, sum_low_q[LOW]}),
      .carry_i(corrected_low_q[LOW]),
      .sum_o(corrected_high)
  );

  // A difference is negative, or a sum is p or more.
  assign corrects = subtracts_q ? sum_high[HIGH-1] : corrected_high[HIGH];

  always_ff @(posedge clk_i) begin
    sum_q <= {sum_high[HIGH-2:0], sum_low_q[LOW-1:0]};
    corrected_q <= {corrected_high[HIGH-2:0], corrected_low_q[LOW-1:0]};
    take_sum_q <= valid_q && !corrects;
    take_corrected_q <= valid_q && corrects;
  end

  assign result_o = (take_sum_q ? sum_q : '0) | (take_corrected_q ? corrected_q : '0);
endmodule
