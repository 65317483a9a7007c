// A UART that runs on the oscillator, so that its rate does not depend on the engines' clock.
module cc_uart #(
    parameter int OSCILLATOR_KHZ = 0
) (
    input  logic oscillator_i,
    input  logic oscillator_rst_i,
    input  logic rx_i,
    output logic tx_o,

    input  logic       clk_i,
    output logic       received_o,
    output logic [7:0] received_data_o,
    input  logic       send_i,           // only while `can_send_o`
    input  logic [7:0] send_data_i,
    output logic       can_send_o
);
  logic rx_valid, rx_empty, rx_full, tx_full, tx_taken;
  logic [7:0] rx_data, rx_held, tx_held;

  cc_uart_receiver #(
      .CLOCK_KHZ(OSCILLATOR_KHZ)
  ) u_receiver (
      .clk_i  (oscillator_i),
      .rst_i  (oscillator_rst_i),
      .line_i (rx_i),
      .valid_o(rx_valid),
      .data_o (rx_data)
  );

  cc_mailbox u_inbox (
      .write_clk_i(oscillator_i),
      .write_i(rx_valid && rx_empty),
      .data_i(rx_data),
      .empty_o(rx_empty),
      .read_clk_i(clk_i),
      .read_i(rx_full),
      .data_o(rx_held),
      .full_o(rx_full)
  );

  always_ff @(posedge clk_i) begin
    received_o <= rx_full;
    if (rx_full) received_data_o <= rx_held;
  end

  cc_mailbox u_outbox (
      .write_clk_i(clk_i),
      .write_i(send_i),
      .data_i(send_data_i),
      .empty_o(can_send_o),
      .read_clk_i(oscillator_i),
      .read_i(tx_taken),
      .data_o(tx_held),
      .full_o(tx_full)
  );

  cc_uart_sender #(
      .CLOCK_KHZ(OSCILLATOR_KHZ)
  ) u_sender (
      .clk_i  (oscillator_i),
      .rst_i  (oscillator_rst_i),
      .valid_i(tx_full),
      .data_i (tx_held),
      .taken_o(tx_taken),
      .line_o (tx_o)
  );
endmodule
