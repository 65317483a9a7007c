// Holds each received TLP until it is known to be good. Its digest is dropped. Of a TLP whose type
// or length is wrong, only the first DWORD comes out, so that its credits can be returned.
module cc_pcie_rx_buffer
  import cc_pcie_packet_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic   write_i,
    input  dword_t dword_i,
    input  logic   end_i,
    input  logic   accept_i,
    output logic   overflow_o,

    output logic   valid_o,
    input  logic   ready_i,
    output dword_t dword_o,
    output logic   last_o,
    output logic   malformed_o,
    output logic   empty_o
);
  // Room for all the credits, and for the completions of the shell's 16 reads.
  localparam int ADDRESS_BITS = 10;
  localparam int INDEX_BITS = 6;

  typedef logic [ADDRESS_BITS-1:0] address_t;
  typedef logic [INDEX_BITS-1:0] index_t;

  address_t start_q, read_q, read, used;
  index_t index_q, size_q;  // the index stops at its highest value
  tlp_t tlp, first_q;
  logic legal_q, stores, is_last, malformed;

  assign tlp = dword_i;
  assign stores = write_i && (index_q == '0 || legal_q && index_q < size_q);
  assign is_last = index_q != '0 && index_q + 1'b1 == size_q;
  assign malformed = !legal_q || index_q != size_q + index_t'(first_q.has_digest);
  assign used = start_q - read_q;
  assign read = read_q + address_t'(valid_o && ready_i);
  assign empty_o = used == '0;

  cc_ram #(
      .BITS($bits(dword_t) + 2),
      .ADDRESS_BITS(ADDRESS_BITS)
  ) u_ram (
      .clk_i,
      .write_i(!overflow_o && (stores || end_i && malformed)),
      .write_address_i(end_i ? start_q : start_q + address_t'(index_q)),
      .write_data_i(end_i ? {2'b11, first_q} : {1'b0, is_last, dword_i}),
      .read_i(1'b1),
      .read_address_i(read),
      .read_data_o({malformed_o, last_o, dword_o})
  );

  always_ff @(posedge clk_i) begin
    if (write_i) begin
      index_q <= index_q + index_t'(index_q != '1);
      if (index_q == '0) begin
        first_q <= tlp;
        size_q <= index_t'(payload_dwords(tlp)) + (tlp.is_long ? 4 : 3);
        legal_q <= credit_type(tlp) != UNDEFINED && int'(payload_dwords(tlp)) <= MAX_PAYLOAD_DWORDS;
      end
    end
    // Decided before each TLP, with a margin for the one before it.
    if (index_q == '0 && !write_i) overflow_o <= used[ADDRESS_BITS-1:INDEX_BITS+1] == '1;
    if (accept_i) start_q <= start_q + (malformed ? address_t'(1) : address_t'(size_q));
    // Should the next TLP be empty, it is of no type.
    if (end_i || rst_i) {index_q, legal_q, first_q.prefix} <= 1;

    read_q  <= read;
    valid_o <= read != start_q;
    if (rst_i) {start_q, read_q, valid_o} <= '0;
  end
endmodule
