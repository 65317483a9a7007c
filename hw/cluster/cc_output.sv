// Sends a finished context's result record. Zeros take the place and the time of a failed job's
// outputs.
module cc_output
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input contexts_t   open_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input job_header_t job_header_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  contexts_t done_i,
    input  outcome_t  outcome_i[CONTEXTS],
    output contexts_t sent_o,

    output service_t service_o,
    input  logic     served_i,
    input  logic     word_valid_i,
    input  word_t    word_i,

    output logic  valid_o,
    input  logic  ready_i,
    output beat_t data_o,
    output logic  last_o
);
  typedef enum logic [2:0] {IDLE, GATHER, HEADER, READ, SEND} state_e;
  typedef logic [index_bits(WORD_BEATS)-1:0] beat_index_t;

  // What a result repeats from its job.
  typedef struct packed {
    logic [$bits(job_header_i.tag)-1:0] tag;
    logic [$bits(job_header_i.operand_beats)-1:0] beats;
  } echo_t;

  state_e state_q;
  echo_t echoes[1 << $bits(context_t)];
  contexts_t chosen;
  context_t owner_q;
  result_header_t header_q;
  count_t words_left_q;
  slot_t slot_q;
  beat_index_t beat_q;
  logic [WORD_BEATS-1:0][BEAT_BITS-1:0] word_q;
  logic asking_q, blank_q, word_complete;

  // A wire, since Verilator 5.032 fails on a function call in the index of an assignment.
  context_t opened;
  assign opened = context_number(open_i);

  always_ff @(posedge clk_i) begin
    if (open_i != '0) echoes[opened] <= '{tag: job_header_i.tag, beats: job_header_i.operand_beats};
  end

  cc_arbiter #(
      .N(CONTEXTS)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .request_i(done_i & ~sent_o),
      .grant_o  (chosen),
      .served_i (sent_o)
  );

  assign word_complete = state_q == HEADER || beat_q == beat_index_t'(header_q.output_beats - 1'b1);
  assign valid_o = state_q inside {HEADER, SEND};
  assign data_o = state_q == HEADER ? header_q : word_q[beat_q];
  assign last_o = word_complete && words_left_q == '0;

  always_ff @(posedge clk_i) begin
    sent_o <= '0;
    if (served_i) asking_q <= 1'b0;

    blank_q <= state_q == IDLE || header_q.status != STATUS_OK;
    if (blank_q) word_q <= '0;
    else if (word_valid_i) word_q <= $bits(word_q)'(word_i);

    case (state_q)
      IDLE: begin
        owner_q <= context_number(chosen);
        if (chosen != '0) state_q <= GATHER;
      end
      GATHER: begin
        header_q <= '{
            abi: 8'(ABI_VERSION),
            status: outcome_i[owner_q].status,
            output_count: outcome_i[owner_q].output_count,
            output_beats: echoes[owner_q].beats,
            cycles: outcome_i[owner_q].cycles,
            tag: echoes[owner_q].tag
        };
        words_left_q <= outcome_i[owner_q].output_count;
        slot_q <= outcome_i[owner_q].first_output;
        state_q <= HEADER;
      end
      READ:
      if (word_valid_i) begin
        words_left_q <= words_left_q - 1'b1;
        slot_q <= slot_q + 1'b1;
        beat_q <= '0;
        state_q <= SEND;
      end
      default:
      if (ready_i) begin
        beat_q <= beat_q + 1'b1;
        if (last_o) {state_q, sent_o} <= {IDLE, contexts_t'(1) << owner_q};
        else if (word_complete) {state_q, asking_q} <= {READ, 1'b1};
      end
    endcase

    if (rst_i) {state_q, asking_q} <= {IDLE, 1'b0};
  end

  always_comb begin
    service_o = '0;
    service_o.valid = asking_q;
    service_o.operation.owner = owner_q;
    service_o.operation.action.b_source = B_READ;
    service_o.operation.action.sink = TO_OUTPUT;
    service_o.operation.action.read_b = slot_q;
  end
endmodule
