// A second copy of the code memory, which LDT reads a row at a time. Any row takes the same time.
module cc_table
  import cc_config_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
(
    input logic        clk_i,
    input code_write_t code_i,

    // Stage 2.
    input logic valid_i,
    input row_t first_i,
    input row_t index_i,

    output word_t result_o  // stage 4; zero but for a valid operation
);
  row_t written_row;
  logic [$clog2(ROW_WORDS)-1:0] written_word;
  logic [ROW_WORDS-1:0][INSTRUCTION_BITS-1:0] row;
  logic valid_q;

  assign {written_row, written_word} = code_i.address;

  for (genvar word = 0; word < ROW_WORDS; word++) begin : g_word
    cc_ram #(
        .BITS(INSTRUCTION_BITS),
        .ADDRESS_BITS($bits(row_t))
    ) u_words (
        .clk_i,
        .write_i(code_i.valid && int'(written_word) == word),
        .write_address_i(written_row),
        .write_data_i(code_i.word),
        .read_i(valid_i),
        .read_address_i(first_i + index_i),
        .read_data_o(row[word])
    );
  end

  always_ff @(posedge clk_i) begin
    valid_q  <= valid_i;
    result_o <= valid_q ? word_t'(row) : '0;
  end
endmodule
