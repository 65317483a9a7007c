// Checks a job record and writes it into a free context. Every record takes a context, however
// broken it is, so every record gets one result.
module cc_intake
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic  valid_i,
    output logic  ready_o,
    input  beat_t data_i,
    input  logic  last_i,

    input  contexts_t   free_i,
    output admission_t  admission_o,
    output job_header_t header_o,     // from `open` to `close`

    output service_t service_o,
    input  logic     served_i,
    output word_t    operand_o,
    input  logic     operand_taken_i
);
  if (FD_RC != 0 || FIELD_CONSTANTS != FD_COUNT - 1) begin : g_check
    $error("a job must fill the field registers in order, its header going to the first");
  end

  typedef enum logic [2:0] {HEADER, CHECK, DECIDE, READ, WRITE, DISCARD, CLOSE} state_e;
  typedef logic [index_bits(WORD_BEATS)-1:0] beat_index_t;

  state_e state_q;
  contexts_t owner_q;
  status_t status_q, header_status;
  slot_t slot_q;
  beat_index_t beat_q, last_beat_q;
  logic [7:0] operands_left_q;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [WORD_BEATS-1:0][BEAT_BITS-1:0] operand_q;  // the last beat may pass the end of a word
  /* verilator lint_on UNUSEDSIGNAL */
  logic ready_q, asking_q, ended_q, accept, operand_complete;

  assign ready_o = ready_q;
  assign accept = valid_i && ready_q;
  assign operand_complete = beat_q == last_beat_q;

  always_comb begin
    if (int'(header_o.abi) != ABI_VERSION) header_status = STATUS_BAD_ABI;
    else if (header_o.reserved != '0 || header_o.operand_beats == '0 ||
             int'(header_o.operand_count) < FIELD_CONSTANTS)
      header_status = STATUS_MALFORMED;
    else if (int'(header_o.operand_beats) > WORD_BEATS) header_status = STATUS_TOO_WIDE;
    else if (int'(header_o.operand_count) > FIELD_CONSTANTS + DATA_WORDS)
      header_status = STATUS_OVERSIZED;
    else header_status = STATUS_OK;
  end

  task automatic go(state_e state);
    state_q <= state;
    ready_q <= state inside {READ, DISCARD};
    asking_q <= state == WRITE;
  endtask

  // Ends the record with a status, once the rest of it has passed.
  task automatic finish(status_t status, logic ended);
    status_q <= status;
    go(ended ? CLOSE : DISCARD);
  endtask

  always_ff @(posedge clk_i) begin
    if (accept) ended_q <= last_i;
    if (served_i) asking_q <= 1'b0;

    case (state_q)
      HEADER: begin
        ready_q <= free_i != '0;
        owner_q <= free_i & -free_i;
        if (valid_i) header_o <= data_i;  // else the bus may hold another engine's operand
        if (accept) go(CHECK);
      end
      CHECK: begin
        slot_q <= field_slot(FD_RC);
        operands_left_q <= header_o.operand_count;
        last_beat_q <= beat_index_t'(header_o.operand_beats - 1'b1);
        status_q <= header_status;
        go(DECIDE);
      end
      DECIDE: begin
        if (status_q != STATUS_OK) finish(status_q, ended_q);
        else go(WRITE);
      end
      WRITE:
      if (operand_taken_i) begin
        slot_q <= slot_q + 1'b1;
        operands_left_q <= operands_left_q - 1'b1;
        if (operands_left_q == '0) finish(ended_q ? STATUS_OK : STATUS_OVERSIZED, ended_q);
        else if (ended_q) finish(STATUS_TRUNCATED, 1'b1);
        else go(READ);
      end
      READ:
      if (accept) begin
        if (operand_complete) go(WRITE);
        else if (last_i) finish(STATUS_TRUNCATED, 1'b1);
      end
      DISCARD: if (accept && last_i) go(CLOSE);
      default: go(HEADER);
    endcase

    if (rst_i) go(HEADER);
  end

  // Cleared after each operand, which pads a short one with zeros and keeps no secret.
  always_ff @(posedge clk_i) begin
    if (operand_taken_i || state_q == HEADER) begin
      operand_q <= '0;
      beat_q <= '0;
    end else if (state_q == CHECK) begin
      operand_q[0][0+:$bits(header_o.field)] <= header_o.field;
    end else if (state_q == READ && accept) begin
      for (int i = 0; i < WORD_BEATS; i++) if (beat_q == beat_index_t'(i)) operand_q[i] <= data_i;
      beat_q <= beat_q + 1'b1;
    end
  end

  assign operand_o = word_t'(operand_q);

  assign admission_o = '{
          open: state_q == CHECK ? owner_q : '0,
          close: state_q == CLOSE ? owner_q : '0,
          status: status_q,
          program_id: header_o.program_id,
          input_count: header_o.operand_count - count_t'(FIELD_CONSTANTS)
      };

  always_comb begin
    service_o = '0;
    service_o.valid = asking_q;
    service_o.operation.owner = context_number(owner_q);
    service_o.operation.action.b_source = B_OPERAND;
    service_o.operation.action.alu = ALU_ADD;
    service_o.operation.action.sink = slot_q < slot_t'(DATA_BASE) ? TO_FIELD : TO_SLOT;
    service_o.operation.action.write = slot_q;
  end
endmodule
