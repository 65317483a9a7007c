// The multiplier works in passes: one digit times one word, added to the accumulator.
package cc_multiplier_pkg;
  import cc_datapath_pkg::*;

  // Generic products in flight. With fewer, a fold would be due before its digit is known.
  localparam int LANES = 3;

  typedef logic [$clog2(LANES)-1:0] lane_t;

  typedef enum logic [1:0] {
    PASS_PRODUCT,   // accumulator * t^64 + (digit of X) * Y
    PASS_QUOTIENT,  // (overflow digit) * RQ; dense path only
    PASS_FOLD       // (parked accumulator) + (overflow digit or its quotient) * RF
  } pass_e;

  typedef struct packed {
    logic         busy;
    lane_t        lane;
    digit_index_t digit;
    field_t       field;
    location_t    destination;
  } product_t;

  typedef struct packed {
    pass_e    kind;
    logic     first;  // the operands are still on the buses
    logic     last;   // leaves the result in the accumulator
    product_t product;
  } pass_t;
endpackage
