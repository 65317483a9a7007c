// Multiplies by the constant PLUS - MINUS, modulo 2^OUT_BITS, with an adder for each one in them.
// Synthesis drops the adders of terms that do not overlap.
module cc_sparse_product
  import cc_abi_pkg::*;
#(
    parameter int IN_BITS = 1,
    parameter int OUT_BITS = 1,
    parameter prime_terms_t PLUS = '0,
    parameter prime_terms_t MINUS = '0
) (
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [ IN_BITS-1:0] factor_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [OUT_BITS-1:0] product_o
);
  localparam int ADDED = $countones(PLUS);
  localparam int TERMS = ADDED + $countones(MINUS);

  // The place of a given one, counting from the lowest.
  function automatic int exponent(prime_terms_t terms, int term);
    int seen = 0;
    for (int i = 0; i < $bits(terms); i++) begin
      seen += int'(terms[i]);
      if (seen > term) return i;
    end
    return 0;
  endfunction

  for (genvar term = 0; term <= TERMS; term++) begin : g_term
    logic [OUT_BITS-1:0] sum;

    if (term == 0) begin : g_none
      assign sum = '0;
    end else begin : g_next
      localparam int LSB = term <= ADDED ? exponent(PLUS, term - 1) :
          exponent(MINUS, term - 1 - ADDED);
      localparam int BITS = OUT_BITS - LSB;

      logic [BITS-1:0] earlier;

      assign earlier = g_term[term-1].sum[LSB+:BITS];
      always_comb begin
        sum = g_term[term-1].sum;
        sum[LSB+:BITS] = term <= ADDED ? earlier + BITS'(factor_i) : earlier - BITS'(factor_i);
      end
    end
  end

  assign product_o = g_term[TERMS].sum;
endmodule
