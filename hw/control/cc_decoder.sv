// Turns an instruction word into what it waits for and what it does, in one cycle.
// An operand past the end of its memory makes the instruction illegal; none wraps round.
module cc_decoder
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
(
    input  logic         clk_i,
    input  instruction_t word_i,
    output decoded_t     decoded_o
);
  typedef logic [REGISTERS-1:0] registers_t;

  op_t op;
  fd_t fd;
  cond_t cond;
  int unsigned ra, rb, rd, address, target, count;
  slot_t data_slot;
  logic legal, legal_q;

  assign op = word_i[OPCODE_LSB+:OPCODE_BITS];
  assign fd = word_i[FD_LSB+:FD_BITS];
  assign cond = word_i[COND_LSB+:COND_BITS];
  assign ra = int'(word_i[RA_LSB+:RA_BITS]);
  assign rb = int'(word_i[RB_LSB+:RB_BITS]);
  assign rd = int'(word_i[RD_LSB+:RD_BITS]);
  assign address = int'(word_i[ADDRESS_LSB+:ADDRESS_BITS]);
  assign target = int'(word_i[TARGET_LSB+:TARGET_BITS]);
  assign count = int'(word_i[COUNT_LSB+:COUNT_BITS]);
  assign data_slot = slot_t'(DATA_BASE + address);

  always_comb begin
    legal = OPS_DEFINED[op];
    if (OPS_WITH_RA[op] && ra >= REGISTERS) legal = 1'b0;
    if (OPS_WITH_RB[op] && rb >= REGISTERS) legal = 1'b0;
    if (OPS_WITH_RD[op] && rd >= REGISTERS) legal = 1'b0;
    if (OPS_WITH_FD[op] && int'(fd) >= FD_COUNT) legal = 1'b0;
    if (OPS_WITH_COND[op] && int'(cond) >= COND_COUNT) legal = 1'b0;
    if (OPS_WITH_TARGET[op] && target / CODE_WORDS != 0) legal = 1'b0;
    if (OPS_WITH_ADDRESS[op] && address / (2 << COUNT_BITS) != 0) legal = 1'b0;
  end

  // A sum and a comparison do not fit in one cycle.
  logic [COUNT_BITS+1:0] data_end_q;

  always_ff @(posedge clk_i) begin
    legal_q <= legal;
    data_end_q <= OPS_WITH_ADDRESS[op] ?
        $bits(data_end_q)'(address % (2 << COUNT_BITS) + (op == OP_END ? count : 1)) : '0;
  end

  function automatic registers_t register(logic used, int unsigned number);
    return used ? registers_t'(1) << (number % REGISTERS) : '0;
  endfunction

  decoded_t decoded, decoded_q;

  // Who runs it, and where its operands come from and go.
  function automatic decoded_t uses(decoded_t base, runner_e runner, a_source_e a, b_source_e b,
                                    alu_e alu, sink_e sink);
    uses = base;
    uses.runner = runner;
    uses.action.a_source = a;
    uses.action.b_source = b;
    uses.action.alu = alu;
    uses.action.sink = sink;
  endfunction

  always_comb begin
    decoded = '0;
    decoded.cond = cond;
    decoded.count = count_t'(count);
    decoded.selects = op inside {OP_SEL, OP_SQS};
    decoded.sets_flags = OPS_SETTING_EQ[op];
    decoded.action.value = word_i[VALUE_LSB+:VALUE_BITS];
    decoded.action.read_a = slot_t'(ra % REGISTERS);
    decoded.action.read_b = slot_t'((OPS_WITH_RB[op] ? rb : ra) % REGISTERS);
    decoded.action.write = slot_t'(rd % REGISTERS);
    if (OPS_WITH_ADDRESS[op]) decoded.action.read_b = data_slot;

    case (op)
      OP_LD:          decoded = uses(decoded, BY_ALU, A_ZERO, B_READ, ALU_ADD, TO_SLOT);
      OP_LDF:         decoded = uses(decoded, BY_ALU, A_ZERO, B_READ, ALU_ADD, TO_FIELD);
      OP_LDI:         decoded = uses(decoded, BY_ALU, A_ZERO, B_VALUE, ALU_ADD, TO_SLOT);
      OP_ST:          decoded = uses(decoded, BY_ALU, A_READ, B_ZERO, ALU_ADD, TO_SLOT);
      OP_MOV, OP_SEL: decoded = uses(decoded, BY_ALU, A_READ, B_ZERO, ALU_ADD, TO_SLOT);
      OP_ADD:         decoded = uses(decoded, BY_ALU, A_READ, B_READ, ALU_ADD, TO_SLOT);
      OP_AND:         decoded = uses(decoded, BY_ALU, A_READ, B_READ, ALU_AND, TO_SLOT);
      OP_SL:          decoded = uses(decoded, BY_ALU, A_READ, B_ZERO, ALU_SHIFT, TO_SLOT);
      OP_BIT:         decoded = uses(decoded, BY_ALU, A_READ, B_ZERO, ALU_NONE, TO_KEY_BIT);
      OP_LOOP:        decoded = uses(decoded, BY_ALU, A_READ, B_ZERO, ALU_ADD, TO_LOOP_COUNT);
      OP_SQR, OP_SQS: decoded = uses(decoded, BY_SQUARER, A_READ, B_READ, ALU_SQUARE, TO_SLOT);
      OP_MUL:         decoded = uses(decoded, BY_MULTIPLIER, A_READ, B_READ, ALU_NONE, TO_MULTIPLIER);
      OP_DIV:         decoded = uses(decoded, BY_DIVIDER, A_READ, B_READ, ALU_NONE, TO_DIVIDER);
      default:        ;
    endcase

    case (op)
      OP_ST:  decoded.action.write = data_slot;
      OP_LDF: decoded.action.write = field_slot(fd_t'(int'(fd) % FD_COUNT));
      OP_SL:  decoded.action.value = value_t'(WIDTH - 1);
      OP_BMZ: decoded.cond = COND_NOT_MZ;
      OP_BEQ: decoded.cond = COND_EQ;
      OP_BNC: decoded.cond = COND_NAMED;
      OP_JMP: decoded.cond = COND_ALWAYS;
      default: ;
    endcase

    case (op)
      OP_BMZ, OP_BEQ, OP_BNC, OP_JMP: decoded.flow = FLOW_BRANCH;
      OP_ENTRY: decoded.flow = FLOW_ENTRY;
      OP_END:   decoded.flow = FLOW_END;
      OP_FAIL:  decoded.flow = FLOW_FAIL;
      OP_CALL:  decoded.flow = FLOW_CALL;
      OP_RET:   decoded.flow = FLOW_RETURN;
      OP_LOOP:  decoded.flow = FLOW_LOOP;
      OP_LDF:   decoded.flow = FLOW_FIELD;
      default:  ;
    endcase

    // A selection waits for both of its sources, or its stalls would tell which it took.
    decoded.needs.registers = register(OPS_WITH_RA[op], ra) | register(OPS_WITH_RB[op], rb) |
        register(OPS_WITH_RD[op], rd);
    decoded.needs.memory = op inside {OP_LD, OP_ST};
    decoded.needs.flags = op == OP_BEQ ||
        (OPS_WITH_COND[op] && cond inside {COND_EQ, COND_NE, COND_ODD});
    decoded.needs.bits = op inside {OP_BMZ, OP_SL, OP_BIT, OP_LOOP} ||
        (OPS_WITH_COND[op] && cond inside {COND_MZ, COND_KB, COND_KX});
    if (op == OP_LDF) decoded.needs = '1;
  end

  always_ff @(posedge clk_i) decoded_q <= decoded;

  always_comb begin
    decoded_o = decoded_q;
    if (!legal_q || data_end_q > $bits(data_end_q)'(DATA_WORDS)) begin
      decoded_o.runner = BY_CONTEXT;
      decoded_o.flow   = FLOW_ILLEGAL;
    end
  end
endmodule
