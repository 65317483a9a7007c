// A Yosys techmap that turns `$alu` back into operators, so that it can be written as Verilog.
(* techmap_celltype = "$alu" *)
module cc_alu_to_operators (A, B, CI, BI, X, Y, CO);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;

  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  input CI, BI;
  output [Y_WIDTH-1:0] X, Y, CO;

  wire [Y_WIDTH-1:0] a, b;
  if (A_SIGNED && B_SIGNED) assign a = $signed(A), b = $signed(B);
  else assign a = A, b = B;

  wire [Y_WIDTH-1:0] addend = BI ? ~b : b;
  wire [Y_WIDTH:0] sum = a + addend + CI;

  assign X  = a ^ addend;
  assign Y  = sum[Y_WIDTH-1:0];
  assign CO = (sum ^ X) >> 1;
endmodule
