module cc_command_runner_checks
  import cc_frame_pkg::*;
(
    input logic      clk_i,
    input logic      rst_i,
    input position_t position_o,
    input logic      idle_i,
    input logic      job_valid_o,
    input logic      job_ready_i,
    input logic      job_last_o,
    input logic      code_write_o
);
  logic stalled_q, last_q, drained_q;
  position_t position_q;

  always_ff @(posedge clk_i) begin
    {stalled_q, last_q, position_q} <=
        {!rst_i && job_valid_o && !job_ready_i, job_last_o, position_o};
    drained_q <= !job_valid_o && (drained_q || idle_i);

    if (!rst_i && stalled_q)
      job_beat_is_held : assert (job_valid_o && job_last_o == last_q && position_o == position_q);
    if (!rst_i && code_write_o) code_is_written_only_when_idle : assert (drained_q);

    if (!rst_i) a_job_beat_waits : cover (stalled_q && job_ready_i);
    if (!rst_i) code_is_written : cover (code_write_o);
  end
endmodule

bind cc_command_runner cc_command_runner_checks u_checks (.*);
