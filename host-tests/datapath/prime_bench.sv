// The integer product in every shape, and the prime adder, against the simulator's own arithmetic.
module prime_bench
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
;
  localparam int CYCLES = 20_000, HISTORY = 4, ADDER_STAGES = 2, MODULUS_CYCLES = 16;

  typedef logic [WIDTH+DIGIT_BITS-1:0] product_t;

  logic clk = 1'b0, subtracts, will_subtract;
  int cycle = 0;
  word_t a, b, modulus, sum;
  product_t [HISTORY:1] products;
  word_t [ADDER_STAGES:1] sums;

  // Long runs of ones and zeros, which end at a DSP block's edge more often than not.
  function automatic word_t carry_prone();
    word_t value = '0;
    for (int at = 0; at < WIDTH; at += $urandom % 4 == 0 ? 1 + $urandom % 16 : 16) begin
      if ($urandom % 4 == 0) value ^= {WIDTH{1'b1}} << at;
    end
    return $urandom % 2 == 0 ? value : ~value;
  endfunction

  function automatic word_t modular_sum();
    logic [WIDTH:0] total = {1'b0, a} + {1'b0, b};
    if (subtracts) return a < b ? a - b + modulus : a - b;
    return word_t'(total >= {1'b0, modulus} ? total - {1'b0, modulus} : total);
  endfunction

  initial begin
    repeat (2 * CYCLES) #1 clk = !clk;
    $display("checked %0d cycles", cycle);
    $finish;
  end

  always_ff @(posedge clk) begin
    cycle <= cycle + 1;
    {a, b, subtracts, will_subtract} <= {carry_prone(), carry_prone(), will_subtract, 1'($urandom)};
    // A sum that is the modulus, or just misses it, carries through both chains.
    if (cycle % 3 == 0) {a, b} <= {a, modulus - a - word_t'(a[0])};
    if (cycle % MODULUS_CYCLES == 0) modulus <= b;

    products <= {products[HISTORY-1:1], product_t'(digit_t'(a)) * product_t'(b)};
    sums <= {sums[1], modular_sum()};
  end

  for (genvar shape = 0; shape < 9; shape++) begin : g_shape
    localparam int STAGES = 2 + shape % 3;
    localparam int TILE_BITS = shape < 3 ? 18 : shape < 6 ? 24 : 26;

    slice_t slices[DIGITS+1];
    product_t total;

    cc_integer_product #(
        .TILE_BITS(TILE_BITS),
        .STAGES(STAGES)
    ) u_product (
        .clk_i(clk),
        .digit_i(digit_t'(a)),
        .word_i(b),
        .product_o(slices)
    );

    always_comb begin
      total = '0;
      for (int i = 0; i <= DIGITS; i++) total += product_t'(slices[i]) << DIGIT_BITS * i;
    end

    always_ff @(posedge clk) if (cycle > HISTORY) product_is_right : assert (total == products[STAGES]);
  end

  cc_prime_adder u_adder (
      .clk_i(clk),
      .owner_i('0),
      .is_limb_i(1'b0),
      .takes_carry_i(1'b0),
      .valid_i(1'b1),
      .subtracts_i(will_subtract),
      .finishes_product_i(1'b0),
      .a_i(a),
      .b_i(b),
      .product_i('0),
      .load_modulus_i(cycle % MODULUS_CYCLES == 0),
      .constant_owner_i('0),
      .result_o(sum)
  );

  // A new modulus takes two cycles to reach the adder.
  always_ff @(posedge clk) begin
    if (cycle % MODULUS_CYCLES > 1 + ADDER_STAGES) sum_is_right : assert (sum == sums[ADDER_STAGES]);
  end
endmodule
