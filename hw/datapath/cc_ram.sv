// Block RAM with one write port and one registered read port.
// A read of the word that is being written gives undefined data, and no caller uses it.
module cc_ram #(
    parameter int BITS = 1,
    parameter int ADDRESS_BITS = 1
) (
    input  logic                    clk_i,
    input  logic                    write_i,
    input  logic [ADDRESS_BITS-1:0] write_address_i,
    input  logic [        BITS-1:0] write_data_i,
    input  logic                    read_i,
    input  logic [ADDRESS_BITS-1:0] read_address_i,
    output logic [        BITS-1:0] read_data_o
);
  (* ram_style = "block", no_rw_check *) logic [BITS-1:0] memory[1 << ADDRESS_BITS];

  always_ff @(posedge clk_i) begin
    if (write_i) memory[write_address_i] <= write_data_i;
    if (read_i) read_data_o <= memory[read_address_i];
  end
endmodule
