// An adder with a carry in and out. Written as a sum of three terms it would take two chains.
module cc_carry_chain #(
    parameter int BITS = 1
) (
    input  logic [BITS-1:0] x_i,
    input  logic [BITS-1:0] y_i,
    input  logic            carry_i,
    output logic [  BITS:0] sum_o
);
  logic unused;

  assign {sum_o, unused} = {1'b0, x_i, 1'b1} + {1'b0, y_i, carry_i};
endmodule
