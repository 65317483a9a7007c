// What the bits from t^m up are worth in a named field: high * (M - t^m). Wiring and XORs.
module cc_named_fold
  import cc_config_pkg::*;
#(
    parameter int FIELD = 0,
    parameter int IN_BITS = 1,
    parameter int OUT_BITS = 1
) (
    input  logic [ IN_BITS-1:0] high_i,
    output logic [OUT_BITS-1:0] folded_o
);
  localparam int DEGREE = NAMED_DEGREE[FIELD];
  localparam logic [WIDTH-1:0] POLYNOMIAL = NAMED_POLYNOMIAL[FIELD];
  localparam int TERMS = $countones(POLYNOMIAL) - 1;

  function automatic int exponent(int term);
    int seen = 0;
    for (int i = 0; i < DEGREE; i++) begin
      seen += int'(POLYNOMIAL[i]);
      if (seen > term) return i;
    end
    return DEGREE;
  endfunction

  if (2 * exponent(TERMS - 1) > DEGREE || exponent(TERMS - 1) + cc_abi_pkg::DIGIT_BITS > DEGREE)
  begin : g_check
    $error("a named field's second term must be a digit below its degree, and at most half of it");
  end

  logic [OUT_BITS-1:0] shifted[TERMS];

  for (genvar term = 0; term < TERMS; term++) begin : g_term
    localparam int EXPONENT = exponent(term);
    assign shifted[term] = OUT_BITS'(high_i) << EXPONENT;
  end

  always_comb begin
    folded_o = '0;
    for (int term = 0; term < TERMS; term++) folded_o ^= shifted[term];
  end
endmodule
