// The cluster on a serial line. link.toml has the protocol. Nothing here depends on the rate of
// `clk_i`, from a quarter of the oscillator's up, so it can be chosen after routing.
module cc_serial_card
  import cc_control_pkg::*;
  import cc_frame_pkg::*;
  import cc_isa_pkg::*;
#(
    parameter int OSCILLATOR_KHZ = 100_000
) (
    input  logic oscillator_i,
    input  logic clk_i,
    input  logic run_i,         // asynchronous, and low to reset
    input  logic rx_i,
    output logic tx_o
);
  logic oscillator_rst, rst, session_rst, cluster_rst;
  logic received, send, can_send, asked, resend, restart;
  logic [7:0] received_data, send_data;
  logic [15:0] clock;
  session_t session;
  request_number_t number;

  logic command_write, result_write;
  position_t command_written, command_head, command_limit, command_read, command_tail;
  position_t result_head, result_limit, result_read, result_tail;
  beat_t command_in, command_out, result_in, result_out;

  logic job_valid, job_ready, job_last, result_valid, result_ready, result_last, idle;
  logic repeating, sign, signature_taken;
  beat_t result_data, code_hash;

  // The engines are spread over the chip, so these get a cycle to travel.
  struct packed {
    logic write;
    logic [TARGET_BITS-1:0] addr;
    logic [INSTRUCTION_BITS-1:0] data;
  } code, code_q;

  always_ff @(posedge clk_i) code_q <= code;

  cc_resets u_resets (
      .oscillator_i,
      .clk_i,
      .run_i,
      .restart_i(restart),
      .oscillator_rst_o(oscillator_rst),
      .rst_o(rst),
      .session_rst_o(session_rst),
      .cluster_rst_o(cluster_rst)
  );

  cc_uart #(
      .OSCILLATOR_KHZ(OSCILLATOR_KHZ)
  ) u_uart (
      .oscillator_i,
      .oscillator_rst_i(oscillator_rst),
      .rx_i,
      .tx_o,
      .clk_i,
      .received_o(received),
      .received_data_o(received_data),
      .send_i(send),
      .send_data_i(send_data),
      .can_send_o(can_send)
  );

  cc_clock_meter #(
      .OSCILLATOR_KHZ(OSCILLATOR_KHZ)
  ) u_clock_meter (
      .oscillator_i,
      .oscillator_rst_i(oscillator_rst),
      .clk_i,
      .rst_i  (rst),
      .clock_o(clock)
  );

  cc_frame_receiver u_receiver (
      .clk_i,
      .rst_i(rst),
      .valid_i(received),
      .data_i(received_data),
      .write_o(command_write),
      .write_position_o(command_written),
      .write_data_o(command_in),
      .limit_i(command_limit),
      .head_o(command_head),
      .asked_o(asked),
      .resend_o(resend),
      .restart_o(restart),
      .session_o(session),
      .number_o(number),
      .result_tail_o(result_tail)
  );

  cc_ring u_commands (
      .clk_i,
      .rst_i(session_rst),
      .write_i(command_write),
      .write_position_i(command_written),
      .write_data_i(command_in),
      .limit_o(command_limit),
      .read_position_i(command_read),
      .read_data_o(command_out),
      .tail_i(command_tail)
  );

  cc_command_runner u_runner (
      .clk_i,
      .rst_i(session_rst),
      .head_i(command_head),
      .tail_o(command_tail),
      .position_o(command_read),
      .data_i(command_out),
      .idle_i(idle),
      .job_valid_o(job_valid),
      .job_ready_i(job_ready),
      .job_last_o(job_last),
      .code_write_o(code.write),
      .code_addr_o(code.addr),
      .code_data_o(code.data),
      .code_hash_o(code_hash),
      .repeating_o(repeating),
      .sign_o(sign),
      .signed_i(signature_taken)
  );

  cc_cluster u_cluster (
      .clk_i,
      .rst_i(cluster_rst),
      .code_write_i(code_q.write),
      .code_addr_i(code_q.addr),
      .code_data_i(code_q.data),
      .code_hash_i(code_hash),
      .job_valid_i(job_valid),
      .job_ready_o(job_ready),
      .job_data_i(command_out),
      .job_last_i(job_last),
      .result_valid_o(result_valid),
      .result_ready_i(result_ready),
      .result_data_o(result_data),
      .result_last_o(result_last),
      .idle_o(idle)
  );

  cc_result_writer u_writer (
      .clk_i,
      .rst_i(session_rst),
      .valid_i(result_valid),
      .ready_o(result_ready),
      .data_i(result_data),
      .last_i(result_last),
      .repeating_i(repeating),
      .sign_i(sign),
      .signed_o(signature_taken),
      .write_o(result_write),
      .head_o(result_head),
      .data_o(result_in),
      .limit_i(result_limit)
  );

  cc_ring u_results (
      .clk_i,
      .rst_i(session_rst),
      .write_i(result_write),
      .write_position_i(result_head),
      .write_data_i(result_in),
      .limit_o(result_limit),
      .read_position_i(result_read),
      .read_data_o(result_out),
      .tail_i(result_tail)
  );

  cc_frame_sender u_sender (
      .clk_i,
      .rst_i(session_rst),
      .asked_i(asked),
      .resend_i(resend),
      .session_i(session),
      .number_i(number),
      .command_head_i(command_head),
      .command_limit_i(command_limit),
      .clock_i(clock),
      .result_head_i(result_head),
      .result_tail_i(result_tail),
      .position_o(result_read),
      .data_i(result_out),
      .can_send_i(can_send),
      .send_o(send),
      .send_data_o(send_data)
  );
endmodule
