// Puts framing and CRCs around DLLPs and TLPs. A DLLP goes first.
module cc_pcie_framer
  import cc_pcie_crc_pkg::*;
  import cc_pcie_packet_pkg::*;
  import cc_pcie_symbol_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // An offer may change until it is taken.
    input  logic   dllp_valid_i,
    output logic   dllp_ready_o,
    input  dword_t dllp_i,

    // A TLP has no gaps, and its sequence number comes a cycle ahead of it.
    input  logic      tlp_valid_i,
    output logic      tlp_ready_o,
    input  dword_t    tlp_dword_i,
    input  logic      tlp_last_i,
    input  sequence_t sequence_i,

    output logic  valid_o,
    input  logic  ready_i,  // stays high through a packet
    output word_t word_o,
    output logic  last_o
);
  typedef enum logic [2:0] {
    START,
    DLLP_END,
    TLP_BODY,
    TLP_CRC,
    TLP_END
  } state_t;

  state_t state_q;
  dword_t held_q, bytes, next;
  logic [31:0] crc_q;
  logic starts;

  assign starts = state_q == START;
  assign valid_o = !starts || dllp_valid_i || tlp_valid_i;
  assign last_o = state_q inside {DLLP_END, TLP_END};
  assign dllp_ready_o = starts && ready_i;
  assign tlp_ready_o = starts ? ready_i && !dllp_valid_i : state_q == TLP_BODY;
  assign next = starts && dllp_valid_i ? dllp_i : state_q == TLP_CRC ? lcrc(crc_q) : tlp_dword_i;

  always_comb begin
    unique case (state_q)
      START:
      bytes = dllp_valid_i ? {SDP.data, dllp_i[31:8]} : {STP.data, 16'(sequence_i), next[31:24]};
      DLLP_END: bytes = {held_q[7:0], dllp_crc(held_q), END.data};
      TLP_END: bytes = {held_q[23:0], END.data};
      default: bytes = {held_q[23:0], next[31:24]};
    endcase
    word_o = {last_o, bytes[7:0], 1'b0, bytes[15:8], 1'b0, bytes[23:16], starts, bytes[31:24]};
  end

  always_ff @(posedge clk_i) begin
    held_q <= next;
    if (tlp_valid_i && tlp_ready_o) crc_q <= lcrc_step(crc_q, tlp_dword_i);
    else crc_q <= lcrc_start(16'(sequence_i));

    unique case (state_q)
      START: if (valid_o && ready_i) state_q <= dllp_valid_i ? DLLP_END : TLP_BODY;
      TLP_BODY: if (tlp_last_i) state_q <= TLP_CRC;
      TLP_CRC: state_q <= TLP_END;
      default: state_q <= START;
    endcase
    if (rst_i) state_q <= START;
  end
endmodule
