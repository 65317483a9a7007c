// Every context's registers and data memory. Two copies give two read ports.
module cc_register_file
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
(
    input  logic      clk_i,
    input  logic      write_i,
    input  location_t write_location_i,
    input  word_t     write_data_i,
    input  location_t read_location_i [2],
    output word_t     read_data_o     [2]
);
  for (genvar port = 0; port < 2; port++) begin : g_port
    cc_ram #(
        .BITS(WIDTH),
        .ADDRESS_BITS($bits(location_t))
    ) u_copy (
        .clk_i,
        .write_i,
        .write_address_i(write_location_i),
        .write_data_i,
        .read_address_i(read_location_i[port]),
        .read_data_o(read_data_o[port])
    );
  end
endmodule
