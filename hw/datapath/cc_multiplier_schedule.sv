// Chooses the multiplier's pass for each cycle, and says when a new product can start.
//
// A named product is one pass a digit, back to back. Generic products take turns in three
// lanes, so that each overflow digit has left the pipeline when its next pass is due:
//   sparse  product 0, fold 1,             product 1, fold 2,             product 2, fold 0
//   dense   product 0, quotient 2, fold 1, product 1, quotient 0, fold 2, ...
// The paths have different rhythms, so the multiplier drains before it changes path.
module cc_multiplier_schedule
  import cc_datapath_pkg::*;
  import cc_multiplier_pkg::*;
#(
    // How long one path may keep another waiting, as a power of two.
    parameter int PATIENCE_BITS = 7
) (
    input  logic      clk_i,
    input  logic      rst_i,
    input  paths_t    wanted_i,
    output paths_t    ready_o,
    input  logic      start_i,
    input  logic      pause_i,        // take no product in the next cycle
    input  field_t    field_i,
    input  location_t destination_i,
    output pass_t     pass_o          // stage 0
);
  // `ring` turns after each fold, which brings the folded product to the front.
  typedef struct packed {
    paths_t path;
    pass_e kind;
    product_t [LANES-1:0] ring;
  } state_t;

  function automatic logic any_busy(product_t [LANES-1:0] ring);
    any_busy = 1'b0;
    for (int i = 0; i < LANES; i++) any_busy |= ring[i].busy;
  endfunction

  function automatic product_t next_digit(product_t current);
    next_digit = current;
    next_digit.busy = current.busy && current.digit != '0;
    next_digit.digit = current.digit - 1'b1;
  endfunction

  function automatic state_t advance(state_t state);
    advance = state;
    if (state.path[NAMED]) begin
      advance.ring[0] = next_digit(state.ring[0]);
    end else if (state.kind == PASS_FOLD) begin
      advance.kind = PASS_PRODUCT;
      advance.ring = {state.ring[0], state.ring[2], next_digit(state.ring[1])};
    end else if (any_busy(state.ring)) begin
      // An idle ring stands still, so that a job's cycles do not depend on when it arrived.
      advance.kind = state.path[DENSE] && state.kind == PASS_PRODUCT ? PASS_QUOTIENT : PASS_FOLD;
    end
  endfunction

  state_t state_q, next, after_next;
  logic first_q, other_wanted_q;
  logic [PATIENCE_BITS:0] waited_q;
  paths_t last_path_q;

  assign next = advance(state_q);
  assign after_next = advance(next);

  always_ff @(posedge clk_i) begin
    state_q <= next;
    first_q <= start_i;
    if (start_i) state_q.path <= field_i.path;
    if (!next.ring[0].busy) begin
      state_q.ring[0].busy <= start_i;
      state_q.ring[0].digit <= field_i.top_digit;
      state_q.ring[0].field <= field_i;
      state_q.ring[0].destination <= destination_i;
    end

    if (start_i || pause_i || after_next.kind != PASS_PRODUCT || after_next.ring[0].busy)
      ready_o <= '0;
    else if (!any_busy(after_next.ring)) ready_o <= '1;
    else ready_o <= waited_q[PATIENCE_BITS] ? '0 : after_next.path;

    if (rst_i) begin
      ready_o <= '0;
      state_q.path <= paths_t'(1 << NAMED);
      state_q.kind <= PASS_PRODUCT;
      for (int i = 0; i < LANES; i++) begin
        state_q.ring[i].busy <= 1'b0;
        state_q.ring[i].lane <= lane_t'(i);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    other_wanted_q <= |(wanted_i & ~state_q.path);
    last_path_q <= state_q.path;
    if (!other_wanted_q || last_path_q != state_q.path) waited_q <= '0;
    else if (!waited_q[PATIENCE_BITS]) waited_q <= waited_q + 1'b1;
  end

  always_comb begin
    pass_o.kind  = state_q.kind;
    pass_o.first = first_q;
    case (state_q.kind)
      PASS_FOLD:     pass_o.product = state_q.ring[1];
      PASS_QUOTIENT: pass_o.product = state_q.ring[2];
      default:       pass_o.product = state_q.ring[0];
    endcase
    pass_o.last = pass_o.product.busy && pass_o.product.digit == '0 &&
        (state_q.path[NAMED] || state_q.kind == PASS_FOLD);
  end
endmodule
