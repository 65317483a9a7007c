// What the control path asks of the datapath, and what it hears back.
//
// An operation is issued in one cycle and then never stalls:
//   stage 0  the register file has its addresses
//   stage 1  the register file answers
//   stage 2  the operands are on buses A and B
//   stage 3  the ALU's result is on the result bus, and is written at the end of the cycle;
//            an operation that is then at stage 0 has it forwarded
//   stage 4  flags, loop counts and field words reach the context
//
// A prime field's sums and a table's rows take two stages more; see cc_prime_units.
package cc_datapath_pkg;
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_isa_pkg::*;

  function automatic int index_bits(int count);
    return count > 1 ? $clog2(count) : 1;
  endfunction

  localparam int DIGITS = WIDTH / DIGIT_BITS;
  localparam logic HAS_BINARY = UNIT_MASK[5'(UNIT_BINARY)];
  localparam logic HAS_PRIME = UNIT_MASK[5'(UNIT_PRIME)];
  localparam int SHORT_BITS = VALUE_BITS + 1;

  function automatic logic has_named_field(int place);
    return 1'(NAMED_FIELD_MASK >> place);
  endfunction

  // A context's slots in the register file: registers, then field registers, then data memory.
  localparam int FIELD_BASE = REGISTERS;
  localparam int DATA_BASE = FIELD_BASE + FD_COUNT;
  localparam int SLOTS = DATA_BASE + DATA_WORDS;

  typedef logic [WIDTH-1:0] word_t;
  typedef logic [DIGIT_BITS-1:0] digit_t;
  typedef logic [VALUE_BITS-1:0] value_t;
  typedef logic [$clog2(DIGITS)-1:0] digit_index_t;
  typedef logic [$clog2(WIDTH)-1:0] degree_t;
  typedef logic [index_bits(CONTEXTS)-1:0] context_t;
  typedef logic [$clog2(SLOTS)-1:0] slot_t;
  typedef logic [$clog2(CODE_WORDS)-1:0] code_address_t;
  typedef logic [$clog2(CODE_WORDS/ROW_WORDS)-1:0] row_t;
  typedef logic [INSTRUCTION_BITS-1:0] instruction_t;

  localparam int NAMED = int'(PATH_NAMED);
  localparam int DENSE = int'(PATH_DENSE);

  typedef logic [DENSE:NAMED] paths_t;  // of the binary multiplier

  function automatic slot_t field_slot(fd_t register);
    return slot_t'(FIELD_BASE + int'(register));
  endfunction

  function automatic word_t low_ones(int count);
    return ~({WIDTH{1'b1}} << count);
  endfunction

  typedef struct packed {
    context_t owner;
    slot_t    slot;
  } location_t;

  typedef struct packed {
    logic          valid;
    code_address_t address;
    instruction_t  word;
  } code_write_t;

  // A decoded field word.
  typedef struct packed {
    paths_t                 path;         // one-hot in a binary field, else zero
    logic [NAMED_COUNT-1:0] named;        // one-hot on the named path, else zero
    logic                   prime;
    named_primes_t          named_prime;  // likewise
    digit_index_t           top_digit;
    degree_t                degree;
  } field_t;

  typedef enum logic {A_ZERO, A_READ} a_source_e;
  typedef enum logic [2:0] {B_ZERO, B_READ, B_OPERAND, B_QUOTIENT, B_VALUE} b_source_e;

  // A move is an addition to zero.
  typedef enum logic [2:0] {ALU_NONE, ALU_ADD, ALU_AND, ALU_SHIFT, ALU_SQUARE, ALU_WINDOW} alu_e;

  typedef enum logic [3:0] {
    TO_NOWHERE,
    TO_SLOT,        // the ALU's result
    TO_FIELD,       // as TO_SLOT, from bus B, and the units that keep a copy hear of it
    TO_LOOP_COUNT,  // the ALU's result
    TO_KEY_BIT,     // the bit of bus A that `value` names
    TO_MULTIPLIER,
    TO_DIVIDER,
    TO_MODULUS,     // bus B, to the divider
    TO_OUTPUT,      // bus B, to the result record
    TO_ADDER,       // of the prime fields
    TO_SUBTRACTER,  // the same unit
    TO_TABLE,       // bus A is the index, and `value` the first row
    TO_ACCUMULATOR, // as TO_MULTIPLIER, but with no result
    TO_INDEX        // the ALU's result
  } sink_e;

  // A multi-word operation. The context knows whether its job has a carry or an accumulator yet, so
  // the units need not clear theirs between jobs.
  typedef struct packed {
    logic valid;
    logic reads;    // the carry or the accumulator; else that counts as zero
    logic writes;   // the accumulator
    logic shifted;  // the accumulator is a limb lower than it is stored
  } limb_t;

  typedef struct packed {
    a_source_e a_source;
    b_source_e b_source;
    alu_e      alu;
    sink_e     sink;
    slot_t     read_a;
    slot_t     read_b;
    slot_t     write;
    value_t    value;
  } action_t;

  // All zeros is no operation.
  typedef struct packed {
    context_t owner;
    field_t   field;
    logic     short_product;  // modulo 2^255 - 19, and bus A has at most SHORT_BITS
    logic     scatters;       // it stores to `read_b`, and `write` lacks the index
    limb_t    limb;
    action_t  action;
  } operation_t;

  // The units that can take an operation in this cycle.
  typedef struct packed {
    paths_t multiplier;
    logic   prime_multiplier;
    logic   alu;               // or rather the result bus after it, which the services need too
    logic   lane;
    logic   divider;
  } units_t;

  // A unit that is not a context asks for an issue slot.
  typedef struct packed {
    logic       valid;
    operation_t operation;
  } service_t;

  // Stage 0: an operation that is issued two cycles from now reads the new value.
  typedef struct packed {
    logic      valid;
    location_t location;
  } retire_t;

  // Stage 3.
  typedef struct packed {
    logic     key;      // from BIT
    logic     shifted;  // from SL
    context_t owner;
    logic     value;
  } bit_report_t;

  // Stage 4. `zero` and `odd` describe whatever was on the result bus.
  typedef struct packed {
    logic     zero;
    logic     odd;
    logic     loop_count;
    logic     index;
    logic     field_register;
    logic     field_word;
    context_t owner;
    value_t   value;
  } report_t;
endpackage
