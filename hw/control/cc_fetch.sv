// The code memory and the decoder, which the contexts share: one instruction a cycle.
module cc_fetch
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input code_write_t code_i,

    input  contexts_t request_i,
    input  fetch_t    fetch_i  [CONTEXTS],
    output contexts_t grant_o,
    input  contexts_t flush_i,              // drops the context's fetches that are under way
    output contexts_t valid_o,
    output fetched_t  fetched_o
);
  localparam int STAGES = 3;

  contexts_t valid_q[STAGES];
  fetch_t chosen, fetch_q[STAGES];
  instruction_t word, word_q;
  code_address_t next_address_q;
  logic closes_loop_q;

  cc_arbiter #(
      .N(CONTEXTS)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .request_i,
      .grant_o,
      .served_i(grant_o)
  );

  always_comb begin
    chosen = '0;
    for (int i = 0; i < CONTEXTS; i++) chosen |= grant_o[i] ? fetch_i[i] : '0;
  end

  cc_ram #(
      .BITS($bits(instruction_t)),
      .ADDRESS_BITS($bits(code_address_t))
  ) u_code (
      .clk_i,
      .write_i(code_i.valid),
      .write_address_i(code_i.address),
      .write_data_i(code_i.word),
      .read_i(1'b1),
      .read_address_i(fetch_q[0].address),
      .read_data_o(word)
  );

  cc_decoder u_decoder (
      .clk_i,
      .word_i(word_q),
      .decoded_o(fetched_o.decoded)
  );

  always_ff @(posedge clk_i) begin
    valid_q[0] <= grant_o & ~flush_i;
    fetch_q[0] <= chosen;
    for (int stage = 1; stage < STAGES; stage++) begin
      valid_q[stage] <= valid_q[stage-1] & ~flush_i;
      fetch_q[stage] <= fetch_q[stage-1];
    end
    word_q <= word;

    valid_o <= valid_q[STAGES-1] & ~flush_i;
    next_address_q <= fetch_q[STAGES-1].address + 1'b1;
    closes_loop_q <= fetch_q[STAGES-1].closes_loop;
  end

  assign fetched_o.next_address = next_address_q;
  assign fetched_o.closes_loop  = closes_loop_q;
endmodule
