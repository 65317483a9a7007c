// Each context's accumulator for `MAC`: a low limb, a high limb and a few top bits.
//
// The low limb joins the product a digit at a time, and the digits that come out replace it. The
// product's high half is then added to the high limb, a digit at a time too. A shift moves nothing:
// the next product takes the high limb for the low one, and the top bits for the high one. It must
// come seven cycles or more after the one before it, which the context sees to.
module cc_limb_accumulator
  import cc_abi_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input  prime_pass_t pass_i,
    output digit_t      addend_o,        // a cycle later
    input  slice_t      sum_i[DIGITS+1]  // two cycles later
    /* verilator lint_on UNUSEDSIGNAL */
);
  // The stages after `pass_i` in which a digit of each limb is written.
  localparam int LOW = 2, HIGH = LOW + LIMB_DIGITS;

  typedef logic [$clog2(LIMB_DIGITS)-1:0] index_t;
  typedef logic [ACCUMULATOR_BITS-2*LIMB_BITS-1:0] top_t;
  typedef logic [$bits(top_t)+DIGIT_BITS-1:0] total_t;

  typedef struct packed {
    context_t owner;
    index_t   digit;
  } address_t;

  typedef struct packed {
    limb_t    limb;
    address_t address;
  } step_t;

  (* ram_style = "distributed" *) digit_t lows[1 << $bits(address_t)];
  (* ram_style = "distributed" *) digit_t highs[1 << $bits(address_t)];
  (* ram_style = "distributed" *) top_t tops[1 << $bits(context_t)];

  step_t step;
  /* verilator lint_off UNUSEDSIGNAL */
  step_t [HIGH+1:1] step_q;
  /* verilator lint_on UNUSEDSIGNAL */
  slice_t [LIMB_DIGITS-1:0] slices_q;
  digit_t high_q, digit;
  top_t carry, carry_q, top, top_q;
  logic loads_q, overflow_q, ends_q;

  assign step.limb = pass_i.busy ? pass_i.limb : '0;
  assign step.address.owner = pass_i.destination.owner;
  assign step.address.digit = pass_i.first || !pass_i.busy ? '0 : step_q[1].address.digit + 1'b1;

  assign top = step_q[HIGH-1].limb.reads ? tops[step_q[HIGH-1].address.owner] : '0;
  assign {carry, digit} = (total_t'(high_q) + total_t'(carry_q)) + total_t'(slices_q[0]);

  always_ff @(posedge clk_i) begin
    step_q <= {step_q[HIGH:1], step};

    addend_o <= !step.limb.reads ? '0 : step.limb.shifted ? highs[step.address] : lows[step.address];
    if (step_q[LOW].limb.writes) lows[step_q[LOW].address] <= digit_t'(sum_i[0]);

    loads_q <= step_q[LOW-1].limb.writes && step_q[LOW-1].address.digit == '1;
    high_q <= step_q[HIGH-1].limb.reads && !step_q[HIGH-1].limb.shifted ?
        highs[step_q[HIGH-1].address] : '0;
    slices_q <= slices_q >> $bits(slice_t);
    carry_q <= carry;
    top_q <= step_q[HIGH].limb.reads && !step_q[HIGH].limb.shifted ?
        tops[step_q[HIGH].address.owner] : '0;
    if (loads_q) begin
      for (int i = 0; i < LIMB_DIGITS; i++) slices_q[i] <= sum_i[i+1];
      carry_q <= top_t'(sum_i[0][DIGIT_BITS+:GUARD_BITS]);
    end
    if (loads_q && step_q[HIGH-1].limb.shifted) high_q <= digit_t'(top);

    if (step_q[HIGH].limb.writes) highs[step_q[HIGH].address] <= digit;

    // The top bits follow a cycle later. The next product reads them in its own last cycle.
    overflow_q <= carry[0];
    ends_q <= step_q[HIGH].limb.writes && step_q[HIGH].address.digit == '1;
    if (ends_q) tops[step_q[HIGH+1].address.owner] <= top_q + top_t'(overflow_q);
  end
endmodule
