// What makes an engine's assertions inductive. These follow the RTL closely, and would only slow a
// simulation, so only the proofs that ask for them have them.
`ifdef LEMMAS
/* verilator lint_off DECLFILENAME */

// The intake's states, and the output's READ, which slang does not give by a path.
package cc_lemmas_pkg;
  localparam logic [2:0] HEADER = 0, CHECK = 1, READ = 3, WRITE = 4, DISCARD = 5, CLOSE = 6;
endpackage

// A job's operands go to its own slots in order, the field word first.
module cc_intake_lemmas
  import cc_abi_pkg::*;
  import cc_checks_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
  import cc_lemmas_pkg::*;
(
    input logic clk_i,
    input logic rst_i
);
  logic is_sound, moves_operands, has_a_context;

  assign moves_operands = u_intake.state_q inside {READ, WRITE};
  assign has_a_context = !(u_intake.state_q inside {HEADER, CHECK});
  assign is_sound = u_intake.header_status == STATUS_OK;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      intake_owns_the_loading_context :
      assert (u_context_checks.loading_q == (has_a_context ? u_intake.owner_q : '0) &&
              (!has_a_context || $onehot(u_intake.owner_q)) && u_intake.state_q <= CLOSE);
      if (moves_operands)
        intake_counts_the_operands :
        assert (is_sound && u_intake.operands_left_q <= u_intake.header_o.operand_count &&
                int'(u_intake.slot_q) + int'(u_intake.operands_left_q) ==
                FIELD_BASE + int'(u_intake.header_o.operand_count));
      if (u_intake.state_q == DISCARD)
        intake_discards_only_a_broken_record : assert (u_intake.status_q != STATUS_OK);
      intake_asks_only_to_write :
      assert ((!u_intake.asking_q || u_intake.state_q == WRITE) &&
              (!u_intake.ready_q || u_intake.state_q inside {HEADER, READ, DISCARD}));
    end
  end
endmodule

module cc_context_lemmas
  import cc_checks_pkg::*;
  import cc_config_pkg::*;
  import cc_control_pkg::*;
  import cc_datapath_pkg::*;
  import cc_isa_pkg::*;
  import cc_lemmas_pkg::*;
#(
    parameter int OWNER = 0
) (
    input logic clk_i,
    input logic rst_i
);
  typedef logic [SLOTS-1:0] slots_t;

  function automatic slots_t only(logic present, location_t location);
    return slots_t'(present && int'(location.owner) == OWNER) << location.slot;
  endfunction

  function automatic slots_t up_to(slot_t slot);
    return ~(~slots_t'(1) << slot);
  endfunction

  function automatic logic has_a_reply(sink_e sink);
    return flow_of(sink) != FLOW_NEXT;
  endfunction

  context_t owner;
  action_t offer, staged;
  logic offering, running, is_staged, has_started;
  slots_t offered, reads, in_flight, busy;

  assign owner = context_t'(OWNER);
  assign offer = g_context[OWNER].u_context.offer_q;
  assign offering = g_context[OWNER].u_context.offering_q;
  assign running = g_context[OWNER].u_context.running;
  assign has_started = running && !g_context[OWNER].u_context.entering;
  assign staged = u_datapath.stage_q[0].action;
  assign is_staged = u_datapath.stage_q[0].owner == owner;

  // The scoreboard.
  assign offered = only(offering && (offer.sink == TO_SLOT || is_slow(offer.sink)),
      {owner, offer.write});
  assign reads = only(offer.a_source == A_READ, {owner, offer.read_a}) |
      only(offer.b_source == B_READ, {owner, offer.read_b});
  assign in_flight = slots_t'(u_datapath.u_hazard_checks.awaited_q[OWNER]) |
      only(is_staged && has_started && (staged.sink == TO_SLOT || is_slow(staged.sink)),
          {owner, staged.write});
  assign busy = {
    {SLOTS - REGISTERS{g_context[OWNER].u_context.busy.memory}},
        g_context[OWNER].u_context.busy.registers
  };

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      state_is_one_hot : assert ($onehot(g_context[OWNER].u_context.u_state.state_q) &&
          g_context[OWNER].u_context.u_state.loading == u_context_checks.loading_q[OWNER]);
      scoreboard_has_every_result :
      assert (((in_flight | (g_context[OWNER].u_context.commit_q ? '0 : offered)) & ~busy) == '0);
      if (offering) offer_meets_no_result : assert (((reads | offered) & in_flight) == '0);
      if (!has_started)
        only_a_job_has_results :
        assert ((in_flight | offered) == '0 && !(offering && g_context[OWNER].u_context.entering));
    end
  end

  // The field, and the replies that a context stops for.
  logic [6:0] replies;
  logic field_word_is_due, field_is_known;

  always_comb begin
    field_word_is_due = u_datapath.report_o.field_word && u_datapath.report_o.owner == owner ||
        cc_engine.reply.field_word && cc_engine.reply.field_register[OWNER];
    for (int i = 0; i < 4; i++) begin
      replies[i] = u_datapath.stage_q[i].owner == owner &&
          has_a_reply(u_datapath.stage_q[i].action.sink);
      field_word_is_due |= replies[i] && u_datapath.stage_q[i].action.sink == TO_FIELD &&
          u_datapath.stage_q[i].action.write == field_slot(FD_RC);
    end
    replies[4] = cc_engine.report.owner == owner &&
        (cc_engine.report.loop_count || cc_engine.report.index || cc_engine.report.field_register);
    replies[5] = cc_engine.reply.loop_count[OWNER] || cc_engine.reply.index[OWNER] ||
        cc_engine.reply.field_register[OWNER];
    replies[6] = offering && has_a_reply(offer.sink);
  end

  assign field_is_known = g_context[OWNER].u_context.u_offer_checks.field_is_valid;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      if (has_started && replies != '0)
        context_waits_for_its_reply :
        assert ($onehot(replies) && offering == replies[6] &&
                (g_context[OWNER].u_context.u_flow.waiting_q ||
                 replies[6] && g_context[OWNER].u_context.commit_q));
      if (offering && offer.sink == TO_FIELD)
        field_load_waits_for_all : assert (in_flight == '0 && !is_register(offer.write));
      if (running && !(has_started && g_context[OWNER].u_context.stop))
        running_job_has_a_field : assert (field_is_known);
      if (u_context_checks.loading_q[OWNER] && u_intake.slot_q != field_slot(FD_RC) &&
          u_intake.state_q != DISCARD &&
          (u_intake.state_q != CLOSE || u_intake.status_q == cc_abi_pkg::STATUS_OK))
        loaded_job_has_a_field :
        assert (field_is_known || g_context[OWNER].u_context.u_state.bad_field_q ||
                field_word_is_due);
    end
  end

  // The wiper.
  slots_t being_wiped, to_be_wiped;

  always_comb begin
    being_wiped = only(u_context_checks.wiping_q[0], {u_datapath.stage_q[0].owner, staged.write});
    for (int i = 1; i <= 3; i++)
        being_wiped |= only(u_context_checks.wiping_q[i], u_datapath.write_q[i].location);
    to_be_wiped = cc_engine.free[OWNER] || cc_engine.wiped[OWNER] ? '0 :
        up_to(u_wiper.active_q && u_wiper.wiping_q[OWNER] ?
            u_wiper.slot_q : u_wiper.highest_q[OWNER]);
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      wiper_knows_every_used_slot :
      assert ((u_context_checks.used_q[OWNER] & ~being_wiped & ~to_be_wiped) == '0);
      if (u_wiper.active_q)
        wiper_has_a_dirty_context :
        assert ($onehot(u_wiper.wiping_q) && (u_wiper.wiping_q & cc_engine.dirty) != '0);
      if (offering && g_context[OWNER].u_context.scatters_q &&
          !g_context[OWNER].u_context.commit_q && !cc_engine.scatters[OWNER])
        indexed_store_dirties_all : assert (up_to(u_wiper.highest_q[OWNER]) == '1);
      if (offering && g_context[OWNER].u_context.scatters_q)
        indexed_store_stays_in_memory :
        assert (offer.sink == TO_SLOT && is_data(offer.read_b, 1) && is_data(offer.write, 1));
    end
  end
endmodule

module cc_engine_lemmas (
    input logic clk_i,
    input logic rst_i
);
  // The output's read of a word, on its way.
  logic [3:0] reads;

  always_comb begin
    reads[3] = u_output.asking_q;
    for (int i = 0; i < 3; i++)
      reads[i] = u_datapath.stage_q[i].action.sink == cc_datapath_pkg::TO_OUTPUT;
  end

  cc_intake_lemmas u_intake_lemmas (.*);

  always_ff @(posedge clk_i) begin
    if (!rst_i)
      output_owns_an_ended_job :
      assert ((cc_engine.sent & ~cc_engine.done) == '0 &&
              $onehot0(reads) && (reads == '0 || u_output.state_q == cc_lemmas_pkg::READ) &&
              (u_output.state_q == '0 ||
               cc_engine.done[u_output.owner_q] && cc_engine.sent == '0));
  end

  for (genvar i = 0; i < cc_config_pkg::CONTEXTS; i++) begin : g_owner
    cc_context_lemmas #(.OWNER(i)) u_lemmas (.*);
  end
endmodule

bind cc_engine cc_engine_lemmas u_lemmas (.*);
`endif
