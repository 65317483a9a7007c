// Holds the digit and the word of each pass. The low digits of one sweep's product are the digits
// of the next sweep. They come back just in time for it, so a generic product has no gap.
module cc_prime_operands
  import cc_abi_pkg::*;
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input prime_pass_t early_pass_i,      // stage 1
    input prime_pass_t returning_pass_i,  // stage 5
    /* verilator lint_on UNUSEDSIGNAL */

    // Stage 2: the factors, or a field constant on bus B.
    input word_t    a_i,
    input word_t    b_i,
    input logic     load_modulus_i,
    input logic     load_quotient_i,
    input context_t constant_owner_i,

    input digit_t low_digit_i,  // stage 6

    // Stage 3.
    output digit_t digit_o,
    output word_t  word_o
);
  // The cycles that a digit takes to come back.
  localparam int LOOP = 4;

  if (PRIME_DIGITS_MIN < LOOP) begin : g_check
    $error("a sweep must last until its first low digit is back");
  end

  (* ram_style = "distributed" *) word_t constants[2 << $bits(context_t)];
  logic [$bits(context_t):0] address_q;
  logic from_buses_q, load_word_q;
  logic [DIGITS-LOOP:0] insert_q;
  digit_t [DIGITS-1:0] queue_q;

  always_ff @(posedge clk_i) begin
    if (load_modulus_i || load_quotient_i) constants[{load_quotient_i, constant_owner_i}] <= b_i;

    address_q <= {early_pass_i.sweep == SWEEP_QUOTIENT, early_pass_i.destination.owner};
    from_buses_q <= early_pass_i.first && early_pass_i.sweep == SWEEP_FACTORS;
    load_word_q <= early_pass_i.first;
    for (int i = 0; i <= DIGITS - LOOP; i++) begin
      insert_q[i] <= returning_pass_i.busy && returning_pass_i.named == '0 &&
          returning_pass_i.sweep != SWEEP_MODULUS &&
          int'(returning_pass_i.top_digit) == i + LOOP - 1;
    end

    if (load_word_q) word_o <= from_buses_q ? b_i : constants[address_q];
    queue_q <= from_buses_q ? a_i : queue_q >> DIGIT_BITS;
    for (int i = 0; i <= DIGITS - LOOP; i++) if (insert_q[i]) queue_q[i] <= low_digit_i;
  end

  assign digit_o = queue_q[0];
endmodule
