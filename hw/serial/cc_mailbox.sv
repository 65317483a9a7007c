// Carries bytes from one clock to another. A byte is still for three of the reader's cycles before
// it is read. There is no reset: the worst start delivers one stray byte, as line noise may too.
module cc_mailbox (
    input  logic       write_clk_i,
    input  logic       write_i,      // only while `empty_o`, which falls in the next cycle
    input  logic [7:0] data_i,
    output logic       empty_o,

    input  logic       read_clk_i,
    input  logic       read_i,      // only while `full_o`, which falls in the next cycle
    output logic [7:0] data_o,
    output logic       full_o
);
  logic written_q, read_q, written, read;

  always_ff @(posedge write_clk_i) if (write_i) {written_q, data_o} <= {!written_q, data_i};
  always_ff @(posedge read_clk_i) if (read_i) read_q <= !read_q;

  cc_synchronizer u_written (
      .clk_i  (read_clk_i),
      .level_i(written_q),
      .level_o(written)
  );

  cc_synchronizer u_read (
      .clk_i  (write_clk_i),
      .level_i(read_q),
      .level_o(read)
  );

  assign empty_o = written_q == read;
  assign full_o  = written != read_q;
endmodule
