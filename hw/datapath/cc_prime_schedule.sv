// Turns each prime product into its passes, and says when the next product can start.
//
// A generic product's next sweep must wait for the low digits of the one before. Another product's
// sweep fills that wait, and a sweep that is due goes before any new product.
module cc_prime_schedule
  import cc_datapath_pkg::*;
  import cc_prime_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // At issue.
    output logic ready_o,
    input  logic start_i,
    input  logic short_i,
    input  logic pause_i,  // take no product in the next cycle

    /* verilator lint_off UNUSEDSIGNAL */
    input  operation_t  operation_i,       // stage 0
    output prime_pass_t pass_o,            // stage 1
    input  prime_pass_t returning_pass_i   // a sweep issued in two cycles finds its low digit
    /* verilator lint_on UNUSEDSIGNAL */
);
  typedef struct packed {
    logic         is_last;
    digit_index_t top_digit;
    location_t    destination;
  } sweep_t;

  sweep_t returning, due;
  digit_index_t top_digit;
  digit_index_t left_q;  // passes of the sweep after this one
  logic free_q, frees, any_due, resume_q, starting_q, resuming_q, starts_short, final_sweep;

  assign returning = '{
          is_last: returning_pass_i.sweep == SWEEP_QUOTIENT,
          top_digit: returning_pass_i.top_digit,
          destination: returning_pass_i.destination
      };

  cc_fifo #(
      .BITS ($bits(sweep_t)),
      .DEPTH(GENERIC_PRODUCTS)
  ) u_due (
      .clk_i,
      .rst_i,
      .push_i (returning_pass_i.first && feeds_back(returning_pass_i)),
      .data_i (returning),
      .pop_i  (resuming_q),
      .valid_o(any_due),
      .head_o (due)
  );

  assign starts_short = starting_q && operation_i.short_product;
  assign final_sweep = !feeds_back(pass_o);
  assign top_digit = operation_i.limb.valid ? digit_index_t'(LIMB_DIGITS - 1) :
      operation_i.field.top_digit;

  // A sweep can be issued in the next cycle.
  assign frees = free_q ? !resume_q && (!start_i || (short_i && SHORT_PASSES == 1)) :
      left_q == digit_index_t'(2) || (starts_short && SHORT_PASSES == 2);

  always_ff @(posedge clk_i) begin
    free_q <= frees;
    resume_q <= frees && any_due;
    ready_o <= frees && !any_due && !pause_i;
    {starting_q, resuming_q} <= {start_i, resume_q};

    if (left_q != '0) left_q <= left_q - 1'b1;
    pass_o.busy <= left_q != '0;
    pass_o.first <= 1'b0;
    pass_o.last <= left_q == digit_index_t'(1);
    pass_o.finishes <= left_q == digit_index_t'(1) && final_sweep && pass_o.has_result;

    if (starting_q) begin
      left_q <= starts_short ? digit_index_t'(SHORT_PASSES - 1) : top_digit;
      pass_o <= '{
          busy: 1'b1,
          sweep: SWEEP_FACTORS,
          first: 1'b1,
          last: starts_short,
          finishes: starts_short && SHORT_PASSES == 1,
          short_product: starts_short,
          limb: operation_i.limb,
          has_result: operation_i.action.sink != TO_ACCUMULATOR,
          top_digit: top_digit,
          named: operation_i.limb.valid ? COLLECTING : operation_i.field.named_prime,
          destination: '{owner: operation_i.owner, slot: operation_i.action.write}
      };
    end

    if (resuming_q) begin
      left_q <= due.top_digit;
      pass_o <= '{
          busy: 1'b1,
          sweep: due.is_last ? SWEEP_MODULUS : SWEEP_QUOTIENT,
          first: 1'b1,
          last: 1'b0,
          finishes: 1'b0,
          short_product: 1'b0,
          limb: '0,
          has_result: 1'b1,
          top_digit: due.top_digit,
          named: '0,
          destination: due.destination
      };
    end

    if (rst_i) begin
      {free_q, ready_o} <= '1;
      {resume_q, starting_q, resuming_q, left_q} <= '0;
      {pass_o.busy, pass_o.first, pass_o.last, pass_o.finishes} <= '0;
    end
  end
endmodule
