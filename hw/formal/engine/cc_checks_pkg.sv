// What several of the engine's checkers share.
package cc_checks_pkg;
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic is_register(slot_t slot);
    return int'(slot) < REGISTERS;
  endfunction

  function automatic logic is_data(slot_t slot, int words);
    return int'(slot) >= DATA_BASE && int'(slot) + words <= SLOTS;
  endfunction

  // Its result comes from a unit, and later than the ALU's would.
  function automatic logic is_slow(sink_e sink);
    return sink inside {TO_MULTIPLIER, TO_DIVIDER, TO_ADDER, TO_SUBTRACTER, TO_TABLE};
  endfunction

  function automatic logic waits_for(resources_t needs, slot_t slot, int words);
    return is_register(slot) ? needs.registers[slot[$clog2(REGISTERS)-1:0]] :
        needs.memory && is_data(slot, words);
  endfunction

  function automatic logic goes_to_its_unit(runner_e runner, sink_e sink, alu_e alu);
    return alu == ALU_NONE ? (
        runner == BY_ALU && sink == TO_KEY_BIT ||
        runner == BY_MULTIPLIER && sink == TO_MULTIPLIER ||
        runner == BY_DIVIDER && sink == TO_DIVIDER ||
        HAS_PRIME && runner == BY_LANE && sink inside {TO_ADDER, TO_SUBTRACTER, TO_TABLE} ||
        HAS_PRIME && runner == BY_LIMB_MULTIPLIER && sink inside {TO_MULTIPLIER, TO_ACCUMULATOR}
    ) : (
        runner == BY_ALU && sink inside {TO_SLOT, TO_FIELD, TO_LOOP_COUNT, TO_INDEX} ||
        runner == BY_SQUARER && sink == TO_SLOT && alu == ALU_SQUARE ||
        HAS_PRIME && runner == BY_ADDER && sink inside {TO_ADDER, TO_SUBTRACTER} && alu == ALU_ADD
    );
  endfunction

  // The context stops for the reply to these.
  function automatic flow_e flow_of(sink_e sink);
    return sink == TO_LOOP_COUNT ? FLOW_LOOP : sink == TO_FIELD ? FLOW_FIELD :
        sink == TO_INDEX ? FLOW_INDEX : FLOW_NEXT;
  endfunction

  function automatic logic names_its_sources(decoded_t d, action_t a, logic indexed);
    return (a.a_source != A_READ || is_register(a.read_a) && waits_for(d.needs, a.read_a, 1)) &&
        (a.b_source != B_READ && !d.selects || waits_for(d.needs, a.read_b, 1)) &&
        (!d.selects || a.a_source == A_READ) &&
        (!indexed || is_data(a.read_b, INDEXED_WORDS) && d.needs.memory && !d.selects);
  endfunction

  function automatic logic names_its_destination(decoded_t d, action_t a, logic indexed);
    return (a.sink != TO_FIELD ||
            d.needs == '1 && !is_register(a.write) && int'(a.write) < DATA_BASE) &&
        (a.sink != TO_SLOT && !is_slow(a.sink) ||
         waits_for(d.needs, a.write, 1) && (is_register(a.write) || d.runner == BY_ALU)) &&
        (!indexed || a.sink == TO_SLOT && d.runner == BY_ALU &&
         (a.a_source != A_READ || a.write == a.read_b));
  endfunction

  // All that the proofs of an engine know of an instruction. An early return would make each of its
  // uses thousands of cells.
  function automatic logic is_well_formed(decoded_t d);
    return d.runner == BY_CONTEXT ? !(d.flow inside {FLOW_LOOP, FLOW_FIELD, FLOW_INDEX}) :
        goes_to_its_unit(d.runner, d.action.sink, d.action.alu) &&
        d.flow == flow_of(d.action.sink) && d.action.b_source inside {B_ZERO, B_READ, B_VALUE} &&
        (d.limb inside {LIMB_PRODUCT, LIMB_ACCUMULATE, LIMB_SHIFT}) ==
            (d.runner == BY_LIMB_MULTIPLIER) &&
        (!(d.limb inside {LIMB_SUM, LIMB_CARRY}) || d.runner == BY_LANE) &&
        names_its_sources(d, d.action, d.limb == LIMB_INDEXED) &&
        names_its_destination(d, d.action, d.limb == LIMB_INDEXED);
  endfunction

  // A proof may follow one register of one context, where all of them would take too long.
  function automatic logic is_watched(location_t location);
`ifdef WATCHED_SLOT
    return location.owner == '0 && int'(location.slot) == `WATCHED_SLOT;
`else
    return 1'b1;
`endif
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */
endpackage
