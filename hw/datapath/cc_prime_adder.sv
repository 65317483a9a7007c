// Adds or subtracts modulo p: it forms the sum, and the sum less p, and takes the one that is in
// range. A difference is the complement of ~a + b, so there too the correction subtracts p.
// For limbs p is zero, and each context's carry stays here from one sum to the next.
// Each sum is cut in two, and the upper part runs a cycle behind.
module cc_prime_adder
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,

    // Stage 1.
    input logic     valid_i,
    input logic     subtracts_i,
    input logic     finishes_product_i,  // else it takes the buses
    input context_t owner_i,
    input logic     is_limb_i,
    input logic     takes_carry_i,

    // Stage 2.
    input word_t      a_i,
    input word_t      b_i,
    input unreduced_t product_i,
    input logic       load_modulus_i,      // from bus B
    input context_t   constant_owner_i,

    output word_t result_o  // stage 4; zero but for a valid operation
);
  // The lower part has a bus, a multiplexer and a second chain, so it must be short.
  localparam int LOW = WIDTH / 6;
  localparam int HIGH = WIDTH + 1 - LOW;

  typedef struct packed {
    logic [HIGH-1:0] high;
    logic [LOW-1:0]  low;
  } parts_t;

  (* ram_style = "distributed" *) word_t moduli[1 << $bits(context_t)];
  word_t modulus_q;

  always_ff @(posedge clk_i) begin
    if (load_modulus_i) moduli[constant_owner_i] <= b_i;
    modulus_q <= is_limb_i ? '0 : moduli[owner_i];
  end

  // Two bits choose among four sources, so that each bit of a term takes one LUT. An idle adder
  // gets zeros, and so does not follow the buses.
  typedef enum logic [1:0] {NOTHING, SUM, PRODUCT, DIFFERENCE} source_e;

  logic [1:0] source_q;

  always_ff @(posedge clk_i) begin
    source_q <= !valid_i ? NOTHING : finishes_product_i ? PRODUCT : subtracts_i ? DIFFERENCE : SUM;
  end

  // A context's next sum may be two stages behind, and then takes the carry from `carry_q`.
  logic [(1<<$bits(context_t))-1:0] carries_q;
  context_t [3:2] owner_q;
  logic [4:2] is_limb_q;
  logic sets_carry_q, forwards_q, stored_q, carry, carry_q;

  always_ff @(posedge clk_i) begin
    owner_q <= {owner_q[2], owner_i};
    is_limb_q <= {is_limb_q[3:2], is_limb_i};
    sets_carry_q <= is_limb_q[2] && source_q != PRODUCT;
    forwards_q <= takes_carry_i && sets_carry_q && owner_q[3] == owner_i;
    stored_q <= takes_carry_i && carries_q[owner_i];
    carry_q <= carry;
    if (sets_carry_q) carries_q[owner_q[3]] <= carry;
  end

  // Stage 2. The top bit of `corrected_low_q` is a borrow.
  parts_t x, y, modulus;
  logic [LOW:0] sum_low, sum_low_q, corrected_low_q;
  logic [HIGH-1:0] x_high_q, y_high_q, parities_q, majorities_q;
  logic idle_q, subtracts_q;

  assign x = source_q[0] ? {1'b0, source_q[1] ? ~a_i : a_i} : source_q[1] ? product_i.digits : '0;
  assign y = {1'b0, source_q[0] ? b_i : source_q[1] ? product_i.carries : '0};
  assign modulus = {1'b0, modulus_q};

  cc_carry_chain #(
      .BITS(LOW)
  ) u_sum_low (
      .x_i(x.low),
      .y_i(y.low),
      .carry_i(forwards_q ? carry_q : stored_q),
      .sum_o(sum_low)
  );

  always_ff @(posedge clk_i) begin
    sum_low_q <= sum_low;
    corrected_low_q <= {1'b0, sum_low[LOW-1:0]} - {1'b0, modulus.low};
    {x_high_q, y_high_q} <= {x.high, y.high};
    {idle_q, subtracts_q} <= {source_q == NOTHING, source_q == DIFFERENCE};

    // Three terms become two, so that the upper part's chains run side by side.
    parities_q <= x.high ^ y.high ^ ~modulus.high;
    majorities_q <= (x.high & y.high) | (~modulus.high & (x.high | y.high));
  end

  // Stage 3.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [HIGH:0] sum_high;
  logic [HIGH+1:0] corrected_high;
  /* verilator lint_on UNUSEDSIGNAL */
  word_t sum_q, corrected_q;
  logic negative_q, too_large_q, inverts_q;

  cc_carry_select #(
      .BITS(HIGH)
  ) u_sum_high (
      .x_i(x_high_q),
      .y_i(y_high_q),
      .carry_i(sum_low_q[LOW]),
      .sum_o(sum_high)
  );

  cc_carry_select #(
      .BITS(HIGH + 1)
  ) u_corrected_high (
      .x_i({1'b0, parities_q}),
      .y_i({majorities_q, sum_low_q[LOW]}),
      .carry_i(!corrected_low_q[LOW]),
      .sum_o(corrected_high)
  );

  // In a wider register, a difference has that bit inverted too.
  assign carry = sum_high[LIMB_BITS-LOW] ^ (WIDTH > LIMB_BITS && subtracts_q);

  always_ff @(posedge clk_i) begin
    sum_q <= idle_q ? '0 : {sum_high[HIGH-2:0], sum_low_q[LOW-1:0]};
    corrected_q <= idle_q ? '0 : {corrected_high[HIGH-2:0], corrected_low_q[LOW-1:0]};
    {negative_q, too_large_q} <= {sum_high[HIGH-1], corrected_high[HIGH]};
    inverts_q <= subtracts_q;
  end

  // Stage 4.
  word_t chosen;

  assign chosen   = (inverts_q ? negative_q : too_large_q) ? corrected_q : sum_q;
  assign result_o = (inverts_q ? ~chosen : chosen) & (is_limb_q[4] ? low_ones(LIMB_BITS) : '1);
endmodule
