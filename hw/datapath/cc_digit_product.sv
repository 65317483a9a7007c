// The carry-less product of a digit and a word, three cycles later. Each digit-by-digit
// product is two levels of Karatsuba, which makes nine small leaves do the work of sixteen.
module cc_digit_product
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
(
    input  logic                          clk_i,
    input  digit_t                        digit_i,
    input  logic                          load_word_i,  // else the last word is used again
    input  word_t                         word_i,
    output logic   [WIDTH+DIGIT_BITS-1:0] product_o
);
  localparam int HALF = DIGIT_BITS / 2;
  localparam int LEAF = DIGIT_BITS / 4;
  localparam int LEAVES = 9;

  typedef logic [LEAF-1:0] leaf_t;
  typedef logic [HALF-1:0] half_t;
  typedef logic [2*DIGIT_BITS-1:0] double_t;

  // Karatsuba's three factors are the low half, the high half and their sum.
  function automatic leaf_t factor(digit_t digit, int leaf);
    half_t half = (leaf / 3 != 1 ? digit[0+:HALF] : '0) ^ (leaf / 3 != 0 ? digit[HALF+:HALF] : '0);
    return (leaf % 3 != 1 ? half[0+:LEAF] : '0) ^ (leaf % 3 != 0 ? half[LEAF+:LEAF] : '0);
  endfunction

  function automatic half_t leaf_product(leaf_t x, leaf_t y);
    leaf_product = '0;
    for (int i = 0; i < LEAF; i++) leaf_product ^= (half_t'(y) << i) & {HALF{x[i]}};
  endfunction

  function automatic digit_t join_leaves(half_t low, half_t high, half_t both);
    return {high, low} ^ {LEAF'(0), low ^ high ^ both, LEAF'(0)};
  endfunction

  function automatic double_t join_halves(digit_t low, digit_t high, digit_t both);
    return {high, low} ^ {HALF'(0), low ^ high ^ both, HALF'(0)};
  endfunction

  leaf_t x_q[LEAVES];
  double_t columns[DIGITS];

  for (genvar leaf = 0; leaf < LEAVES; leaf++) begin : g_digit_factor
    always_ff @(posedge clk_i) x_q[leaf] <= factor(digit_i, leaf);
  end

  for (genvar column = 0; column < DIGITS; column++) begin : g_column
    half_t  leaves[LEAVES];
    digit_t halves[3];

    for (genvar leaf = 0; leaf < LEAVES; leaf++) begin : g_leaf
      leaf_t y_q;
      half_t product_q;

      always_ff @(posedge clk_i) begin
        if (load_word_i) y_q <= factor(word_i[DIGIT_BITS*column+:DIGIT_BITS], leaf);
        product_q <= leaf_product(x_q[leaf], y_q);
      end
      assign leaves[leaf] = product_q;
    end

    for (genvar half = 0; half < 3; half++) begin : g_half
      assign halves[half] = join_leaves(leaves[3*half], leaves[3*half+1], leaves[3*half+2]);
    end
    assign columns[column] = join_halves(halves[0], halves[1], halves[2]);
  end

  always_ff @(posedge clk_i) begin
    for (int i = 0; i <= DIGITS; i++) begin
      product_o[DIGIT_BITS*i+:DIGIT_BITS] <=
          (i < DIGITS ? columns[i%DIGITS][0+:DIGIT_BITS] : '0) ^
          (i > 0 ? columns[(i+DIGITS-1)%DIGITS][DIGIT_BITS+:DIGIT_BITS] : '0);
    end
  end
endmodule
