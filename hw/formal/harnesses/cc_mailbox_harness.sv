// A mailbox between two clocks of any rates, from the FPGA's power-up. Each byte is its own number.
module cc_mailbox_harness (
    input logic write_clk_i,
    input logic read_clk_i,
    input logic wants_to_write_i,
    input logic wants_to_read_i
);
  logic [1:0] written_q = '0, read_q = '0;
  logic [7:0] data;
  logic empty, full;

  cc_mailbox u_mailbox (
      .write_clk_i,
      .write_i(wants_to_write_i && empty),
      .data_i (8'(written_q)),
      .empty_o(empty),
      .read_clk_i,
      .read_i (wants_to_read_i && full),
      .data_o (data),
      .full_o (full)
  );

  always_ff @(posedge write_clk_i) if (wants_to_write_i && empty) written_q <= written_q + 1'b1;
  always_ff @(posedge read_clk_i) if (wants_to_read_i && full) read_q <= read_q + 1'b1;

  always_comb begin
    if (full) bytes_cross_once_and_in_order : assert (data == 8'(read_q) && written_q != read_q);
    if (empty) no_byte_is_overwritten : assert (written_q == read_q);
    two_bytes_cross : cover (read_q == 2);
  end
endmodule
