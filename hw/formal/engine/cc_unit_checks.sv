// No unit takes work while it is busy, and none of their queues overflows.
/* verilator lint_off DECLFILENAME */

module cc_divider_checks (
    input logic clk_i,
    input logic rst_i,
    input logic start_i,
    input logic ready_o,
    input logic is_idle
);
  logic divided_q;

  always_ff @(posedge clk_i) begin
    divided_q <= !rst_i && (divided_q || start_i);
    if (!rst_i && start_i) begin
      divider_is_idle : assert (ready_o && is_idle);
      divides_again : cover (divided_q);
    end
  end
endmodule

bind cc_divider cc_divider_checks u_checks (.is_idle(state_q == IDLE), .*);

module cc_multiplier_checks (
    input logic clk_i,
    input logic rst_i,
    input logic start_i,
    input logic lane_is_free,
    input logic keeps_its_path,
    input logic is_busy
);
  always_ff @(posedge clk_i) begin
    if (!rst_i && start_i) begin
      binary_lane_is_free : assert (lane_is_free);
      binary_paths_do_not_mix : assert (keeps_its_path || !is_busy);
      binary_products_overlap : cover (is_busy);
    end
  end
endmodule

bind cc_multiplier_schedule cc_multiplier_checks u_checks (
    .lane_is_free(next.kind == cc_multiplier_pkg::PASS_PRODUCT && !next.ring[0].busy),
    .keeps_its_path(field_i.path == state_q.path),
    .is_busy(next.ring[1].busy || next.ring[2].busy),
    .*
);

module cc_prime_schedule_checks (
    input logic clk_i,
    input logic rst_i,
    input logic starting_q,
    input logic resuming_q,
    input logic has_passes_left,
    input logic any_due
);
  always_ff @(posedge clk_i) begin
    if (!rst_i && (starting_q || resuming_q)) begin
      sweeps_do_not_overlap : assert (!has_passes_left && starting_q != resuming_q);
      generic_products_take_turns : cover (starting_q && any_due);
    end
  end
endmodule

bind cc_prime_schedule cc_prime_schedule_checks u_checks (.has_passes_left(left_q != '0), .*);

module cc_prime_reducer_checks (
    input logic clk_i,
    input logic rst_i,
    input logic keeps_q,
    input logic takes_q,
    input logic newer_valid_q,
    input logic older_valid_q
);
  always_ff @(posedge clk_i) begin
    if (!rst_i && keeps_q) high_half_has_room : assert (!(newer_valid_q && older_valid_q));
    if (!rst_i && takes_q) high_half_was_kept : assert (older_valid_q);
    if (!rst_i) two_high_halves_wait : cover (takes_q && newer_valid_q);
  end
endmodule

bind cc_prime_reducer cc_prime_reducer_checks u_checks (.*);

module cc_lane_checks (
    input logic clk_i,
    input logic rst_i,
    input logic binary_due_i,
    input logic delayed_q,
    input logic finishing_q,
    input logic is_noticed,
    input logic is_wanted
);
  always_ff @(posedge clk_i) begin
    if (!rst_i && delayed_q) prime_product_gives_way_once : assert (!binary_due_i && !is_noticed);
    if (!rst_i && finishing_q) prime_product_has_the_lane : assert (!is_wanted);
    if (!rst_i) prime_product_gives_way : cover (delayed_q);
  end
endmodule

bind cc_prime_units cc_lane_checks u_checks (
    .is_noticed(notice.valid),
    .is_wanted(operation_i.action.sink inside {TO_ADDER, TO_SUBTRACTER, TO_TABLE}),
    .*
);

module cc_fifo_checks #(
    parameter int DEPTH = 2
) (
    input logic                   clk_i,
    input logic                   rst_i,
    input logic                   push_i,
    input logic                   pop_i,
    input logic [$clog2(DEPTH):0] held
);
  always_ff @(posedge clk_i) begin
    if (!rst_i && push_i) fifo_has_room : assert (int'(held) < DEPTH);
    if (!rst_i && pop_i) fifo_has_an_entry : assert (held != '0);
    if (!rst_i) fifo_is_read : cover (pop_i);
  end
endmodule

bind cc_fifo cc_fifo_checks #(.DEPTH(DEPTH)) u_checks (.held(written_q - read_q), .*);
