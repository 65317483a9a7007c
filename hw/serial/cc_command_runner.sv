// Reads commands from their ring, and feeds the cluster with jobs and microcode.
module cc_command_runner
  import cc_control_pkg::*;
  import cc_frame_pkg::*;
  import cc_isa_pkg::*;
  import cc_link_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  position_t head_i,
    output position_t tail_o,
    output position_t position_o,
    input  beat_t     data_i,      // also the job's data

    input  logic                        idle_i,
    output logic                        job_valid_o,
    input  logic                        job_ready_i,
    output logic                        job_last_o,
    output logic                        code_write_o,
    output logic [     TARGET_BITS-1:0] code_addr_o,
    output logic [INSTRUCTION_BITS-1:0] code_data_o,
    output beat_t                       code_hash_o,

    output logic repeating_o,
    output logic sign_o,       // the last repeated result is in
    input  logic signed_i
);
  localparam int BEAT_WORDS = $bits(beat_t) / INSTRUCTION_BITS;

  typedef enum logic [3:0] {
    ADDRESS, READ, DECODE, DRAIN, USE, OFFER, CODE, NEXT, REWIND, FINISH, SIGN
  } state_e;

  state_e state_q;
  /* verilator lint_off UNUSEDSIGNAL */
  link_command_t command;
  /* verilator lint_on UNUSEDSIGNAL */
  action_t action_q;
  logic [$bits(command.beats)-1:0] beats_q, beats_left_q;
  logic [$bits(command.runs)-1:0] runs_left_q;
  logic [TARGET_BITS-1:0] address_q;
  logic [3:0] idle_q;  // long enough for the last result to pass through the shell
  logic present_q, expects_command_q, last_run_q, hash_q;

  assign command = data_i;

  always_ff @(posedge clk_i) begin
    present_q <= position_o != head_i;
    job_last_o <= beats_left_q == $bits(beats_left_q)'(1);
    last_run_q <= runs_left_q == $bits(runs_left_q)'(1);
    idle_q <= {idle_q[2:0], idle_i};
    if (!repeating_o) tail_o <= position_o;

    code_write_o <= state_q == CODE;
    code_addr_o <= address_q;
    code_data_o <= data_i[INSTRUCTION_BITS*address_q[$clog2(BEAT_WORDS)-1:0]+:INSTRUCTION_BITS];
    if (hash_q) code_hash_o <= data_i;
  end

  always_ff @(posedge clk_i) begin
    hash_q <= 1'b0;
    if (job_ready_i) job_valid_o <= 1'b0;

    case (state_q)
      ADDRESS: state_q <= READ;
      READ: if (present_q) state_q <= expects_command_q ? DECODE : USE;
      DECODE: begin
        action_q <= action_t'(command.action);
        {beats_q, beats_left_q, runs_left_q} <= {command.beats, command.beats, command.runs};
        {address_q, expects_command_q} <= '0;
        position_o <= position_o + 1'b1;
        state_q <= DRAIN;
      end
      DRAIN: if (action_q == ACTION_JOB || &idle_q) state_q <= ADDRESS;
      USE: begin
        repeating_o <= action_q == ACTION_REPEAT;
        case (action_q)
          ACTION_CODE: state_q <= CODE;
          ACTION_HASH: {state_q, hash_q} <= {NEXT, 1'b1};
          default: {state_q, job_valid_o} <= {OFFER, 1'b1};
        endcase
      end
      OFFER: if (!job_valid_o) state_q <= NEXT;
      CODE: begin
        address_q <= address_q + 1'b1;
        if (&address_q[$clog2(BEAT_WORDS)-1:0]) state_q <= NEXT;
      end
      NEXT: begin
        position_o <= position_o + 1'b1;
        beats_left_q <= beats_left_q - 1'b1;
        if (!job_last_o) state_q <= ADDRESS;
        else if (!repeating_o) {state_q, expects_command_q} <= {ADDRESS, 1'b1};
        else state_q <= last_run_q ? FINISH : REWIND;
      end
      REWIND: begin
        {position_o, beats_left_q} <= {tail_o, beats_q};
        runs_left_q <= runs_left_q - 1'b1;
        state_q <= ADDRESS;
      end
      FINISH: if (&idle_q) {state_q, sign_o} <= {SIGN, 1'b1};
      default: if (signed_i) {state_q, expects_command_q, repeating_o, sign_o} <= {ADDRESS, 3'b100};
    endcase

    if (rst_i) {state_q, expects_command_q} <= {ADDRESS, 1'b1};
    if (rst_i) {position_o, job_valid_o, repeating_o, sign_o} <= '0;
  end
endmodule
