// Fills buses A and B from the register file, which holds every context's registers and data
// memory in one copy for each bus.
module cc_buses
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
(
    input logic clk_i,

    // Stage 0.
    /* verilator lint_off UNUSEDSIGNAL */
    input operation_t operation_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input word_t      operand_i,
    input word_t      quotient_i,

    // Stage 3 of an earlier operation.
    input retire_t write_i,
    input word_t   result_i,

    // Stage 2.
    output word_t a_o,
    output word_t b_o
);
  // Block RAM answers late in its cycle, so all the other sources are merged a cycle ahead.
  word_t bypass_q;

  always_ff @(posedge clk_i) begin
    case (operation_i.action.b_source)
      B_OPERAND:  bypass_q <= operand_i;
      B_QUOTIENT: bypass_q <= quotient_i;
      B_VALUE:    bypass_q <= word_t'(operation_i.action.value);
      default:    bypass_q <= result_i;
    endcase
  end

  for (genvar bus = 0; bus < 2; bus++) begin : g_bus
    location_t location;
    logic reads, injects, forwards, from_file_q, from_bypass_q;
    word_t read_data, bus_q;

    assign location.owner = operation_i.owner;
    assign location.slot = bus == 0 ? operation_i.action.read_a : operation_i.action.read_b;
    assign reads = bus == 0 ? operation_i.action.a_source == A_READ :
        operation_i.action.b_source == B_READ;
    assign injects = bus == 1 && !(operation_i.action.b_source inside {B_ZERO, B_READ});
    assign forwards = write_i.valid && write_i.location == location;

    cc_ram #(
        .BITS(WIDTH),
        .ADDRESS_BITS($bits(location_t))
    ) u_file (
        .clk_i,
        .write_i(write_i.valid),
        .write_address_i(write_i.location),
        .write_data_i(result_i),
        .read_i(1'b1),
        .read_address_i(location),
        .read_data_o(read_data)
    );

    always_ff @(posedge clk_i) begin
      from_file_q <= reads && !forwards;
      from_bypass_q <= injects || (reads && forwards);
      bus_q <= (from_file_q ? read_data : '0) | (from_bypass_q ? bypass_q : '0);
    end
  end

  assign a_o = g_bus[0].bus_q;
  assign b_o = g_bus[1].bus_q;
endmodule
