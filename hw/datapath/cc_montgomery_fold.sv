// What a sum's lowest digit t is worth once the sum has moved down a digit, modulo a named prime:
// (t + q p) / 2^64, where q makes the division exact.
module cc_montgomery_fold
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
#(
    parameter int PRIME = 0
) (
    input  digit_t digit_i,
    output word_t  folded_o
);
  localparam prime_terms_t PLUS = NAMED_PRIME_PLUS[PRIME];
  localparam prime_terms_t MINUS = NAMED_PRIME_MINUS[PRIME];

  // The prime's low digit is LOW - 1, and LOW squared is zero there, so -1 / p is 1 + LOW.
  localparam digit_t LOW = digit_t'(PLUS);

  if (digit_t'(MINUS) != 1 || digit_t'(LOW * LOW) != 0) begin : g_check
    $error("a named prime with Montgomery's reduction must be -1 modulo 2^32");
  end

  digit_t quotient;
  word_t  upper;

  cc_sparse_product #(
      .IN_BITS(DIGIT_BITS),
      .OUT_BITS(WIDTH),
      .PLUS(PLUS >> DIGIT_BITS),
      .MINUS(MINUS >> DIGIT_BITS)
  ) u_upper (
      .factor_i (quotient),
      .product_o(upper)
  );

  if (LOW == 0) begin : g_minus_one
    assign quotient = digit_i;
    assign folded_o = upper;
  end else begin : g_other
    /* verilator lint_off UNUSEDSIGNAL */
    logic [2*DIGIT_BITS-1:0] lower;
    /* verilator lint_on UNUSEDSIGNAL */
    digit_t carry;

    cc_sparse_product #(
        .IN_BITS(DIGIT_BITS),
        .OUT_BITS(DIGIT_BITS),
        .PLUS(prime_terms_t'(LOW) + 1)
    ) u_quotient (
        .factor_i (digit_i),
        .product_o(quotient)
    );

    cc_sparse_product #(
        .IN_BITS(DIGIT_BITS),
        .OUT_BITS(2 * DIGIT_BITS),
        .PLUS(prime_terms_t'(LOW)),
        .MINUS(1)
    ) u_lower (
        .factor_i (quotient),
        .product_o(lower)
    );

    // The low digit of `lower` is -t, so adding t carries unless t is zero.
    assign carry = lower[DIGIT_BITS+:DIGIT_BITS] + digit_t'(digit_i != '0);
    assign folded_o = upper + word_t'(carry);
  end
endmodule
