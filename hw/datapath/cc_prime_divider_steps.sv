// Euclid's algorithm from the low end, modulo p. A step is
//
//   g = (g ± f or 0) / 2        u = (u ± v or 0, ± p if that is odd) / 2
//
// and f and v take the old g and u if it subtracts. f * dividend = v * divisor and
// g * dividend = u * divisor (mod p) hold throughout. In the end f = ±1, and the quotient is ±v.
//
// Each number is a ring of slices that passes the adders lowest first, one slice a cycle. A sum
// is halved as it leaves the top place, since only then is the next slice's lowest bit known.
module cc_prime_divider_steps
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input  logic    clk_i,
    input  logic    load_operands_i,  // the divisor on A, the dividend on B
    input  logic    load_modulus_i,   // on B, in a later cycle; the steps begin two cycles on
    input  logic    clear_i,
    input  degree_t degree_i,         // with the operands
    input  word_t   a_i,
    input  word_t   b_i,
    output logic    more_o,           // the next cycle has a step
    output word_t   quotient_o
);
  localparam int TOP = DIVIDER_SLICES - 1;

  // The sums need a sign and one more bit.
  localparam int BITS = (WIDTH + 2 + TOP) / DIVIDER_SLICES;

  typedef logic [BITS-1:0] part_t;
  typedef part_t [TOP:0] ring_t;

  function automatic ring_t not_yet_halved(word_t value);
    not_yet_halved = ring_t'(value);
    not_yet_halved[TOP] <<= 1;
  endfunction

  function automatic ring_t turned(ring_t ring, part_t entering);
    return ring_t'({entering, ring} >> BITS);
  endfunction

  function automatic ring_t turned_back(ring_t ring);
    return {ring[TOP-1:0], ring[TOP]};
  endfunction

  function automatic part_t addend(part_t value, logic adds, logic subtracts);
    return (adds ? value : '0) | (subtracts ? ~value : '0);
  endfunction

  ring_t f_q, g_q, u_q, v_q, modulus_q;
  /* verilator lint_off UNUSEDSIGNAL */
  divstep_t step, next;
  /* verilator lint_on UNUSEDSIGNAL */
  part_t g_sum, parities, majorities, u_sum, f_next, v_next;
  part_t f_addend_q, v_addend_q, modulus_addend_q;
  logic start_q, turning_q, stepping, first, zero_u, advances;
  logic g_carry, partial_carry, u_carry, g_carry_q, partial_carry_q, u_carry_q;

  cc_prime_divider_control u_control (
      .clk_i,
      .load_operands_i,
      .start_i(start_q),
      .clear_i,
      .degree_i,
      .g_odd_i(load_operands_i ? a_i[0] : g_sum[1]),
      .u_odd_i(load_operands_i ? b_i[0] : u_sum[1]),
      .v_odd_i(!load_operands_i && v_next[0]),
      .f_negative_i(f_next[BITS-1]),
      .v_negative_i(v_next[BITS-1]),
      .stepping_o(stepping),
      .more_o,
      .first_o(first),
      .zero_u_o(zero_u),
      .advances_o(advances),
      .step_o(step),
      .next_o(next)
  );

  assign f_next = step.swaps ? g_q[0] : f_q[0];
  assign v_next = step.swaps ? u_q[0] : v_q[0];

  cc_carry_chain #(
      .BITS(BITS)
  ) u_g (
      .x_i(g_q[0]),
      .y_i(f_addend_q),
      .carry_i(g_carry_q),
      .sum_o({g_carry, g_sum})
  );

  // Three terms become two, so that u passes one chain and not two in a row.
  assign parities = u_q[0] ^ v_addend_q ^ modulus_addend_q;
  assign {partial_carry, majorities} = {
    (u_q[0] & v_addend_q) | (modulus_addend_q & (u_q[0] | v_addend_q)), partial_carry_q
  };

  cc_carry_chain #(
      .BITS(BITS)
  ) u_u (
      .x_i(parities),
      .y_i(majorities),
      .carry_i(u_carry_q),
      .sum_o({u_carry, u_sum})
  );

  always_ff @(posedge clk_i) begin
    start_q <= load_modulus_i && !clear_i;

    // The chains fill the cycle, so what they add is chosen a cycle ahead.
    f_addend_q <= addend(f_q[1], next.adds, next.subtracts);
    v_addend_q <= addend(v_q[1], next.adds, next.subtracts);
    modulus_addend_q <= addend(modulus_q[1], next.adds_modulus, next.subtracts_modulus);
    g_carry_q <= advances ? next.subtracts : g_carry;
    partial_carry_q <= advances ? next.subtracts : partial_carry;
    u_carry_q <= advances ? next.subtracts_modulus : u_carry;

    // Between divisions these two rings drain, and so stop switching.
    turning_q <= load_modulus_i || more_o;
    f_q <= load_modulus_i ? turned_back(ring_t'(b_i)) : turned(f_q, turning_q ? f_next : '0);
    modulus_q <= load_modulus_i ? turned_back(ring_t'(b_i)) :
        turned(modulus_q, turning_q ? modulus_q[0] : '0);

    if (load_operands_i) begin
      g_q <= not_yet_halved(a_i);
      u_q <= not_yet_halved(b_i);
    end else if (stepping) begin
      g_q <= turned(g_q, g_sum);
      u_q <= turned(u_q, u_sum);
      g_q[TOP-1] <= {first ? g_q[TOP][BITS-1] : g_sum[0], g_q[TOP][BITS-1:1]};
      if (step.halves) u_q[TOP-1] <= {first ? u_q[TOP][BITS-1] : u_sum[0], u_q[TOP][BITS-1:1]};
    end
    v_q <= stepping ? turned(v_q, v_next) : '0;

    if (clear_i || zero_u) u_q <= '0;
  end

  assign quotient_o = word_t'(u_q);
endmodule
