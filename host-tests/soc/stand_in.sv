// Takes the cluster's place where the shell alone is measured. It takes a beat every cycle, and
// answers a job for program n with the job's last n operands, as the echo microcode does.
module cc_cluster
  import cc_abi_pkg::*;
#(
    parameter int CLOCK_KHZ = 0
) (
    input logic clk_i,
    input logic rst_i,

    input logic         code_write_i,
    input logic [ 15:0] code_addr_i,
    input logic [ 31:0] code_data_i,
    input logic [127:0] code_hash_i,

    input  logic         job_valid_i,
    output logic         job_ready_o,
    input  logic [127:0] job_data_i,
    input  logic         job_last_i,

    output logic         result_valid_o,
    input  logic         result_ready_i,
    output logic [127:0] result_data_o,
    output logic         result_last_o,

    output logic idle_o
);
  job_header_t job;
  result_header_t result;
  logic [15:0] skip_q;
  logic first_q;

  assign job = job_data_i;
  assign result = '{
          abi: job.abi,
          output_count: job.program_id,
          output_beats: job.operand_beats,
          tag: job.tag,
          default: '0
      };

  assign job_ready_o = result_ready_i;
  assign result_valid_o = job_valid_i && (first_q || skip_q == '0);
  assign result_data_o = first_q ? result : job_data_i;
  assign result_last_o = first_q ? job.program_id == '0 : job_last_i;
  assign idle_o = first_q;

  always_ff @(posedge clk_i) begin
    if (job_valid_i && job_ready_o) begin
      first_q <= job_last_i;
      if (first_q) skip_q <= (16'(job.operand_count) - 16'(job.program_id)) * job.operand_beats;
      else if (skip_q != '0) skip_q <= skip_q - 1'b1;
    end
    if (rst_i) first_q <= 1'b1;
  end
endmodule
