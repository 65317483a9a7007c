// Euclid's algorithm from the low end, one step a cycle: the polynomial divsteps of Bernstein
// and Yang, "Fast constant-time gcd computation and modular inversion" (2019).
//
// f * dividend = v * divisor and g * dividend = u * divisor (mod M) hold throughout. Each step
// takes one from the sum of the bounds on the degrees of f and g, and delta is their
// difference. When the sum is zero, f = 1 and v is the quotient.
module cc_divider_steps
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
#(
    localparam int DELTA_BITS = $clog2(WIDTH) + 2
) (
    input  logic                   clk_i,
    input  logic                   load_operands_i,  // the divisor on A, the dividend on B
    input  logic                   load_modulus_i,   // on B, in a later cycle
    input  logic                   step_i,           // from the cycle after that, with no gap
    input  logic                   more_i,           // the next cycle has a step
    input  logic                   clear_i,
    input  logic  [DELTA_BITS-1:0] delta_i,          // with the modulus
    input  word_t                  a_i,
    input  word_t                  b_i,
    output word_t                  quotient_o
);
  word_t f_q, g_q, u_q, v_q, g_d, u_d;
  logic [WIDTH-1:1] modulus_q;
  logic [DELTA_BITS-1:0] delta_q;

  // These steer hundreds of bits each, so they are worked out a step ahead.
  logic g_odd_q, swap_q, add_modulus_q;

  assign g_d = (g_q ^ (g_odd_q ? f_q : '0)) >> 1;
  assign u_d = (u_q ^ (g_odd_q ? v_q : '0) ^ (add_modulus_q ? {modulus_q, 1'b1} : '0)) >> 1;

  always_ff @(posedge clk_i) begin
    if (load_operands_i) begin
      g_q <= a_i;
      u_q <= b_i;
    end else if (step_i) begin
      g_q <= g_d;
      u_q <= u_d;
    end

    if (load_modulus_i) modulus_q <= b_i[WIDTH-1:1];

    if (load_modulus_i) f_q <= b_i;
    else if (swap_q) f_q <= g_q;

    if (clear_i) v_q <= '0;
    else if (swap_q) v_q <= u_q;

    if (load_modulus_i) begin
      delta_q <= delta_i;
      g_odd_q <= g_q[0];
      swap_q <= g_q[0] && signed'(delta_i) > 0;
      add_modulus_q <= u_q[0];
    end else if (step_i) begin
      delta_q <= swap_q ? DELTA_BITS'(1) - delta_q : DELTA_BITS'(1) + delta_q;
      g_odd_q <= g_d[0];
      swap_q <= more_i && g_d[0] && !swap_q && signed'(delta_q) >= 0;
      add_modulus_q <= u_d[0] ^ (g_d[0] && (swap_q ? u_q[0] : v_q[0]));
    end else begin
      swap_q <= 1'b0;
    end
  end

  assign quotient_o = v_q;
endmodule
