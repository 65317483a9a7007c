// Divides beside the multiplier, in a number of steps that only the field decides. It borrows
// two issue slots: one to read the modulus, and one to write the quotient.
module cc_divider
  import cc_abi_pkg::*;
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // At issue.
    output logic     ready_o,
    input  logic     start_i,
    output service_t service_o,
    input  logic     served_i,

    // Stage 0.
    /* verilator lint_off UNUSEDSIGNAL */
    input  field_t    field_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  location_t destination_i,
    output word_t     quotient_o,
    input  logic      quotient_taken_i,

    // Stage 2.
    input logic  load_operands_i,
    input logic  load_modulus_i,
    input word_t a_i,
    input word_t b_i
);
  typedef logic [$clog2(WIDTH)+1:0] count_t;
  typedef enum logic [1:0] {IDLE, FETCHING, STEPPING, STORING} state_e;

  state_e state_q;
  logic asking_q, stepping_q, clear_q, prime_q, more, binary_more, prime_more;
  word_t binary_quotient, prime_quotient;
  location_t destination_q;
  degree_t degree_q, operand_degree_q;
  count_t steps_left_q, delta_q;

  assign binary_more = HAS_BINARY && stepping_q && steps_left_q != count_t'(1);
  assign more = binary_more || prime_more;

  always_ff @(posedge clk_i) begin
    if (served_i) asking_q <= 1'b0;
    stepping_q <= (load_modulus_i && !prime_q) || binary_more;
    clear_q <= quotient_taken_i || rst_i;
    ready_o <= ready_o ? !start_i : quotient_taken_i;

    case (state_q)
      IDLE: begin
        destination_q <= destination_i;
        degree_q <= field_i.degree;
        prime_q <= field_i.prime;
        // The generic paths leave values reduced to whole digits only.
        operand_degree_q <= field_i.path[NAMED] ? field_i.degree - 1'b1 :
            {field_i.top_digit, {$clog2(DIGIT_BITS) {1'b1}}};
        asking_q <= !ready_o;
        if (!ready_o) state_q <= FETCHING;
      end
      FETCHING: begin
        steps_left_q <= count_t'(degree_q) + count_t'(operand_degree_q);
        delta_q <= count_t'(degree_q) - count_t'(operand_degree_q);
        if (load_modulus_i) state_q <= STEPPING;
      end
      STEPPING: begin
        steps_left_q <= steps_left_q - 1'b1;
        if (!more) begin
          state_q  <= STORING;
          asking_q <= 1'b1;
        end
      end
      STORING: if (quotient_taken_i) state_q <= IDLE;
    endcase

    if (rst_i) begin
      state_q <= IDLE;
      ready_o <= 1'b1;
      asking_q <= 1'b0;
      stepping_q <= 1'b0;
    end
  end

  always_comb begin
    service_o = '0;
    service_o.valid = asking_q;
    service_o.operation.owner = destination_q.owner;
    service_o.operation.action.read_b = field_slot(FD_RM);
    service_o.operation.action.write = destination_q.slot;
    if (state_q == STORING) begin
      service_o.operation.action.b_source = B_QUOTIENT;
      service_o.operation.action.alu = ALU_ADD;
      service_o.operation.action.sink = TO_SLOT;
    end else begin
      service_o.operation.action.b_source = B_READ;
      service_o.operation.action.sink = TO_MODULUS;
    end
  end

  if (HAS_BINARY) begin : g_binary
    cc_divider_steps u_steps (
        .clk_i,
        .load_operands_i,
        .load_modulus_i(load_modulus_i && !prime_q),
        .step_i(stepping_q),
        .more_i(binary_more),
        .clear_i(clear_q),
        .delta_i(delta_q),
        .a_i,
        .b_i,
        .quotient_o(binary_quotient)
    );
  end else begin : g_no_binary
    logic unused;

    assign unused = ^delta_q;
    assign binary_quotient = '0;
  end

  if (HAS_PRIME) begin : g_prime
    cc_prime_divider_steps u_steps (
        .clk_i,
        .load_operands_i(load_operands_i && prime_q),
        .load_modulus_i(load_modulus_i && prime_q),
        .clear_i(clear_q),
        .degree_i(degree_q),
        .a_i,
        .b_i,
        .more_o(prime_more),
        .quotient_o(prime_quotient)
    );
  end else begin : g_no_prime
    assign {prime_more, prime_quotient} = '0;
  end

  // The steps that did not run hold zero.
  assign quotient_o = binary_quotient | prime_quotient;
endmodule
