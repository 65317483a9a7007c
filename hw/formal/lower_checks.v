// A Yosys techmap that takes the register out of each clocked check. An assertion then speaks of the
// present state, and so can be its own inductive hypothesis.
// ABC has no cover mode, so it is asked to refute that a cover is never reached.
(* techmap_celltype = "$check" *)
module cc_lower_check (A, EN, TRG, ARGS);
  parameter FLAVOR = "", FORMAT = "", PRIORITY = 0, ARGS_WIDTH = 0;
  parameter TRG_ENABLE = 0, TRG_WIDTH = 0, TRG_POLARITY = 0;

  input A, EN;
  (* force_downto *) input [TRG_WIDTH-1:0] TRG;
  (* force_downto *) input [ARGS_WIDTH-1:0] ARGS;

  if (FLAVOR == "assume") \$assume _TECHMAP_REPLACE_ (.A(A), .EN(EN));
  else \$assert _TECHMAP_REPLACE_ (.A(FLAVOR == "cover" ? !A : A), .EN(EN));
endmodule
