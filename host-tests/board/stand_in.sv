// Takes the cluster's place where the flow is tested. Every input reaches an output through a
// register, so that synthesis keeps the whole shell.
module cc_cluster (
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
  assign job_ready_o = !result_valid_o;
  assign idle_o = !result_valid_o;

  always_ff @(posedge clk_i) begin
    result_valid_o <= !rst_i && (result_valid_o ? !result_ready_i : job_valid_i);
    result_last_o <= job_last_i;
    result_data_o <= job_data_i ^ code_hash_i ^ 128'({code_write_i, code_addr_i, code_data_i});
  end
endmodule
