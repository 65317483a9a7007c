// A ring of the LTSSM's changes of state. It is far longer than a report, so that it can go on
// recording while one is sent.
module cc_monitor_history
  import cc_monitor_pkg::*;
  import cc_pcie_abi_pkg::*;
(
    input logic        clk_i,
    input logic        period_i,
    input logic [39:0] now_i,

    input logic        valid_i,
    input ltssm_t      state_i,
    input pcie_flags_t flags_i,

    output logic [31:0] visited_o,

    // The ring as it was when the period began.
    output logic           [                        7:0] entries_o,
    input  logic           [$clog2(HISTORY_ENTRIES)-1:0] age_i,      // 0 is the newest
    output monitor_entry_t                               entry_o     // two cycles later
);
  localparam int ADDRESS_BITS = 9;  // all of a block RAM

  logic [ADDRESS_BITS-1:0] head_q = '0, newest_q = '0, address_q;
  logic [$clog2(HISTORY_ENTRIES):0] entries_q = '0, reported_q = '0;
  logic [31:0] visited_q = '0;
  logic valid_q = 1'b0, write_q = 1'b0;
  ltssm_t state_q;
  pcie_flags_t flags_q, earlier_flags_q;
  monitor_entry_t entry;

  assign entry = '{microseconds: now_i, state: 8'(state_q), flags: 16'(earlier_flags_q)};

  always_ff @(posedge clk_i) begin
    {valid_q, flags_q, earlier_flags_q} <= {valid_i, flags_i, flags_q};
    state_q <= state_i;
    write_q <= valid_i && (!valid_q || state_i != state_q);
    if (write_q) begin
      head_q <= head_q + 1'b1;
      if (entries_q != $bits(entries_q)'(HISTORY_ENTRIES)) entries_q <= entries_q + 1'b1;
      visited_q <= visited_q | 32'd1 << state_q;
    end
    if (period_i) {newest_q, reported_q} <= {head_q - 1'b1, entries_q};
    address_q <= newest_q - ADDRESS_BITS'(age_i);
  end

  assign {visited_o, entries_o} = {visited_q, 8'(reported_q)};

  cc_ram #(
      .BITS($bits(entry)),
      .ADDRESS_BITS(ADDRESS_BITS)
  ) u_ring (
      .clk_i,
      .write_i(write_q),
      .write_address_i(head_q),
      .write_data_i(entry),
      .read_i(1'b1),
      .read_address_i(address_q),
      .read_data_o(entry_o)
  );
endmodule
