module cc_result_writer_checks
  import cc_frame_pkg::*;
(
    input logic      clk_i,
    input logic      rst_i,
    input logic      valid_i,
    input logic      ready_o,
    input logic      keep_q,
    input logic      sign_q,
    input logic      write_o,
    input position_t head_o,
    input position_t limit_i
);
  logic due_q, had_room_q;
  position_t head_q;

  always_ff @(posedge clk_i) begin
    due_q <= !rst_i && ready_o && (sign_q || valid_i && !keep_q);
    head_q <= rst_i ? '0 : head_o + position_t'(write_o);
    // The limit only moves away from the head.
    had_room_q <= !rst_i && !write_o && (had_room_q || head_o != limit_i);

    if (!rst_i) each_beat_is_written_once : assert (write_o == due_q && head_o == head_q);
    if (!rst_i && (write_o || ready_o)) results_go_only_into_room : assert (had_room_q);

    if (!rst_i) a_second_beat_is_written : cover (write_o && head_o != '0);
  end
endmodule

bind cc_result_writer cc_result_writer_checks u_checks (.*);
